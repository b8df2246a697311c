"""Prints docs/checker-rules.md."""

from cluster.check.reference import document

print(document(), end="")
