"""A review's choices in words: the dice, what was done with them, and what was better."""

from bot.i18n import _
from bot.solver.review import Decision
from bot.solver.sentences import move
from bot.solver.verdicts import margin
from bot.tables.table import Table
from cogs.ui import dice, words


def choice_lines(table: Table, emoji: dice.Emoji, decision: Decision, reader: int | None) -> str:
    before = decision.before
    when = _("Roll-off") if before.roll_off else _("Round {number}").format(number=before.round)
    if table.mode.solo:
        when = _("Turn {number}").format(number=before.round)
    return (
        f"{dice.roll_line(emoji, before.turn.rolls[-1])} {when}\n"
        f"{_done(table, decision, reader)} {_better(decision)}"
    )


def _done(table: Table, decision: Decision, reader: int | None) -> str:
    before, chosen = decision.before, decision.chosen
    yours = before.mover == reader
    if decision.by_clock and chosen.reroll:
        line = _("Time ran out for {name}, and cargo {cargo} was rerolled.")
    elif decision.by_clock:
        line = _("Time ran out for {name}, and cargo {cargo} was kept.")
    elif chosen.hold is not None:
        line = (
            _("You rerolled only the {face}.") if yours else _("{name} rerolled only the {face}.")
        )
    elif chosen.reroll:
        line = _("You rerolled cargo {cargo}.") if yours else _("{name} rerolled cargo {cargo}.")
    else:
        line = _("You kept cargo {cargo}.") if yours else _("{name} kept cargo {cargo}.")
    cargo = before.turn.score
    name = words.seat_name(table, before.mover)
    return line.format(name=name, cargo=cargo, face=cargo - (chosen.hold or 0))


def _better(decision: Decision) -> str:
    better = move(decision.before, decision.best)
    if not (figures := margin(decision)):
        return _("**{move}** was better by a hair.").format(move=better)
    if decision.before.seats == 1:
        line = _("**{move}** was better: cargo {best} on average, not {chosen}.")
    else:
        line = _("**{move}** was better: {best} to win, not {chosen}.")
    return line.format(move=better, best=figures[0], chosen=figures[1])
