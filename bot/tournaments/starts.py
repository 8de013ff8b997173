"""Reads when a tournament is to start: after a length of time, or at a time of day."""

import re
import unicodedata
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.daily.days import EPOCH, local_time
from bot.i18n import ENGLISH, _, language, speaking, weekdays
from bot.rules import Reason, Refusal
from bot.tournaments.durations import read_duration
from bot.tournaments.plan import FURTHEST, MINUTE, SOONEST

TIMESTAMP = re.compile(r"<t:(\d{1,13})(?::[a-z])?>")
CLOCK = re.compile(
    r"(?P<before>\D*)(?P<hour>\d\d?)(?:(?P<mark>[:.]|\s?h\s?|\s?uhr\s?)?(?P<minute>\d\d)(?:min)?)?"
    r"\s?(?:(?P<half>[ap])\.?\s?m\b\.?|(?P<unit>hs?|uhr)\b)?(?P<after>\D*)"
)
AROUND_A_TIME = re.compile(r"\b(at|on|this|um|am|a|as|las?|el|le|n[ao]|feira)\b")
FIRST_LIKELY_HOUR = 6  # so `2h`, `1h30` and `120` are lengths, and nobody is asked about them
CLOCK_CHANGE = 60 * MINUTE  # by which a week on the clock may be longer than seven days


class Start(NamedTuple):
    """One reading: a length of time from whenever it is chosen, or else a moment."""

    from_now: bool
    ms: int

    def at(self, now: int) -> int:
        return self.ms + now * self.from_now

    def in_range(self, now: int) -> bool:
        return SOONEST <= self.at(now) - now <= FURTHEST + CLOCK_CHANGE * (not self.from_now)

    def checked(self, now: int) -> int:
        if not self.in_range(now):
            raise Refusal(Reason.START_OUT_OF_RANGE)
        return self.at(now)


class Readings(NamedTuple):
    starts: list[Start]
    lacks_zone: bool = False  # it may also be a time of day, which the server cannot place

    @property
    def certain(self) -> bool:
        return len(self.starts) == 1 and not self.lacks_zone


class TimeOfDay(NamedTuple):
    minute: int
    day: str  # the word for it, if there was one


def read_start(typed: str, zone: str | None, now: int) -> Readings:
    """All that a member may mean, in their language or English. Refused if that is nothing."""
    if stamp := TIMESTAMP.fullmatch(_fold(typed)):
        starts, clock = [Start(False, int(stamp[1]) * 1000)], None
    else:
        wait, clock = read_duration(typed), _time_of_day(_fold(typed))
        starts = [] if wait is None else [Start(True, round(wait.total_seconds() * 1000))]
    if clock and zone:
        starts.insert(0, Start(False, _next(clock, zone, now)))
    if not starts:
        raise Refusal(Reason.START_NEEDS_ZONE if clock else Reason.UNREADABLE_START)
    if not any(start.in_range(now) for start in starts):
        raise Refusal(Reason.START_OUT_OF_RANGE)
    return Readings(starts, bool(clock and not zone))


def _time_of_day(typed: str) -> TimeOfDay | None:
    if not (found := CLOCK.fullmatch(typed)):
        return None
    hour, minute, half = int(found["hour"]), int(found["minute"] or 0), found["half"]
    around = re.sub(r"[,.@]|\b-", " ", f"{found['before']} {found['after']}")
    day = " ".join(AROUND_A_TIME.sub("", around).split())
    if hour > (12 if half else 23) or minute > 59 or (day and not _days_ahead(day, 0)):
        return None
    if not (half or around.split() or "uhr" in typed or _looks_like_a_time(found)):
        return None
    return TimeOfDay(60 * (hour % 12 + 12 * (half == "p") if half else hour) + minute, day)


def _looks_like_a_time(found: re.Match[str]) -> bool:
    """Whether figures with no word beside them can be meant as one."""
    if found["mark"] == ":":
        return True
    if found["mark"] == ".":  # 10.12 may be a date, and 1.25h is a length
        if not found["unit"]:
            return not 1 <= int(found["minute"]) <= 12
    elif not (found["minute"] or found["unit"]):
        return False
    return int(found["hour"]) >= FIRST_LIKELY_HOUR or bool(re.fullmatch(r"0\d", found["hour"]))


def _days_ahead(word: str, weekday: int) -> list[int]:
    """The days that a word may name, counted from a day of the week."""
    for code in (language.get(), ENGLISH):
        with speaking(code):
            near, names = [_fold(_("today")), _fold(_("tomorrow"))], weekdays()
        if word in near:
            return [near.index(word)]
        named = [n for n, name in enumerate(names) if _fold(name).startswith(word)]
        if len(named) == 1 < len(word):
            ahead = (named[0] - weekday) % 7
            return [ahead, ahead + 7]
    return []


def _next(clock: TimeOfDay, zone: str, now: int) -> int:
    """When the zone's clocks next show a time. On a day that is named, it may have passed."""
    today = datetime.fromtimestamp(now // 1000, ZoneInfo(zone))
    ahead = _days_ahead(clock.day, today.weekday()) if clock.day else [0, 1]
    moments = [local_time(zone, (today.date() - EPOCH).days + n, clock.minute) for n in ahead]
    return next((moment for moment in moments if moment > now), moments[-1])


def _fold(typed: str) -> str:
    """Without case, accents or the choice of apostrophe."""
    letters = unicodedata.normalize("NFKD", typed.casefold().replace("’", "'"))
    return " ".join("".join(each for each in letters if not unicodedata.combining(each)).split())
