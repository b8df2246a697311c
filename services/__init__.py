"""The bundle: one folder per service, with its pinned dependencies and launchers."""
