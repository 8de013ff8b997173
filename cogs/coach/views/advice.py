"""The coach's cards: a hint, and the odds of a position."""

from bot.i18n import _, ngettext
from bot.rules import Match
from bot.solver.positions import Position
from bot.solver.reasons import explain
from bot.solver.sentences import why
from cogs.ui import words
from cogs.ui.components import SEA, Item, View, button, notice, small


def hint_view(match: Match) -> View:
    return _card("💡", match, _("After a hint, this match stays out of your accuracy figure."))


def odds_view(position: Position) -> View:
    match = position.match()
    if position.facing is None:
        seat = _("You roll first")
    else:
        seat = _("Your rival's cargo: {cargo}").format(cargo=position.facing)
    if match.counts_totals:
        scores = _("Cargo before this round: you {mine}, your rival {theirs}")
    else:
        scores = _("Rounds won: you {mine}, your rival {theirs}")
    where = words.dotted(
        words.rules_line(position.rules),
        _("Round {number}").format(number=match.round) if position.round else None,
        scores.format(mine=position.mine, theirs=position.theirs) if any(match.scores) else None,
        seat,
    )
    return _card("🎯", match, where, button(_("Play"), "play"))


def _card(icon: str, match: Match, footnote: str, next_step: Item | None = None) -> View:
    explained, turn = explain(match), match.turn
    advice, lines = explained.advice, []
    for choice, figure in explained.figures.items():
        if advice.chances:
            worth = _("{chance} to win").format(chance=figure)
        else:
            worth = _("average cargo {cargo}").format(cargo=figure)
        line = f"{words.choice_name(choice, turn)}: {worth}"
        lines.append(f"✅ **{line}**" if choice in explained.ticked else f"▫️ {line}")
    title = _("Best move: {move}") if explained.ticked else _("The choice does not matter")
    inexact = _(
        "Not exact: with three or more players over several rounds, I aim for high cargo "
        "and for passing the leader."
    )
    hand = ngettext(
        "You have cargo **{cargo}** and {n} roll left.",
        "You have cargo **{cargo}** and {n} rolls left.",
        turn.rolls_left,
    )
    return notice(
        f"### {icon} " + title.format(move=words.choice_name(advice.best, turn)),
        hand.format(cargo=turn.score, n=turn.rolls_left),
        *lines,
        why(match, explained),
        None if advice.chances else small(inexact),
        small(footnote),
        buttons=[next_step],
        colour=SEA,
    )
