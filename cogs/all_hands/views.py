"""A contest's screens: its card, its ranking, its messages and a member's finished entry."""

from bot.all_hands.contest import Contest, EntryRank, Flaw
from bot.all_hands.field import Ranked
from bot.i18n import _, ngettext
from bot.tables.table import Ending, Table
from cogs.tables.views.moments import big_moment
from cogs.tables.views.solo import Solo, cargo_in_all, own_turns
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
from data.queries.all_hands import LEAST_FOR_A_WIN
from data.queries.results import COUNTED_PER_DAY
from data.records import Player

PAGE = 10
MOST_NAMED = 3  # of a roll-off's players, on the card
MOST_PINGED = 70  # whose mentions fit into one message


def card_view(contest: Contest) -> View:
    if contest.over:
        return _podium(contest)
    at, hands = contest.row, contest.hands
    at_sea = sum(entry.live for entry in hands)
    count = words.dotted(
        _played(contest) if hands.ranked else None,
        _("{n} playing now").format(n=at_sea) if at_sea else None,
    )
    about: list[str | None]
    if at.roll_off:
        about = [
            _tie(contest, _some_of(contest.contenders)) + " " + _("One more turn each decides it.")
        ]
    else:
        turns = ngettext(
            "{n} turn each. Most cargo wins.", "{n} turns each. Most cargo wins.", at.turns
        )
        about = [None if hands.ranked else words.introduction(), turns.format(n=at.turns)]
    buttons = [_take_turn(contest), ranking_button(at.id)]
    if not at.roll_off:
        buttons.append(button(_("Close"), "hands_close", at.id))
    return notice(
        "### ⚓ " + _("All hands"),
        *about,
        *podium(each[:3] for each in hands.ranking()),
        small(count),
        small(_("You may reroll one cargo die alone")) if at.house_rule else None,
        small(_("Closes {when}").format(when=timestamp(at.closes_at))),
        buttons=buttons,
        colour=SEA,
    )


def roll_off_ping(contest: Contest) -> View:
    players = " ".join(map(words.mention, contest.contenders[:MOST_PINGED]))
    call = _("Take one more turn to decide it. The roll-off closes {when}.")
    return notice(
        _tie(contest, players) + " " + call.format(when=timestamp(contest.row.closes_at)),
        buttons=[_take_turn(contest)],
    )


def winner_view(contest: Contest) -> View:
    buttons = [ranking_button(contest.row.id), _again(contest)]
    ranking = contest.hands.ranking()
    if contest.flaw is Flaw.VOID or not ranking:
        return notice(f"🏆 {_flaw(contest)}", buttons=buttons)
    line = _("{name} wins all hands with {score}!").format(
        name=words.name(ranking[0].player), score=ranking[0].score
    )
    notes = small(_played(contest)), small(_flaw(contest))
    return notice(f"🏆 **{line}**", *notes, buttons=buttons, colour=GOLD)


