"""A round for all hands: its card, its ranking, its messages and a member's finished entry."""

from bot.all_hands.contest import Contest, EntryRank
from bot.all_hands.field import LEAST_FOR_A_WIN, Ranked
from bot.i18n import _, ngettext
from bot.rules import Match
from bot.tables.table import Table
from cogs.tables.views.moments import big_moment
from cogs.tables.views.turns import turn_lines, was_unseen
from cogs.ui import dice, words
from cogs.ui.components import (
    DANGER,
    GOLD,
    PRIMARY,
    SEA,
    Item,
    View,
    button,
    card,
    link,
    notice,
    pager,
    row,
    small,
    text,
    timestamp,
)
from cogs.ui.podium import place, podium, ranked_line
from data.queries.results import COUNTED_PER_DAY
from data.records import Player

PAGE = 10
MOST_NAMED = 3  # of a roll-off's players, on the card
MOST_PINGED = 70  # whose mentions fit into one message


def card_view(round: Contest, past_cap: bool) -> View:
    if round.over:
        return _podium(round, past_cap)
    at, hands = round.row, round.hands
    at_sea = sum(entry.live for entry in hands)
    count = words.dotted(
        _played(round) if hands.ranked else None,
        _("{n} playing now").format(n=at_sea) if at_sea else None,
    )
    about: list[str | None]
    if at.roll_off:
        about = [
            _tie(round, _some_of(round.contenders)) + " " + _("One more turn each decides it.")
        ]
    else:
        turns = ngettext(
            "{n} turn each. Most cargo wins.", "{n} turns each. Most cargo wins.", at.turns
        )
        about = [None if hands.ranked else words.introduction(), turns.format(n=at.turns)]
    buttons = [_take_turn(round), ranking_button(at.id)]
    if not at.roll_off:
        buttons.append(button(_("Close"), "hands_close", at.id))
    return notice(
        "### ⚓ " + _("All hands"),
        *about,
        *podium(hands.ranking()),
        small(count),
        small(_("You may reroll one cargo die alone")) if at.house_rule else None,
        small(_("Closes {when}").format(when=timestamp(at.closes_at))),
        buttons=buttons,
        colour=SEA,
    )


def roll_off_ping(round: Contest) -> View:
    players = " ".join(map(words.mention, round.contenders[:MOST_PINGED]))
    call = _("Take one more turn to decide it. The roll-off closes {when}.")
    return notice(
        _tie(round, players) + " " + call.format(when=timestamp(round.row.closes_at)),
        buttons=[_take_turn(round)],
    )


def winner_view(round: Contest, winner: Ranked) -> View:
    line = _("{name} wins all hands with {score}!").format(
        name=words.name(winner.player), score=winner.score
    )
    buttons = [ranking_button(round.row.id), _again(round)]
    return notice(f"🏆 **{line}**", small(_played(round)), buttons=buttons, colour=GOLD)


def ranking_view(round: Contest, reader: int, page: int) -> View:
    ranking, id = round.hands.ranking(), round.row.id
    pages = max(1, -(-len(ranking) // PAGE))
    page = min(page, pages - 1)
    shown = ranking[page * PAGE :][:PAGE]
    lines = [_ranking_line(round, each, reader) for each in shown]
    if own := next(
        (each for each in ranking if each.player.id == reader and each not in shown), None
    ):
        lines += ["…", _ranking_line(round, own, reader)]
    return card(
        text(
            "### ⚓ " + _("Ranking"),
            *(lines or [_("Nobody has finished yet.")]),
            small(_played(round)) if ranking else None,
        ),
        pager(page, pages, "hands_page", id),
        row(_again(round) if round.over else _take_turn(round)),
    )


def already_open(round: Contest, url: str) -> View:
    said = _("This channel already has a round for all hands.")
    return notice(said, buttons=[_take_turn(round), link(_("Go to it"), url)])


def close_question(round: Contest) -> View:
    # The safe answer comes first, where a second tap would land.
    answers = [
        button(_("Leave it open"), "hands_page", round.row.id, 0),
        button(_("Yes, close it"), "hands_close_yes", round.row.id, style=DANGER),
    ]
    asked = _("Close the round now? The clock finishes the turns of anyone who has rolled.")
    return notice(asked, buttons=answers)


def entry_lines(
    table: Table, match: Match, emoji: dice.Emoji, placing: EntryRank | None
) -> list[str | None]:
    last, cargoes = match.turns[-1], " + ".join(str(played.turn.score) for played in match.turns)
    lines = [
        small(_("Your turns: {cargoes}").format(cargoes=cargoes)) if match.round > 1 else None,
        *turn_lines(table, emoji, last, every_roll=was_unseen(table, last)),
        big_moment(table, match, None),
    ]
    if placing and placing.rank:
        lines.append(place(placing.rank, placing.ranked))
    if placing and placing.closes_at:
        so_far = _("That can change until the round closes {when}.")
        lines.append(small(so_far.format(when=timestamp(placing.closes_at))))
    return lines


def ranking_button(id: int | None) -> Item:
    return button(_("Ranking"), "hands_ranking", id)


def _podium(round: Contest, past_cap: bool) -> View:
    ranking, title = round.hands.ranking(), "### ⚓ " + _("All hands")
    if not ranking:
        # Not first in its row, where Take my turn was.
        return notice(
            title, _("Nobody played."), buttons=[button(_("How to play"), "rules"), _again(round)]
        )
    winner = ranking[0].player
    roll_offs = round.hands.merit(winner.id)[1:]
    decided = _("{name} won the roll-off with **{cargo}**.")
    too_few = _("Not counted, because it takes {n} players.").format(n=LEAST_FOR_A_WIN)
    too_many = _("Not counted: the leaderboard takes {n} wins a day from each player.")
    return notice(
        title,
        *podium(ranking),
        "⚔️ " + decided.format(name=words.names([winner]), cargo=roll_offs[-1])
        if roll_offs
        else None,
        small(_played(round)),
        small(too_few) if len(ranking) < LEAST_FOR_A_WIN else None,
        small(too_many.format(n=COUNTED_PER_DAY)) if past_cap else None,
        buttons=[ranking_button(round.row.id), _again(round)],
        colour=GOLD,
    )


def _ranking_line(round: Contest, ranked: Ranked, reader: int) -> str:
    roll_offs = [str(cargo) for cargo in round.hands.merit(ranked.player.id)[1:] if cargo >= 0]
    after = _("roll-off {cargoes}").format(cargoes=", ".join(roll_offs)) if roll_offs else None
    return words.dotted(ranked_line(*ranked), after) + " ◂" * (ranked.player.id == reader)


def _tie(round: Contest, names: str) -> str:
    number = round.row.roll_off
    first = next(iter(round.contenders), None)
    score = round.hands.merit(first.id if first else None)[:number][-1:] or (0,)
    line = (
        _("{names} tied again, at **{score}**.")
        if number > 1
        else _("{names} tied at **{score}**.")
    )
    return "⚔️ " + line.format(names=names, score=max(0, score[0]))


def _some_of(players: list[Player]) -> str:
    if len(players) <= MOST_NAMED:
        return words.names(players)
    return _("{n} players").format(n=len(players))


def _played(round: Contest) -> str:
    count = round.hands.ranked
    return ngettext("{n} has played", "{n} have played", count).format(n=count)


def _take_turn(round: Contest) -> Item:
    return button(_("Take my turn"), "hands_turn", round.row.id, style=PRIMARY)


def _again(round: Contest) -> Item:
    at = round.row
    return button(
        _("Again"), "hands_again", at.turns, at.minutes, int(at.house_rule), style=PRIMARY
    )
