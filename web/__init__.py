"""The dashboard: a JSON API over the result store, and the pages that draw it."""
