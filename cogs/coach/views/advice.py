"""The coach's cards: a hint, and the odds of a position."""

from bot.i18n import _, decimal, ngettext, percent
from bot.rules import KEEP, Match
from bot.rules.turn import CARGOES
from bot.solver.coach import NEGLIGIBLE, Advice, advise, cargo_to_beat
from bot.solver.positions import Position
from cogs.ui import words
from cogs.ui.components import SEA, Item, View, button, notice, small

CLOSE = 0.005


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
    advice, turn = advise(match), match.turn
    lines = []
    for choice, average in advice.averages.items():
        if advice.chances:
            worth = _("{chance} to win").format(chance=words.chance(advice.chances[choice], 1))
        else:
            worth = _("average cargo {cargo}").format(cargo=decimal(average))
        line = f"{words.choice_name(choice, turn)}: {worth}"
        lines.append(f"✅ **{line}**" if choice == advice.best else f"▫️ {line}")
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
        f"### {icon} " + _("Best move: {move}").format(move=words.choice_name(advice.best, turn)),
        hand.format(cargo=turn.score, n=turn.rolls_left),
        *lines,
        _why(match, advice),
        None if advice.chances else small(inexact),
        small(footnote),
        buttons=[next_step],
        colour=SEA,
    )


def _why(match: Match, advice: Advice) -> str:
    cargo, beat, chances = match.turn.score, cargo_to_beat(match), advice.chances
    if chances and max(chances.values()) < NEGLIGIBLE:
        return _("Nothing you roll can win this match now.")
    if chances and chances[KEEP] > 1 - NEGLIGIBLE:
        return _("Keeping wins the match whatever happens.")
    if advice.best.reroll and beat is not None and cargo < beat < CARGOES[-1]:
        line = _("Your {cargo} is short of the {beat} to beat, and only a reroll can get there.")
        return line.format(cargo=cargo, beat=beat)
    if not advice.best.reroll and beat is not None and cargo > beat:
        if len(match.waiting) == 1:
            line = _("Your {cargo} already beats {beat}, and a reroll would put that at risk.")
        else:
            line = _("Your {cargo} beats the {beat} set so far, and a reroll would risk that.")
        return line.format(cargo=cargo, beat=beat)
    if advice.best.reroll and not advice.lower:
        return _("That reroll cannot leave you with less.")
    if chances and abs(chances[KEEP] - max(p for c, p in chances.items() if c.reroll)) < CLOSE:
        line = _("It is close: a reroll ends higher {higher} of the time, and lower {lower}.")
    elif advice.best.reroll:
        line = _(
            "A reroll ends higher {higher} of the time, which is worth the {lower} risk of less."
        )
    else:
        line = _(
            "A reroll ends lower {lower} of the time, too much risk for a {higher} shot at more."
        )
    return line.format(higher=percent(advice.higher), lower=percent(advice.lower))
