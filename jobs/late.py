"""Lets a job be declared, and its --help shown, without waiting for SciPy to be imported."""

import pkgutil
from collections.abc import Callable


def imported_late(name: str) -> Callable[..., None]:
    """The function that "module:function" names."""
    return lambda *arguments: pkgutil.resolve_name(name)(*arguments)
