"""The review of a finished match: a verdict, then the details. Call it off the event loop."""

from discord import File

from bot.i18n import N_, _, chance, ngettext, percent
from bot.rules import Match
from bot.solver.coach import is_exact
from bot.solver.review import MATTERS, Decision, Review, decisions, is_reviewable, review
from bot.solver.verdicts import Play, Points, Verdict, tally, verdict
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
    picture,
    row,
    small,
    text,
)
from cogs.ui.names import plain_name, shortened, told_apart

CHART = "win-chance.png"
PLAYERS_A_PAGE, CHOICES_A_PAGE = 4, 2
NAME_ROOM = 14  # in small letters, for every name but that of the winner at the top

VERDICTS = {
    Verdict.NOT_PLAYED_OUT: N_("Not played out"),
    Verdict.LEFT_EARLY: N_("Someone left early"),
    Verdict.TOO_MANY_PLAYERS: N_("Too many players to judge"),
    Verdict.RICH_VOYAGE: N_("A rich voyage"),
    Verdict.FAIR_VOYAGE: N_("A fair voyage"),
    Verdict.LEAN_VOYAGE: N_("A lean voyage"),
    Verdict.RIVALS_MISTAKES: N_("Rivals' mistakes decided it"),
    Verdict.CHOICES: N_("Choices decided it"),
    Verdict.DICE_AND_CHOICES: N_("Part dice, part choices"),
    Verdict.LUCK_BEAT_BETTER_PLAY: N_("Luck beat better play"),
    Verdict.LUCK_SAVED_THE_WINNER: N_("Luck saved the winner"),
    Verdict.DICE: N_("The dice decided it"),
}


def review_view(
    table: Table, match: Match, emoji: dice.Emoji, page: int, reader_id: int
) -> Drawing:
    """Page 0 is the verdict, and a page past the end is the last one."""
    reader, brief = table.seat_of(reader_id), _with_short_names(table)
    found = None
    if table.winner is not None and is_reviewable(match):
        found = review(match.rules, match.seats, table.events)
    points = [Points.of(split) for split in found.splits] if found else []
    made = decisions(match.rules, match.seats, table.events)
    costly = sorted((d for d in made if d.cost > MATTERS), key=lambda d: -d.cost)
    costliest = next((d for d in costly if reader in (None, d.before.mover)), None)
    others = [choice_lines(brief, emoji, d, reader) for d in costly if d is not costliest]
    details = _details(brief, points, others, reader)
    if page and details:
        return _details_page(table, details, min(page, len(details)))

    chart, files = _chart(brief, found, reader) if found else ([], [])
    claim = verdict(match, points, made, reader)
    entry = table.group_id and claim is not Verdict.NOT_PLAYED_OUT
    view = card(
        text(
            "### 🔍 " + _(table.mode.title if entry else VERDICTS[claim]),
            f"{_outcome(table, match, reader)} {_tally(match, made, reader)}",
        ),
        *chart,
        _costliest(brief, emoji, costliest, reader) if costliest else None,
        row(
            button(_("All turns"), "turns", table.id, 0),
            button(_("Details"), "review_page", table.id, 1) if details else None,
        ),
        _match_id(table),
    )
    return Drawing(view, files)


def _with_short_names(table: Table) -> Table:
    players = (shortened(player, NAME_ROOM) for player in told_apart(table.players))
    return table._replace(players=tuple(players))


def _costliest(table: Table, emoji: dice.Emoji, made: Decision, reader: int | None) -> Item | None:
    if reader is None:
        title = _("The costliest choice")
    else:
        title = _("The clock's choice") if made.by_clock else _("Your costliest choice")
    return text(f"**{title}**", choice_lines(table, emoji, made, reader))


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
    good, count, claim = tally(made, reader)
    if claim is Play.ONLY_THE_CLOCK_WRONG:
        return _("Only the clock chose badly.")
    if claim is Play.NO_CHOICE:
        nobody = _("Nobody made a choice that mattered.")
        return nobody if reader is None else _("You made no choice that mattered.")
    if reader is None:
        line = ngettext(
            "The players got {good} of {n} choice right.",
            "The players got {good} of {n} choices right.",
            count,
        )
    elif claim is Play.ALL_RIGHT:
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
    names = {seat: plain_name(told_apart(table.players)[seat]) for seat in seats}
    key = (
        (_("You are {number}") if seat == reader else _("{number} is {name}")).format(
            number=canvas.stand_in(seat), name=words.seat_name(table, seat)
        )
        for seat, name in names.items()
        if not canvas.can_write(name, NAME_WIDTH)
    )
    curve = [chances[own] for _round, chances in found.curve]
    line = _("{name}'s chance to win, roll by roll: first {start}, lowest {low}, highest {high}.")
    low, high = chance(min(curve)), chance(max(curve))
    described = line.format(name=names[own], start=percent(curve[0]), low=low, high=high)
    shown = [picture(CHART, described), text(small(words.dotted(*key)))]
    return shown, [attachment(chance_chart(found, names, winner), CHART)]


def _details(
    table: Table, points: list[Points], choices: list[str], reader: int | None
) -> list[list[str]]:
    """The pages after the first. The figures that the verdict rests on come first."""
    seats = sorted(range(len(points)), key=lambda seat: (seat != reader, seat != table.winner))
    splits = [_split(table, seat, points[seat]) for seat in seats]
    luck = ["### 🔍 " + _("Luck and choices"), _("What moved each chance to win:")]
    costly = ["### 🔍 " + _("Other costly choices")]
    return [
        heading + entries[at : at + most]
        for heading, entries, most in (
            (luck, splits, PLAYERS_A_PAGE),
            (costly, choices, CHOICES_A_PAGE),
        )
        for at in range(0, len(entries), most)
    ]


def _split(table: Table, seat: int, points: Points) -> str:
    start, end = percent(points.start / 100), percent(sum(points) / 100)
    causes = (
        (_("The dice {change}"), points.luck),
        (_("Own mistakes {change}"), points.own_choices),
        (_("Rivals' mistakes {change}"), points.others_choices),
    )
    moved = (cause.format(change=percent(by / 100, signed=True)) for cause, by in causes if by)
    return f"**{words.seat_name(table, seat)}** {start} → {end}\n{small(words.dotted(*moved))}"


def _details_page(table: Table, details: list[list[str]], page: int) -> Drawing:
    more = page < len(details)
    buttons = row(
        button(_("Back"), "review_page", table.id, page - 1),
        button(_("Next"), "review_page", table.id, page + 1) if more else None,
    )
    return Drawing(card(text(*details[page - 1]), buttons, _match_id(table)))


def _match_id(table: Table) -> Item | None:
    return text(small(_("Match {id}").format(id=table.id)))
