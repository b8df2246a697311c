"""Errors written for users. The command prints them and exits with their code."""


class JobError(Exception):
    """The work failed."""

    exit_code = 1


class BadInput(JobError):
    """The files or options cannot be used as given."""

    exit_code = 2
