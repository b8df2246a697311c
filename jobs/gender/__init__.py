"""Estimates the missing gender of a movie site's users. docs/gender.md describes it."""
