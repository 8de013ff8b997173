"""The pages of /rules. Their figures and tips come from the solver."""

from enum import StrEnum

from bot.i18n import N_, _, percent
from bot.rules import Turn
from bot.solver.strategy import keep_for_average, keep_for_round
from bot.solver.turns import turn_solver
from cogs.ui import dice, words
from cogs.ui.components import SUCCESS, Item, View, button, card, contents, row, small, text

WORKED_TURN = Turn().roll((6, 4, 4, 2, 1)).roll((5, 4, 2, 1)).roll((6, 3))


class Topic(StrEnum):
    TURN = "turn"
    MATCH = "match"
    TIPS = "tips"
    QUESTIONS = "questions"
    LORE = "lore"


TOPICS = {
    Topic.TURN: N_("A turn"),
    Topic.MATCH: N_("Winning"),
    Topic.TIPS: N_("Tips"),
    Topic.QUESTIONS: N_("Questions"),
    Topic.LORE: N_("Lore"),
}


def rules_view(emoji: dice.Emoji, topic: Topic = Topic.TURN) -> View:
    return card(
        *_page(emoji, topic),
        contents(TOPICS, topic, "rules_page"),
        row(button(_("Play"), "play", style=SUCCESS)),
    )


def _page(emoji: dice.Emoji, topic: Topic) -> list[Item | None]:
    title = "### ⚓ " + _(TOPICS[topic])
    match topic:
        case Topic.TURN:
            return _turn(emoji)
        case Topic.MATCH:
            return [text(title, *_winning())]
        case Topic.TIPS:
            return [text(title, *(f"- {tip}" for tip in _tips()))]
        case Topic.QUESTIONS:
            return [text(title, *_questions())]
        case Topic.LORE:
            return [text(title, *(f"- {saying}" for saying in _lore()))]


def _turn(emoji: dice.Emoji) -> list[Item | None]:
    first, second, third = (dice.roll_line(emoji, faces) for faces in WORKED_TURN.rolls)
    return [
        text(
            "### ⚓ " + _("Ship, Captain, Crew"),
            _(
                "With five dice and three rolls, find a **6** (ship), a **5** (captain) and a "
                "**4** (crew), in that order, or score 0. The other two dice are your **cargo**: "
                "keep their sum, or reroll both while rolls remain."
            ),
        ),
        text(
            first,
            small(_("The 6 stays. The 4s must wait for a 5.")),
            second,
            small(_("All aboard. Cargo 3 is poor, so reroll.")),
            third,
            small(_("No rolls left: the turn scores 9.")),
        ),
    ]


def _winning() -> list[str]:
    return [
        _("In a round, everyone takes one turn. There are four ways to win a match:"),
        *(
            f"**{_(name)}**\n-# {_(words.FORMAT_HELP[format])}"
            for format, name in words.FORMATS.items()
        ),
        _(
            "**A tie?** The tied leaders roll off, one turn each. "
            "When you play for round wins, a tied round counts for nobody."
        ),
    ]


def _tips() -> list[str]:
    return [
        _(
            "For the most cargo, keep {two} or more with two rolls left, {one} or more with one."
        ).format(two=keep_for_average(2), one=keep_for_average(1)),
        _(
            "Leading off a one-round duel, be bolder: keep {two} or more, then {one} or more."
        ).format(two=keep_for_round(2), one=keep_for_round(1)),
        _("Last to play when it counts: keep what wins, reroll what loses. Ask `/odds` for more."),
        _("In a hurry? **Quick roll** rolls on until you have a choice or your turn ends."),
    ]


def _questions() -> list[str]:
    return [
        _("**Why so many zeros?** {share} of all turns find no crew.").format(
            share=percent(turn_solver(False).bust)
        ),
        _("**Can I hold one cargo die?** Only with the house rule, an option at the table."),
        _("**Out of time?** The clock rolls for you, and twice in a row forfeits."),
        _("**Are the dice fair?** The computer rolls the same ones. Press Verify after a match."),
    ]


def _lore() -> list[str]:
    return [
        _("A cargo of 12 is **midnight**, and one of 2 is the **minimum**."),
        _("The best score so far is **the point**."),
        _("Whoever rolls last has **the hammer**."),
        _("The game is also called Ship, Captain, Mate and Crew, or Clickety Clack."),
    ]
