"""Sogou query logs to top keywords. docs/search.md describes the input and results."""
