"""Turns files into entries, as the daemons' own parsers would."""
