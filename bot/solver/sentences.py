"""The words for each claim about a move, which hints, /odds and the command line share."""

from bot.i18n import N_, _, chance
from bot.rules import Choice, Match
from bot.solver.reasons import Claim, Explained

SENTENCES = {
    Claim.LOST_ANYWAY: N_("Nothing you roll can win this match now."),
    Claim.WON_ANYWAY: N_("You win the match with any cargo."),
    Claim.NO_DIFFERENCE: N_("Every move leaves you the same chance to win."),
    Claim.BOTH_BEAT: N_("{reroll} beats {beat} as surely as keeping does."),
    Claim.AS_GOOD: N_("{reroll} is just as good as keeping."),
    Claim.KEEPING_WINS: N_("Keeping wins the match whatever happens."),
    Claim.NOTHING_HIGHER: N_("No cargo is higher than {cargo}."),
    Claim.SHORT: N_(
        "Your {cargo} is short of the {beat} to beat, and only a reroll can get there."
    ),
    Claim.SHORT_OF_MIDNIGHT: N_("Nothing beats {beat}, but a reroll can tie it."),
    Claim.ONLY_TIES: N_("Your {cargo} only ties. {reroll} ends higher {higher} of the time."),
    Claim.AHEAD: N_("Your {cargo} already beats {beat}, and a reroll would put that at risk."),
    Claim.AHEAD_SO_FAR: N_(
        "Your {cargo} beats the {beat} set so far, and a reroll would risk that."
    ),
    Claim.NOTHING_TO_LOSE: N_("{reroll} cannot leave you with less."),
    Claim.LOOKS_THE_SAME: N_("{reroll} and keeping differ by less than these figures show."),
    Claim.CLOSE: N_("It is close. {reroll} ends higher {higher} of the time, and lower {lower}."),
    Claim.LIKELY_HIGHER: N_("{reroll} ends higher {higher} of the time, and lower only {lower}."),
    Claim.WORTH_THE_RISK: N_(
        "{reroll} ends higher {higher} of the time and lower {lower}, "
        "but here more cargo is worth the risk."
    ),
    Claim.LIKELY_LOWER: N_("{reroll} ends lower {lower} of the time, and higher only {higher}."),
    Claim.NOT_WORTH_THE_RISK: N_(
        "{reroll} ends higher {higher} of the time and lower {lower}, "
        "but here more cargo is not worth the risk."
    ),
}


def why(match: Match, explained: Explained) -> str:
    advice = explained.advice
    return _(SENTENCES[explained.claim]).format(
        cargo=match.turn.score,
        beat=explained.beat,
        reroll=move(match, advice.reroll),
        higher=chance(advice.higher),
        lower=chance(advice.lower),
    )


def move(match: Match, choice: Choice) -> str:
    """A choice as the subject of a sentence."""
    if choice.hold is not None:
        return _("Rerolling only the {face}").format(face=match.turn.score - choice.hold)
    if choice.reroll:
        return _("Rerolling both dice") if match.rules.house_rule else _("Rerolling")
    return _("Keeping it")
