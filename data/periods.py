"""The scopes that results are tallied under. Periods are in UTC, and weeks start on Monday."""

from datetime import UTC, datetime

from data.records import DAY

ALL_TIME = "all"  # counted matches between people
EVERY_MATCH = "every"  # uncounted ones and the computer's too; each level also has its own scope
ALL_HANDS = "allhands"  # stands in for the level of a win among all hands


def moment(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000, UTC)


def month(ms: int) -> str:
    return f"{moment(ms):m-%Y-%m}"


def week(ms: int) -> str:
    return f"{moment(ms):w-%G-%V}"


def month_start(scope: str) -> datetime:
    return datetime.strptime(scope, "m-%Y-%m").replace(tzinfo=UTC)


def month_before(scope: str) -> str:
    return month(int(month_start(scope).timestamp() * 1000) - 1)


def first_of_month(day: int) -> int:
    """The number of the first day of a day's month, which names a season."""
    return day - moment(day * DAY).day + 1


def next_month(day: int) -> int:
    return first_of_month(first_of_month(day) + 31)


def among_all_hands(scope: str) -> str:
    """The same period's scope for wins among all hands."""
    return f"{ALL_HANDS}-{scope}"


def scopes(ended_at: int, level: str | None, counted: bool) -> list[str]:
    ranked = [ALL_TIME, month(ended_at), week(ended_at)] if counted else []
    if level == ALL_HANDS:
        return list(map(among_all_hands, ranked))
    return [EVERY_MATCH, level] if level else [EVERY_MATCH, *ranked]
