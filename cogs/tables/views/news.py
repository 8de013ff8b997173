"""What has just happened at a table: one row of dice, and the latest turns in words."""

from collections.abc import Sequence

from bot.i18n import N_, _
from bot.rules import Format, Match, PlayedTurn, Turn
from bot.rules.turn import lay
from bot.tables.table import Table
from cogs.ui import dice, words
from cogs.ui.components import small
from data.records import COMPUTER

LACKING = (
    N_("{name} found no ship: **0**."),
    N_("{name} found no captain: **0**."),
    N_("{name} found no crew: **0**."),
)


def latest(table: Table, match: Match, emoji: dice.Emoji) -> list[str | None]:
    """The latest roll that a person made, and the turns that have ended since."""
    if match.turn.rolls:
        return [dice.heading(emoji, match.turn)]
    turns = _since_last_press(table, match)
    own = next((played for played in turns if not _is_computers(table, played)), None)
    lines: list[str | None] = [dice.heading(emoji, own.turn if own else Turn())]
    for played in turns[-1:] if match.over else turns:
        line = told(table, played)
        if played is not own and played is turns[-1]:
            line = f"{dice.latest_roll(emoji, played.turn)} {line}"
        if not match.over and _ends_its_round(match, played):
            line = " ".join(filter(None, [line, round_verdict(table, match, played.round)]))
        lines.append(small(line))
    return lines


def missed_round(table: Table, match: Match) -> str | None:
    """In a slow match, the round that the mover's rival ended before they led this one."""
    if not (table.terms.slow and match.rounds and match.cargoes) or match.turn.rolls:
        return None
    number = match.rounds[-1].number
    cargoes = (
        f"{words.seat_name(table, played.seat)} **{played.turn.score}**"
        for played in reversed(match.turns)
        if played.round == number
    )
    return _("Round {number}").format(number=number) + ": " + ", ".join(cargoes)


def told(table: Table, played: PlayedTurn) -> str:
    """A turn, with the choices that were made in it."""
    turn, name = played.turn, words.seat_name(table, played.seat)
    holds = dict(turn.holds)
    rerolled = [
        _("only the {face}").format(face=cargo - holds[number]) if number in holds else _a(cargo)
        for number, faces in enumerate(turn.rolls[:-1], 1)
        if (cargo := lay(faces).cargo)
    ]
    if played.by_clock:
        line = "⏰ " + _("Time ran out for {name}: cargo **{cargo}**.")
    elif not turn.cargo:
        line = _(LACKING[turn.held])
    elif len(rerolled) == 2:
        line = _("{name} rerolled {first}, then {second}, and got **{cargo}**.")
    elif rerolled:
        line = _("{name} rerolled {first} and got **{cargo}**.")
    elif turn.kept:
        line = _("{name} kept cargo **{cargo}**.")
    else:
        line = _("{name} got cargo **{cargo}**.")
    steps = dict(zip(("first", "second"), rerolled, strict=False))
    return line.format(name=name, cargo=turn.score, **steps)


def round_verdict(table: Table, match: Match, number: int) -> str | None:
    """Who took a finished round, where rounds are what counts."""
    if match.rules.format is not Format.WINS or number > len(match.rounds):
        return None
    _number, top, cargo = match.rounds[number - 1]
    if len(top) > 1:
        line = "🤝 " + _("{names} tied at **{cargo}**, so nobody won round {number}.")
    else:
        line = _("{names} won round {number} with **{cargo}**.")
    return line.format(names=words.seat_names(table, top), cargo=cargo, number=number)


def roll_off_news(table: Table, match: Match) -> str:
    """Who tied and at what, for the latest roll-off."""
    number, seats, score = match.rounds[match.round - 2]
    line = _("{names} tied again, at **{score}**.")
    if match.roll_off == 1:
        line, score = _("{names} tied at **{score}**."), match.scores[match.playing[0]]
        # Not `playing`, as one of them may have forfeited since.
        finished = sorted(played.seat for played in match.turns if played.round == number)
        seats = tuple(seat for seat in finished if match.scores[seat] == score)
    many = len(seats) > 3
    names = _("{n} players").format(n=len(seats)) if many else words.seat_names(table, seats)
    return "⚔️ " + line.format(names=names, score=score)


def last_played_by_hand(table: Table, match: Match) -> Turn | None:
    return next((p.turn for p in reversed(match.turns) if not _is_computers(table, p)), None)


def _since_last_press(table: Table, match: Match) -> Sequence[PlayedTurn]:
    """The latest turn of a person, and any of the computer's that followed it."""
    first = len(match.turns) - 1
    while first > 0 and _is_computers(table, match.turns[first]):
        first -= 1
    return match.turns[max(first, 0) :]


def _is_computers(table: Table, played: PlayedTurn) -> bool:
    return table.players[played.seat].id == COMPUTER


def _ends_its_round(match: Match, played: PlayedTurn) -> bool:
    return played is next(each for each in reversed(match.turns) if each.round == played.round)


def _a(number: int) -> str:
    return (_("an {number}") if number in (8, 11) else _("a {number}")).format(number=number)