def ranking_view(contest: Contest, reader: int, page: int) -> View:
    ranking, id = contest.hands.ranking(), contest.row.id
    pages = max(1, -(-len(ranking) // PAGE))
    page = min(page, pages - 1)
    shown = ranking[page * PAGE :][:PAGE]
    lines = [_ranking_line(each, reader) for each in shown]
    if own := next(
        (each for each in ranking if each.player.id == reader and each not in shown), None
    ):
        lines += ["…", _ranking_line(own, reader)]
    return card(
        text(
            "### ⚓ " + _("Ranking"),
            *(lines or [_("Nobody has finished yet.")]),
            small(_played(contest)) if ranking else None,
            small(_flaw(contest)),
        ),
        pager(page, pages, "hands_page", id),
        row(_again(contest) if contest.over else _take_turn(contest)),
    )


def already_open(contest: Contest, url: str) -> View:
    said = _("This channel already has a round for all hands.")
    return notice(said, buttons=[_take_turn(contest), link(_("Go to it"), url)])


def close_question(contest: Contest) -> View:
    # The safe answer comes first, where a second tap would land.
    answers = [
        button(_("Leave it open"), "hands_page", contest.row.id, 0),
        button(_("Yes, close it"), "hands_close_yes", contest.row.id, style=DANGER),
    ]
    asked = _("Close the round now? The clock finishes the turns of anyone who has rolled.")
    return notice(asked, buttons=answers)


def entry_parts(table: Table, emoji: dice.Emoji, rank: EntryRank | None) -> Solo:
    """What a contest adds to a member's own board."""
    parts = Solo(rank.to_beat, rank.closes_at) if rank else Solo()
    parts, match = parts._replace(button=ranking_button(table.group_id)), table.match
    if table.ending is Ending.EXPIRED:
        why = _("The round closed before your first roll.")
        return parts._replace(headline="⚓ " + _("Not ranked"), lines=[why])
    if not match or table.ending is not Ending.WON:
        return parts
    lines = [*own_turns(table, match, emoji), big_moment(table, match, None)]
    if rank and rank.rank:
        lines.append(place(rank.rank, rank.ranked))
    if parts.closes_at:
        so_far = _("That can change until the round closes {when}.")
        lines.append(small(so_far.format(when=timestamp(parts.closes_at))))
    return parts._replace(headline=cargo_in_all(table, match), lines=lines)


def ranking_button(id: int | None) -> Item:
    return button(_("Ranking"), "hands_ranking", id)


def _podium(contest: Contest) -> View:
    ranking, title = contest.hands.ranking(), "### ⚓ " + _("All hands")
    if not ranking:
        # Not first in its row, where Take my turn was.
        buttons = [button(_("How to play"), "rules"), _again(contest)]
        return notice(title, _flaw(contest) or _("Nobody played."), buttons=buttons)
    winner, decided = ranking[0], None
    if winner.roll_offs and contest.flaw is not Flaw.VOID:
        decided = "⚔️ " + _("{name} won the roll-off with **{cargo}**.").format(
            name=words.names([winner.player]), cargo=winner.roll_offs[-1]
        )
    return notice(
        title,
        *podium(each[:3] for each in ranking),
        decided,
        small(_played(contest)),
        small(_flaw(contest)),
        buttons=[ranking_button(contest.row.id), _again(contest)],
        colour=GOLD,
    )


def _flaw(contest: Contest) -> str | None:
    match contest.flaw:
        case Flaw.VOID:
            return _("An admin voided the winning entry, and the win passes to nobody.")
        case Flaw.TOO_FEW:
            return _("Not counted, because it takes {n} players.").format(n=LEAST_FOR_A_WIN)
        case Flaw.PAST_CAP:
            line = _("Not counted: the leaderboard takes {n} wins a day from each player.")
            return line.format(n=COUNTED_PER_DAY)
    return None


def _ranking_line(ranked: Ranked, reader: int) -> str:
    roll_offs = [str(cargo) for cargo in ranked.roll_offs if cargo >= 0]
    after = _("roll-off {cargoes}").format(cargoes=", ".join(roll_offs)) if roll_offs else None
    return words.dotted(ranked_line(*ranked[:3]), after) + " ◂" * (ranked.player.id == reader)


def _tie(contest: Contest, names: str) -> str:
    number = contest.row.roll_off
    first = next(iter(contest.contenders), None)
    score = contest.hands.merit(first.id if first else None)[:number][-1:] or (0,)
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


def _played(contest: Contest) -> str:
    count = contest.hands.ranked
    return ngettext("{n} has played", "{n} have played", count).format(n=count)


def _take_turn(contest: Contest) -> Item:
    return button(_("Take my turn"), "hands_turn", contest.row.id, style=PRIMARY)


def _again(contest: Contest) -> Item:
    at = contest.row
    return button(
        _("Again"), "hands_again", at.turns, at.minutes, int(at.house_rule), style=PRIMARY
    )
