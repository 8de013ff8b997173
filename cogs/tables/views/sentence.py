"""The board's one sentence: what the dice show, and what the mover needs now."""

from typing import NamedTuple

from bot.i18n import N_, _
from bot.rules import Format, Match, Turn
from bot.rules.turn import CARGOES, SLOTS
from bot.solver.coach import cargo_to_beat
from cogs.ui.dice import free_dice

SO_FAR = (
    N_("{player}, no ship yet: **roll a 6**."),
    N_("{player}, ship aboard. **Roll a 5** for the captain."),
    N_("{player}, ship and captain aboard. **Roll a 4** for the crew."),
)


class Prize(NamedTuple):
    """What enough cargo would bring, in the words for each state of the turn."""

    need: str
    any_cargo: str
    have: str


MATCH = Prize(N_("You need **{n}** to win."), N_("Any cargo wins."), N_("Keep it to win!"))
ROUND = Prize(
    N_("You need **{n}** to win the round."),
    N_("Any cargo wins the round."),
    N_("Keep it to win the round."),
)
LEAD = Prize(
    N_("You need **{n}** to lead."), N_("Any cargo takes the lead."), N_("Keep it to lead.")
)
ROUND_LEAD = Prize(
    N_("You need **{n}** to lead this round."),
    N_("Any cargo leads this round."),
    N_("Keep it to lead this round."),
)


def sentence(match: Match, player: str, to_beat: int | None = None, *, brief: bool = False) -> str:
    """`to_beat` is for a table for one: the best score at the others of its group.

    A `brief` one leaves room for news, and the scorecard then shows what is needed.
    """
    turn, need = match.turn, _need(match, to_beat)
    then: str | None
    if not turn.rolls:
        said, then = _("{player}, your turn: roll **6-5-4**."), None if brief else need
        if match.roll_off and not match.cargoes:
            said = _tied(match) + " " + _("{player}, you start the roll-off: one turn each.")
        elif match.round == 1 and match.seats > 1 and not need:
            said, then = (
                _("{player}, your turn."),
                _("Roll a **6**, then a **5**, then a **4**."),
            )
        elif match.seats > 1 and not (need or match.cargoes):
            said = _("{player}, you start round {round}.")
    elif turn.cargo is None:
        said, then = _(SO_FAR[turn.held]), _must_wait(turn)
    elif need or turn.holds:
        said, then = _("{player}, cargo {dice} = **{cargo}**."), need
    else:
        said = _("{player}, all aboard! Your cargo is {dice} = **{cargo}**.")
        then = _("Keep it, or reroll?") if match.rules.house_rule else _("Keep it, or reroll both?")
    free, stayed = free_dice(turn)
    if stayed is not None:
        said += " " + _("The {face} stayed.").format(face=free[stayed])
    dice = "+".join(map(str, free))
    said = said.format(player=player, dice=dice, cargo=turn.cargo, round=match.round)
    return f"{said} {then}" if then else said


def keeping_loses(match: Match) -> bool:
    """Whether the cargo in hand is short of a rival's, in a round that it decides."""
    beat = cargo_to_beat(match)
    return beat is not None and 0 < match.turn.score < beat


def _tied(match: Match) -> str:
    if match.roll_off == 1:
        return "⚔️ " + _("**Tied at {score}!**").format(score=match.scores[match.mover])
    return "⚔️ " + _("**Tied again, at {score}!**").format(score=match.rounds[-1].cargo)


def _must_wait(turn: Turn) -> str | None:
    """Why a 5 or a 4 that was rolled too early has not been set aside."""
    early = [face for face in SLOTS[turn.held + 1 :] if face in turn.free]
    if len(early) == 2:
        return _("The 5 and 4 came too early to count.")
    return _("The {face} came too early.").format(face=early[0]) if early else None


def _need(match: Match, to_beat: int | None) -> str | None:
    """The cargo that the mover needs, in a round where a rival's score sets it."""
    if to_beat is not None and match.round == match.rules.length:
        least, prize = to_beat - match.scores[0] + 1, LEAD
        tying = least - 1
    elif stake := _stake(match):
        least, prize = stake
        tying = cargo_to_beat(match) or 0  # one short of a target is no tie
    else:
        return None
    cargo, best = match.turn.cargo, CARGOES[-1]
    if cargo and cargo >= least:
        return _(prize.have)
    if least <= 0:
        return _("The win is already yours.") if prize is MATCH else _("The lead is already yours.")
    if least <= CARGOES[0]:
        return _(prize.any_cargo)
    if least > best + 1:
        return _("The lead is out of reach.")
    if least > best:
        return _("Keep it to tie.") if cargo == best else _("You need **12** to tie.")
    if prize is ROUND and keeping_loses(match) and _is_match_point(match):
        return _("Keeping it loses the match. You need **{n}**.").format(n=least)
    need = _(prize.need).format(n=least)
    return _("That ties.") + f" {need}" if cargo == least - 1 == tying else need


def _is_match_point(match: Match) -> bool:
    """Whether one rival leads this round, and would win the match with it."""
    leader, *level = (seat for seat, cargo in match.cargoes.items() if cargo == match.to_beat)
    return not level and match.scores[leader] + 1 >= match.rules.length


def _stake(match: Match) -> tuple[int, Prize] | None:
    """The least cargo that brings a prize, and that prize."""
    rules, mine, last = match.rules, match.scores[match.mover], len(match.waiting) == 1
    if match.counts_totals and last and (best := match.to_beat) is not None:
        least = best - mine + 1
        if rules.ends_after(match.round, best):
            return least, MATCH
        least = max(least, rules.length - mine)
        return (least, MATCH) if rules.format is Format.TARGET and least <= CARGOES[-1] else None
    if (beat := cargo_to_beat(match)) is None:
        return None
    if not last:
        return beat + 1, ROUND_LEAD if match.counts_rounds else LEAD
    return beat + 1, MATCH if match.sudden_death or mine + 1 >= rules.length else ROUND
