import pytest

from tests.jobs.harness import Cli


@pytest.fixture
def cli(tmp_path):
    """Like `box`, but in this process, which spares each call the start of Python."""
    return Cli(tmp_path / "home")
