"""Makes the catalogue from the real jars: `python -m cluster.check.generate`."""
