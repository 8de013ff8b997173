"""The review of a finished match: a verdict, then the details. Call it off the event loop."""

from discord import File

from bot.i18n import _, ngettext, percent
from bot.rules import Match
from bot.solver.coach import is_exact
from bot.solver.review import MATTERS, Decision, Review, Split, decisions, is_reviewable, review
from bot.solver.strategy import percentile
from bot.tables.table import Ending, Table
from cogs.coach.views.chart import NAME_WIDTH, chance_chart
from cogs.coach.views.choices import choice_lines
from cogs.ui import canvas, dice, words
from cogs.ui.components import (
    Drawing,
    Item,
    attachment,
    button,
    card,
    pages,
    picture,
    row,
    small,
    text,
)
from cogs.ui.names import plain_name

PAGE_SIZE, PAGE_ENTRIES = 3200, 4
CHART = "win-chance.png"
TELLING = 0.1  # choices that moved the chance to win by this much are part of the verdict
SLIGHT = 0.005  # rounds to 0%


def review_view(
    table: Table, match: Match, emoji: dice.Emoji, page: int, reader_id: int
) -> Drawing:
    """Page 0 is the verdict, and a page past the end is the last one."""
    reader = table.seat_of(reader_id)
    found = None
    if table.winner is not None and is_reviewable(match):
        found = review(match.rules, match.seats, table.events)
    made = decisions(match.rules, match.seats, table.events)
    costly = sorted((d for d in made if d.cost > MATTERS), key=lambda d: -d.cost)
    costliest = next((d for d in costly if reader in (None, d.before.mover)), None)
    others = [choice_lines(table, emoji, d, reader) for d in costly if d is not costliest]
    details = _details(table, found, others)
    if page and details:
        return _details_page(table, details, min(page, len(details)))

    chart, files = _chart(table, found, reader) if found else ([], [])
    title = _("The costliest choice") if reader is None else _("Your costliest choice")
    view = card(
        text(
            f"### 🔍 {_verdict(table, match, found, reader)}",
            f"{_outcome(table, match, reader)} {_tally(match, made, reader)}",
        ),
        *chart,
        text(f"**{title}**", choice_lines(table, emoji, costliest, reader)) if costliest else None,
        row(
            button(_("All turns"), "turns", table.id, 0),
            button(_("Details"), "review_page", table.id, 1) if details else None,
        ),
        _match_id(table),
    )
    return Drawing(view, files)


def _verdict(table: Table, match: Match, found: Review | None, reader: int | None) -> str:
    if table.winner is None or match.won_by_forfeit:
        return _("Not played out")
    if table.group_id:
        return _(table.mode.title)
    if table.mode.solo:
        share = percentile(match.scores[0], match.rules.length)
        if share > 2 / 3:
            return _("A rich voyage")
        return _("A lean voyage") if share < 1 / 3 else _("A fair voyage")
    if not found:
        return _("Someone left early") if match.forfeited else _("Too many players to judge")
    seat = table.winner if reader is None else reader
    split, towards_result = found.splits[seat], 1 if seat == table.winner else -1
    choices = towards_result * (split.own_choices + split.others_choices)
    if choices > towards_result * split.luck:
        return _("Choices decided it")
    if choices > TELLING:
        return _("Dice and choices decided it")
    return _("Luck beat better play") if choices < -TELLING else _("The dice decided it")


def _outcome(table: Table, match: Match, reader: int | None) -> str:
    if table.ending is Ending.VOID:
        return _("An admin voided this match.")
    if table.winner is None:
        return _("It ended with no result.")
    if table.mode.solo:
        return _("Cargo in all: **{cargo}**.").format(cargo=match.scores[0])
    if table.winner == reader:
        return _("You won after a forfeit.") if match.won_by_forfeit else _("You won.")
    line = _("{name} won after a forfeit.") if match.won_by_forfeit else _("{name} won.")
    return line.format(name=words.seat_name(table, table.winner))


def _tally(match: Match, made: list[Decision], reader: int | None) -> str:
    """How well the reader chose or, for a spectator, everyone."""
    if match.seats > 1 and not is_exact(match._replace(roll_off=0)):
        return _("With three or more players, I can only judge a single round.")
    chosen = [d for d in made if reader in (None, d.before.mover) and not d.by_clock]
    good, count = sum(d.cost <= MATTERS for d in chosen), len(chosen)
    if reader is None and not count:
        return _("Nobody made a choice that mattered.")
    if not count:
        return _("You made no choice that mattered.")
    if reader is None:
        line = ngettext(
            "The players got {good} of {n} choice right.",
            "The players got {good} of {n} choices right.",
            count,
        )
    elif good == count:
        line = _("You chose the best move every time.")
    else:
        line = ngettext(
            "You got {good} of {n} choice right.", "You got {good} of {n} choices right.", count
        )
    return line.format(good=good, n=count)


def _chart(table: Table, found: Review, reader: int | None) -> tuple[list[Item | None], list[File]]:
    """The reader's line, or the winner's for a spectator. In a group it names both."""
    winner = table.winner
    assert winner is not None
    own = winner if reader is None else reader
    seats = (own,) if len(table.players) == 2 else (winner, own)
    names = {seat: plain_name(table.players[seat]) for seat in seats}
    key = (
        (_("You are {number}") if seat == reader else _("{number} is {name}")).format(
            number=canvas.stand_in(seat), name=words.seat_name(table, seat)
        )
        for seat, name in names.items()
        if not canvas.can_write(name, NAME_WIDTH)
    )
    curve = [chances[own] for _round, chances in found.curve]
    line = _("{name}'s chance to win, roll by roll: first {start}, lowest {low}, highest {high}.")
    low, high = words.chance(min(curve)), words.chance(max(curve))
    described = line.format(name=names[own], start=percent(curve[0]), low=low, high=high)
    shown = [picture(CHART, described), text(small(words.dotted(*key)))]
    return shown, [attachment(chance_chart(found, names, winner), CHART)]


def _details(table: Table, found: Review | None, choices: list[str]) -> list[list[str]]:
    """The pages after the first."""
    runs = []
    if found:
        splits = (_split(table, seat, split) for seat, split in enumerate(found.splits))
        runs.append(
            ["### 🔍 " + _("Luck and choices"), _("What moved each chance to win:"), *splits]
        )
    if choices:
        title = "### 🔍 " + _("Other costly choices")
        runs += [[title, *run] for run in pages(choices, PAGE_SIZE, PAGE_ENTRIES)]
    return runs


def _split(table: Table, seat: int, split: Split) -> str:
    line = _("**{name}** went from {start} to {end}.").format(
        name=words.seat_name(table, seat),
        start=percent(split.start),
        end=percent(seat == table.winner),
    )
    causes = (
        (_("The dice {change}"), split.luck),
        (_("Own mistakes {change}"), split.own_choices),
        (_("Rivals' mistakes {change}"), split.others_choices),
    )
    moved = words.dotted(
        *(
            cause.format(change=percent(change, signed=True))
            for cause, change in causes
            if abs(change) > SLIGHT
        )
    )
    return "\n".join(filter(None, (line, small(moved))))


def _details_page(table: Table, details: list[list[str]], page: int) -> Drawing:
    more = page < len(details)
    buttons = row(
        button(_("Back"), "review_page", table.id, page - 1),
        button(_("More choices"), "review_page", table.id, page + 1) if more else None,
    )
    return Drawing(card(text(*details[page - 1]), buttons, _match_id(table)))


def _match_id(table: Table) -> Item | None:
    return text(small(_("Match {id}").format(id=table.id)))
