"""MovieLens as the base tables of a recommendation engine. docs/recsys.md describes them."""
