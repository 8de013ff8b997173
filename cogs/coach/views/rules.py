"""The pages of /rules. Their figures come from the game's own constants and the solver."""

from enum import StrEnum

from bot.all_hands.contest import USUAL_MINUTES, USUAL_TURNS
from bot.all_hands.field import MOST_HANDS
from bot.daily.closing import GRACE
from bot.daily.days import VOYAGE_TURNS
from bot.i18n import N_, _, ngettext, percent
from bot.rules import MAX_PLAYERS, Rules, Turn
from bot.rules.turn import CARGOES, DICE, ROLLS
from bot.solver.strategy import keep_for_average, keep_for_round
from bot.solver.turns import turn_solver
from bot.tables.time_limits import TimeLimits
from bot.tournaments.tournament import MAX_ENTRANTS, MIN_ENTRANTS
from cogs.ui import dice, words
from cogs.ui.components import SUCCESS, Item, View, button, card, contents, row, small, text
from data.queries.seasons import BEST

WORKED_TURN = Turn().roll((6, 4, 4, 2, 1)).roll((5, 4, 2, 1)).roll((6, 3))
MINUTE, HOUR = 60, 3600


class Topic(StrEnum):
    TURN = "turn"
    MATCH = "match"
    WAYS = "ways"
    DAYS = "days"
    TIME = "time"
    TIPS = "tips"
    QUESTIONS = "questions"
    LORE = "lore"


TOPICS = {
    Topic.TURN: N_("A turn"),
    Topic.MATCH: N_("Winning"),
    Topic.WAYS: N_("Ways to play"),
    Topic.DAYS: N_("Over days and weeks"),
    Topic.TIME: N_("Time limits"),
    Topic.TIPS: N_("Tips"),
    Topic.QUESTIONS: N_("Questions"),
    Topic.LORE: N_("Lore"),
}


def rules_view(
    emoji: dice.Emoji, topic: Topic, limits: TimeLimits | None, turn_seconds: int | None
) -> View:
    """`turn_seconds` is the server's own time for a turn, if it has chosen one."""
    return card(
        *_page(emoji, topic, limits, turn_seconds),
        contents(TOPICS, topic, "rules_page"),
        row(button(_("Play"), "play", style=SUCCESS)),
    )


def _page(
    emoji: dice.Emoji, topic: Topic, limits: TimeLimits | None, turn_seconds: int | None
) -> list[Item | None]:
    title = "### ⚓ " + _(TOPICS[topic])
    match topic:
        case Topic.TURN:
            return _turn(emoji)
        case Topic.MATCH:
            return [text(title, *_winning())]
        case Topic.WAYS:
            return [text(title, *_ways())]
        case Topic.DAYS:
            return [text(title, *_over_days())]
        case Topic.TIME:
            return [text(title, *_time(limits, turn_seconds))]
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
                "With {dice} dice and {rolls} rolls, find a **6** (ship), a **5** (captain) and a "
                "**4** (crew), in that order, or score 0. The other two dice are your **cargo**: "
                "keep their sum, or reroll both while rolls remain."
            ).format(dice=DICE, rolls=ROLLS),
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


def _winning() -> list[str | None]:
    return [
        small(_("In a round, everyone takes one turn. You can choose other lengths.")),
        *(
            f"**{_(name)}**\n{small(words.goal(Rules.of(format)))}"
            for format, name in words.FORMATS.items()
        ),
        "**" + _("A tie?") + "**",
        small(
            _(
                "The tied leaders roll off, one turn each. "
                "When you play for round wins, a tied round counts for nobody."
            )
        ),
    ]


def _ways() -> list[str]:
    table = _("Up to {most} take turns, or you play the computer.")
    voyage = _("{turns} turns on your own, once a day. Compare your cargo with the server's.")
    hands = _("Up to {most} play at once, usually {turns} turns in {time}. Most cargo wins.")
    knockout = _("A knockout of duels for {fewest} to {most}.")
    ways = (
        (_("A table"), "ship", table.format(most=MAX_PLAYERS)),
        (_("Daily voyage"), "daily", voyage.format(turns=VOYAGE_TURNS)),
        (
            _("All hands"),
            "allhands",
            hands.format(most=MOST_HANDS, turns=USUAL_TURNS, time=_span(USUAL_MINUTES * MINUTE)),
        ),
        (_("Tournament"), "tournament", knockout.format(fewest=MIN_ENTRANTS, most=MAX_ENTRANTS)),
    )
    return [_way(*way) for way in ways]


def _over_days() -> list[str]:
    night = _("A round for all hands each week, if an admin has set it up.")
    season = _("Your {n} best voyages and game nights of a month add up. The top score is crowned.")
    return [
        _way(_("Challenge"), "challenge", _("A duel now, or with `pace` a day a turn.")),
        _way(_("Game night"), "shipadmin", night),
        _way(_("Season"), "leaderboard", season.format(n=BEST)),
    ]


def _way(name: str, command: str, line: str) -> str:
    return f"**{name}** `/{command}`\n{small(line)}"


def _time(limits: TimeLimits | None, turn_seconds: int | None) -> list[str]:
    if not limits:
        return [_("Turns are not timed here.")]
    people = _(
        "**Between people** you have {time} for a move. Then the clock plays your turn. "
        "Miss two turns in a row and you forfeit."
    )
    slow = _("**In a slow match** you have {time} for a turn, with the same rules.")
    computer = _("**Against the computer** you have {time} for a turn, or you lose.")
    voyage = _("**A voyage** that you have begun is finished by the clock {time} after midnight.")
    return [
        people.format(time=_span(turn_seconds or limits.turn)),
        slow.format(time=_span(limits.day)),
        computer.format(time=_span(limits.day)),
        voyage.format(time=_span(GRACE / 1000)),
    ]


def _span(seconds: float) -> str:
    """In the largest unit that it is a whole number of."""
    if not seconds % HOUR:
        line = ngettext("{n} hour", "{n} hours", count := int(seconds // HOUR))
    elif not seconds % MINUTE:
        line = ngettext("{n} minute", "{n} minutes", count := int(seconds // MINUTE))
    else:
        line = ngettext("{n} second", "{n} seconds", count := int(seconds))
    return line.format(n=count)


def _tips() -> list[str]:
    return [
        _(
            "For the most cargo, keep {two} or more with two rolls left, {one} or more with one."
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
        _("**What is the house rule?** You may reroll one cargo die alone."),
        _("**In a hurry?** Switch on Quick roll under More. It rolls on until you have a choice."),
        _("**Are the dice fair?** After a match, check them with Verify under More."),
    ]


def _lore() -> list[str]:
    return [
        _("A cargo of {most} is **midnight**, and one of {least} is the **minimum**.").format(
            most=CARGOES[-1], least=CARGOES[0]
        ),
        _("The best score so far is **the point**."),
        _("Whoever rolls last has **the hammer**."),
        _("The game is also called Ship, Captain, Mate and Crew, or Clickety Clack."),
    ]
