"""Measures hadoopbox beside its alternatives. docs/benchmarks.md has the method."""
