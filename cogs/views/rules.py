"""The rules card. Its figures and tips come from the solver."""

from bot.i18n import _, percent
from bot.rules import Turn
from bot.solver.strategy import keep_for_average, keep_for_round
from bot.solver.turns import turn_solver
from cogs.views import dice, words
from cogs.views.components import View, card, separator, text

WORKED_TURN = Turn().roll((6, 4, 4, 2, 1)).roll((5, 4, 2, 1)).roll((6, 3))


def rules_view(emoji: dice.Emoji) -> View:
    first, second, third = (dice.roll_line(emoji, faces) for faces in WORKED_TURN.rolls)
    return card(
        text(
            "### ⚓ " + _("Ship, Captain, Crew"),
            _(
                "You have five dice and three rolls. Find a **6** (ship), a **5** (captain) and a "
                "**4** (crew), in that order. They are set aside for you. The other two dice are "
                "your **cargo**: keep their sum, or reroll both while rolls remain. "
                "No crew after three rolls scores 0."
            ),
        ),
        separator(),
        text(
            "**" + _("A turn") + "**",
            first,
            "-# " + _("The ship is in. The 4s must wait for a captain."),
            second,
            "-# " + _("Captain and crew. A cargo of 3 is poor, so reroll."),
            third,
            "-# " + _("No rolls left: the turn scores 9."),
        ),
        separator(),
        text(
            "**" + _("Formats") + "**",
            *(f"- `{format}`: {_(help)}" for format, help in words.FORMAT_HELP.items()),
        ),
        text("**" + _("Tips") + "**", *(f"- {tip}" for tip in _tips())),
        text("**" + _("Common questions") + "**", *(f"- {answer}" for answer in _questions())),
    )


def _tips() -> list[str]:
    return [
        _(
            "For the best average, keep {two} or more with two rolls left, {one} or more with one."
        ).format(two=keep_for_average(2), one=keep_for_average(1)),
        _(
            "Leading off a one-round duel, be bolder: keep {two} or more, then {one} or more."
        ).format(two=keep_for_round(2), one=keep_for_round(1)),
        _("Last to play when it counts: keep what wins, reroll what loses. Ask `/odds` for more."),
    ]


def _questions() -> list[str]:
    return [
        _("**Why so many zeros?** {share} of all turns find no crew.").format(
            share=percent(turn_solver(False).bust)
        ),
        _("**A tie?** The tied leaders roll off. In `wins` the round counts for nobody."),
        _("**Can I hold one cargo die?** Only with the house rule, an option at the table."),
        _("**Out of time?** The clock rolls for you, and twice in a row forfeits."),
        _("**Are the dice fair?** The computer rolls the same ones. Press Verify after a match."),
    ]
