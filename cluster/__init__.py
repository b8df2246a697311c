"""The cluster: its spec, sizing, configuration, checker and operation."""
