"""A contest's screens: its card, its ranking, its messages and a member's finished entry."""

from bot.all_hands.contest import Contest, EntryRank, Flaw
from bot.all_hands.field import ABSENT, Ranked
from bot.i18n import _, ngettext
from bot.tables.table import Ending, Table
from cogs.tables.views.moments import big_moment
from cogs.tables.views.solo import Solo, cargo_in_all, last_roll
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
from cogs.ui.names import told_apart
from cogs.ui.ranking import Place, as_many_as_fit, own_place, podium, rows, with_roll_offs
from data.queries.all_hands import LEAST_FOR_A_WIN
from data.queries.results import COUNTED_PER_DAY

PAGE = 10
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
            _tie(contest, as_many_as_fit(contest.contenders))
            + " "
            + _("One more turn each decides it.")
        ]
    else:
        turns = ngettext(
            "{n} turn each. Most cargo wins.", "{n} turns each. Most cargo wins.", at.turns
        )
        about = [None if hands.ranked else words.introduction(), turns.format(n=at.turns)]
    closes = _("Closes {when}").format(when=timestamp(at.closes_at))
    buttons = [_take_turn(contest), ranking_button(at.id)]
    if not at.roll_off:
        buttons.append(button(_("Close"), "hands_close", at.id))
    return notice(
        "### ⚓ " + _("All hands"),
        *about,
        *podium(_places(contest)),
        small(count),
        small(words.house_rule(at.house_rule)),
        small(
            _("Time is up. The clock is finishing the last turns.") if contest.overdue else closes
        ),
        buttons=[ranking_button(at.id)] if contest.overdue else buttons,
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
    winner = ranking[0]
    plain = winner.score and not winner.roll_offs
    line = _("{name} wins all hands with {score}!") if plain else _("{name} wins all hands!")
    line = line.format(name=words.name(_places(contest)[0].player), score=winner.score)
    notes = _roll_off(ranking), *_small_print(contest)
    return notice(f"🏆 **{line}**", *notes, buttons=buttons, colour=GOLD)


def ranking_view(contest: Contest, reader: int, page: int) -> View:
    ranking, id = _places(contest), contest.row.id
    pages = max(1, -(-len(ranking) // PAGE))
    page = min(page, pages - 1)
    shown = ranking[page * PAGE :][:PAGE]
    lines = rows(shown, reader)
    if own := next(
        (each for each in ranking if each.player.id == reader and each not in shown), None
    ):
        lines += ["…", *rows([own], reader)]
    return card(
        text(
            "### ⚓ " + _("Ranking"),
            *(lines or [_("Nobody has finished yet.")]),
            *_small_print(contest),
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
    lines = [last_roll(match, emoji), big_moment(table, match, None)]
    if rank and rank.rank:
        lines.append(own_place(rank.rank, rank.ranked, final=not parts.closes_at))
    if parts.closes_at:
        lines.append(small(_("**Ranking** has the result once the round has closed.")))
    return parts._replace(headline=cargo_in_all(table, match), lines=lines)


def ranking_button(id: int | None) -> Item:
    return button(_("Ranking"), "hands_ranking", id)


def _podium(contest: Contest) -> View:
    ranking, title = contest.hands.ranking(), "### ⚓ " + _("All hands")
    if not ranking:
        # Not first in its row, where Take my turn was.
        buttons = [button(_("How to play"), "rules"), _again(contest)]
        why = _flaw(contest) or _("Nobody played.")
        return notice(title, why, small(_early(contest)), buttons=buttons)
    return notice(
        title,
        *podium(_places(contest)),
        *_small_print(contest),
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


def _places(contest: Contest) -> list[Place]:
    ranking = contest.hands.ranking()
    players = told_apart([each.player for each in ranking])
    return [
        Place(rank, player, with_roll_offs(score, (c for c in roll_offs if c != ABSENT)))
        for (rank, _player, score, roll_offs), player in zip(ranking, players, strict=True)
    ]


def _roll_off(ranking: list[Ranked]) -> str | None:
    """How a tie at the top was decided."""
    winner = ranking[0]
    if not winner.roll_offs:
        return None
    *earlier, cargo = winner.roll_offs
    rivals = (each.roll_offs for each in ranking[1:2] if each.score == winner.score)
    beaten = [each[-1] for each in rivals if each and list(each[:-1]) == earlier]
    if beaten:
        line = _("A tie at **{score}** went to a roll-off, which ended **{result}**.")
    else:
        line = _("A tie at **{score}** went to a roll-off, which nobody else finished.")
    return "⚔️ " + line.format(score=winner.score, result=words.score(cargo, max(beaten, default=0)))


def _small_print(contest: Contest) -> list[str | None]:
    played = _played(contest) if contest.hands.ranked else None
    return [small(words.dotted(played, _early(contest))), small(_flaw(contest))]


def _early(contest: Contest) -> str | None:
    return _("Closed early") if contest.row.closed_early else None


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
