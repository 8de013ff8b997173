"""Picking a match to void, and the question that says what goes with it."""

from bot.i18n import _, full_date, ngettext
from bot.tables.rows import Unreadable, read_table
from bot.tournaments.tournament import Stage, Tournament
from cogs.admin.views.panel import MENU_SIZE
from cogs.admin.views.tidying import back, question
from cogs.seasons.views import month_name
from cogs.ui import words
from cogs.ui.components import View, card, clip, menu, option, row, small, text
from cogs.ui.names import plain_name, told_apart
from cogs.ui.ranking import as_many_as_fit
from data import periods
from data.queries.all_hands import LEAST_FOR_A_WIN
from data.queries.corrections import Stakes
from data.queries.seasons import Loss
from data.records import MatchRow, StoredMatch


def match_picker(matches: list[StoredMatch]) -> View:
    summaries = {match.row.id: _summary(match) for match in matches}
    options = (option(result, id, description=detail) for id, (result, detail) in summaries.items())
    older = _("For an older one, give `/shipadmin` the match id from its Review.")
    return card(
        text(
            _("Which match should no longer count?") if matches else _("No matches here yet."),
            small(older) if len(matches) == MENU_SIZE else None,
        ),
        menu(options, "admin_void_pick"),
        row(back()),
    )


def void_question(
    match: StoredMatch,
    stakes: Stakes,
    tournament: Tournament | None,
    done: str | None,
    *,
    champion_on_wins: bool,
) -> View:
    """With `champion_on_wins`, the match's month is over and came before there were seasons."""
    result, detail = _summary(match)
    lines = [
        *_losses(match.row, stakes, champion_on_wins),
        *(_in_season(stakes.season) if stakes.season else []),
        tournament and _in_bracket(match.row, tournament),
    ]
    return question(
        done,
        _("Void this match? That cannot be undone."),
        f"**{words.escape(clip(result, 100))}**",
        small(detail),
        *(f"- {line}" for line in lines if line),
        yes=_("Yes, void it"),
        action="admin_void_yes",
        subject=match.row.id,
    )


def _losses(match: MatchRow, stakes: Stakes, champion_on_wins: bool) -> list[str | None]:
    if match.day is not None:
        return [
            _("The voyage leaves its day's leaderboard and `/stats`, and cannot be shared."),
            _("It breaks its sailor's streak, and they get no second try."),
        ]
    if match.group_id:
        return [
            _("The entry no longer counts in its round, and its player gets no second try."),
            _fallen_win(stakes),
            _("The winner's next win of that day counts instead.") if stakes.replaced else None,
        ]
    if not stakes.recorded:
        return [_("It is in nobody's record, so only its messages change.")]
    if stakes.against_computer:
        return [_("It leaves its player's record against the computer in `/stats`.")]
    if not stakes.counted:
        return [_("It leaves `/stats`. It never counted on the leaderboards.")]
    return [
        _("It leaves the leaderboards and `/stats`."),
        _("These players' first uncounted match of that day counts instead.")
        if stakes.replaced
        else None,
        _("Its month is ranked again, which can change the champion.")
        if champion_on_wins
        else None,
    ]


def _in_season(loss: Loss) -> list[str]:
    month = month_name(loss.month)
    lines = [_("It leaves the season of {month}.").format(month=month)]
    if fallen := loss.dethroned:
        line = ngettext(
            "{names} loses that title, and it passes to nobody.",
            "{names} lose that title, and it passes to nobody.",
            len(fallen),
        )
        lines.append(line.format(names=as_many_as_fit(fallen)))
    return lines


def _fallen_win(stakes: Stakes) -> str | None:
    if stakes.holds_win:
        return _("The round's win goes with it, and passes to nobody.")
    too_few = _("That leaves fewer than {n} players, so the round's win no longer counts.")
    return too_few.format(n=LEAST_FOR_A_WIN) if stakes.recorded else None


def _in_bracket(match: MatchRow, tournament: Tournament) -> str | None:
    assert match.bout is not None
    if tournament.stage is Stage.RUNNING:
        return _("Its winner still goes through in the tournament.")
    if (slot := tournament.champion) is None:
        return None
    if tournament.with_void(match.bout).champion is None:
        line = _("{name} loses the tournament's title, and it passes to nobody.")
    else:
        line = _("{name} keeps the tournament's title.")
    return line.format(name=words.names([told_apart(tournament.entrants)[slot]]))


def _summary(stored: StoredMatch) -> tuple[str, str]:
    """The players and their scores, the winner first, and then when and how the match ended."""
    ended = periods.moment(stored.row.ended_at or 0)
    when = f"{full_date(ended)}, {ended:%H:%M} UTC"
    names = [plain_name(player) for player in told_apart(stored.players)]
    try:
        table = read_table(stored)
    except Unreadable:  # its result counts all the same, so it can still be voided
        return words.dotted(*names) or str(stored.row.id), when
    match = table.match
    assert match is not None
    ranked = sorted(range(match.seats), key=lambda s: (s != match.winner, -match.scores[s]))
    result = words.dotted(*(f"{names[seat]} {match.scores[seat]}" for seat in ranked))
    if table.mode.solo:
        return f"⛵ {result}", words.dotted(
            when, _(table.mode.title) if table.group_id else _("voyage")
        )
    kind = _(table.mode.title) if table.tournament_id else None
    how = _("won in a roll-off") if match.roll_off else None
    return f"🏆 {result}", words.dotted(
        when, kind, _("won by forfeit") if match.won_by_forfeit else how
    )
