"""Who sent a request: a bot from the public crawler-user-agents list, or a browser."""

import re
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

# The first that matches names the browser: most of them also claim to be the ones below.
BROWSERS = {
    "None given": r"^-?$",
    "WeChat": r"MicroMessenger",
    "Edge": r"Edg(e|A|iOS)?/",
    "Opera": r"OPR/|Opera",
    "Samsung Internet": r"SamsungBrowser/",
    "UC Browser": r"UCBrowser/|UCWEB",
    "QQ Browser": r"QQBrowser/",
    "Yandex Browser": r"YaBrowser/",
    "Firefox": r"Firefox/|FxiOS/",
    "Internet Explorer": r"MSIE |Trident/",
    "Chrome": r"Chrome/|Chromium/|CriOS/",
    "Android Browser": r"Android.*Safari/",
    "Safari": r"Safari/|iPhone|iPad",
}


def describe(agents: pa.Array) -> pa.StructArray:
    """The bot, as the part of the agent that the list matched, or null; and the browser."""
    found = pc.struct_field(pc.extract_regex(agents, _bot_pattern()), "bot")
    bot = pc.utf8_slice_codeunits(pc.utf8_trim(found, " /;("), 0, 100)
    matches = (pc.match_substring_regex(agents, pattern) for pattern in BROWSERS.values())
    browser = pc.case_when(pc.make_struct(*matches), *BROWSERS, "Other")
    return pc.make_struct(bot, browser, field_names=["bot", "browser"])


@cache
def _bot_pattern() -> str:
    from crawleruseragents import CRAWLER_USER_AGENTS_DATA

    patterns = "|".join(crawler["pattern"] for crawler in CRAWLER_USER_AGENTS_DATA)
    # Arrow allows only named groups to capture.
    return "(?P<bot>" + re.sub(r"(?<!\\)\((?!\?)", "(?:", patterns) + ")"
