"""The readings of a typed start: as suggestions, and as the questions that ask for one."""

from collections.abc import Callable
from datetime import datetime
from zoneinfo import ZoneInfo

from discord import app_commands

from bot.i18n import _, day_and_month, weekdays
from bot.refusals import explain
from bot.rules import Reason, Refusal, Rules
from bot.tournaments.plan import MINUTE
from bot.tournaments.starts import Readings, Start, read_start
from bot.tournaments.tournament import Tournament
from cogs.ui import words
from cogs.ui.components import PRIMARY, Item, View, button, clip, notice, small, timestamp

EXAMPLES = ("30m", "2h", "20:00", "1d")
LONGEST_CHOICE = 100


def suggestions(typed: str, zone: str | None, now: int) -> list[app_commands.Choice[str]]:
    """Each way to read what has been typed so far, or else what is wrong with it."""
    if not typed.strip():
        shown = (each for each in EXAMPLES if zone or ":" not in each)
        return [choice for each in shown for choice in suggestions(each, zone, now)]
    try:
        readings = read_start(typed, zone, now)
    except Refusal as refusal:
        return [_choice(explain(refusal), typed)]
    choices = [
        _choice(_in_full(start, zone, now), typed if readings.certain else _beyond_doubt(start))
        for start in readings.starts
    ]
    no_zone = [_choice(_no_zone(), typed)] if readings.lacks_zone else []
    return choices + no_zone


def which_start(readings: Readings, rules: Rules, zone: str | None, now: int) -> View:
    terms = rules.format.value, rules.length, int(rules.house_rule)
    return _question(
        _("When do you mean the tournament to start?"),
        readings,
        zone,
        now,
        lambda label, start: button(label, "cup_plan", *terms, *_packed(start), style=PRIMARY),
    )


def move_question(readings: Readings, tournament: Tournament, zone: str | None, now: int) -> View:
    asked = _("This channel's tournament is planned for {when}. Move its start?")
    return _question(
        asked.format(when=timestamp(tournament.planned_for or 0, "f")),
        readings,
        zone,
        now,
        lambda label, start: button(
            label, "cup_move", tournament.id, *_packed(start), style=PRIMARY
        ),
        button(_("Back"), "cup_wait"),
    )


def moved(starts_at: int) -> View:
    said = _("The tournament now starts on {when}. I will ping the players shortly before.")
    return notice(said.format(when=timestamp(starts_at, "F")))


def length(ms: int) -> str:
    """To the minute, as "1 d 9 h 20 min"."""
    hours, minutes = divmod(round(ms / MINUTE), 60)
    parts = ((_("{n} d"), hours // 24), (_("{n} h"), hours % 24), (_("{n} min"), minutes))
    return " ".join(unit.format(n=n) for unit, n in parts if n) or _("{n} min").format(n=0)


def _question(
    asked: str,
    readings: Readings,
    zone: str | None,
    now: int,
    answer: Callable[[str, Start], Item],
    *others: Item,
) -> View:
    labelled = [(_label(start, zone, now), start) for start in readings.starts]
    on_the_clock = zone and not all(start.from_now for start in readings.starts)
    return notice(
        asked,
        *(f"**{label}**: {timestamp(start.at(now), 'f')}" for label, start in labelled),
        _no_zone() if readings.lacks_zone else None,
        small(_("The server's time zone is `{zone}`.").format(zone=zone)) if on_the_clock else None,
        buttons=[*others, *(answer(*each) for each in labelled)],
    )


def _label(start: Start, zone: str | None, now: int) -> str:
    if start.from_now or not zone:
        return _wait(start, now)
    return _("At {time}").format(time=f"{_local(start, zone, now):%H:%M}")


def _in_full(start: Start, zone: str | None, now: int) -> str:
    if not zone:
        return _wait(start, now)
    there = _local(start, zone, now)
    when = f"{weekdays()[there.weekday()]}, {day_and_month(there)}, {there:%H:%M} ({zone})"
    parts = [_wait(start, now), when]
    return words.dotted(*(parts if start.from_now else reversed(parts)))


def _wait(start: Start, now: int) -> str:
    return _("In {length}").format(length=length(start.at(now) - now))


def _local(start: Start, zone: str, now: int) -> datetime:
    return datetime.fromtimestamp(start.at(now) // 1000, ZoneInfo(zone))


def _no_zone() -> str:
    return explain(Refusal(Reason.START_NEEDS_ZONE))


def _beyond_doubt(start: Start) -> str:
    """Text that has this one reading."""
    return f"{start.ms // MINUTE}m" if start.from_now else timestamp(start.ms, "f")


def _packed(start: Start) -> tuple[int, int]:
    return int(start.from_now), start.ms


def _choice(name: str, value: str) -> app_commands.Choice[str]:
    plain = name.replace("`", "")
    return app_commands.Choice(name=clip(plain, LONGEST_CHOICE), value=clip(value, LONGEST_CHOICE))
