"""Ranges of days, and their division into days, weeks and months."""

import calendar
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple

Grain = Literal["day", "week", "month", "total"]


class Period(NamedTuple):
    first: date
    last: date  # included

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def earlier(self, days: int) -> "Period":
        return Period(self.first - timedelta(days), self.last - timedelta(days))

    def text(self) -> tuple[str, str]:
        return self.first.isoformat(), self.last.isoformat()

    def split(self, by: Grain) -> Iterator["Period"]:
        """Weeks begin on Monday. The first and last parts are cut to the period."""
        start = 0
        while start < self.days:
            day = self.first + timedelta(start)
            length = min(self._days_left(day, by), self.days - start)
            yield Period(day, day + timedelta(length - 1))
            start += length

    def _days_left(self, day: date, by: Grain) -> int:
        match by:
            case "day":
                return 1
            case "week":
                return 7 - day.weekday()
            case "month":
                return calendar.monthrange(day.year, day.month)[1] - day.day + 1
            case "total":
                return self.days
