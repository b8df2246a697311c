"""Tells which values are secret, and hides the secrets inside other values."""

import re

HIDDEN = "<hidden>"
WORDS = (
    r"passw(?:or)?d|pwd|passphrase|secret|credentials?|token|(?:access|api|private|account).?key"
)
SECRET_KEY = re.compile(
    rf"{WORDS}|(?:encryption|session)[._-]key$|superDigest|[.-]auth$|[._]pass$|\.sas\.",
    re.IGNORECASE,
)
# Keys that speak of a secret without holding one.
ABOUT_SECRET = re.compile(r"[.-](?:provider|provider\.path|class|file|enabled?|lifetime|interval)$")
INSIDE = re.compile(
    rf"((?:{WORDS}|sig|\bpass)[\w.-]{{0,40}}\s?[=:]).*"
    # The user:password@ of a URI, and Oracle's user/password@.
    r"|(://[^/:@\s]{0,99}:|thin:\w+/).{0,500}(?=@)",
    re.IGNORECASE | re.DOTALL,
)


def is_secret(key: str) -> bool:
    return bool(SECRET_KEY.search(key)) and not ABOUT_SECRET.search(key)


def masked(text: str) -> str:
    """Hides all that follows `password=`, since nothing tells where a password ends."""
    return INSIDE.sub(lambda found: f"{found[1] or found[2]}{HIDDEN}", text)
