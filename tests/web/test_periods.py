from datetime import date, timedelta
from itertools import groupby

from hypothesis import given
from hypothesis import strategies as st

from web.periods import Period

PART_OF = {
    "day": lambda day: day,
    "week": lambda day: day.isocalendar()[:2],
    "month": lambda day: (day.year, day.month),
    "total": lambda day: 0,
}


@given(st.dates(min_value=date(1000, 1, 1)), st.integers(0, 800), st.sampled_from(list(PART_OF)))
def test_a_period_splits_where_the_calendar_does(last, length, by):
    days = [last - timedelta(back) for back in range(length, -1, -1)]
    parts = [list(part) for _, part in groupby(days, PART_OF[by])]
    assert list(Period(days[0], last).split(by)) == [(part[0], part[-1]) for part in parts]
