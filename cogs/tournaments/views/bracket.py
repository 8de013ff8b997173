"""A tournament's one message: the sign-up, then the bracket."""

from itertools import groupby

from bot.i18n import _, ngettext
from bot.tables.table import Ending, Table
from bot.tournaments.tournament import (
    FINAL,
    MAX_ENTRANTS,
    MIN_ENTRANTS,
    Bout,
    Stage,
    State,
    Tournament,
)
from cogs.tables.views.closed import NO_RESULT
from cogs.tournaments.views.chart import TREE, bracket_chart, numbered
from cogs.ui import words
from cogs.ui.canvas import stand_in
from cogs.ui.components import (
    GOLD,
    PRIMARY,
    SUCCESS,
    Drawing,
    Item,
    View,
    attachment,
    button,
    card,
    clip,
    jump_url,
    link,
    notice,
    picture,
    row,
    size,
    small,
    text,
    timestamp,
)
from cogs.ui.names import plain_name

CHART = "bracket.png"
ROOM = 3500  # of the 4,000 characters in a message


def bracket_view(tournament: Tournament, deadline: int | None, with_picture: bool) -> Drawing:
    """Draw a tournament's message. The picture is slow, so call this off the event loop."""
    heading = "### 🏆 " + _("Tournament")
    rules = _("Each match: {rules}").format(rules=words.rules_line(tournament.rules))
    id = tournament.row.id
    cancel = button(_("Cancel"), "cup_cancel", id)
    if tournament.stage is Stage.SIGN_UP:
        enough = len(tournament.entrants) >= MIN_ENTRANTS
        seats = (
            button(_("Join"), "cup_join", id, style=SUCCESS),
            button(_("Leave"), "cup_leave", id),
        )
        if at := tournament.planned_for:
            heading = "### 🏆 " + _("Tournament {when}").format(when=timestamp(at))
            note = _("I will ping the players shortly before.")
            lines = [heading, timestamp(at, "F"), *_sign_up(tournament), small(rules), small(note)]
            early = button(_("Start early"), "cup_start", id, enabled=enough)
            return Drawing(card(text(*lines), row(*seats), row(early, cancel)))
        closes = _("Closes {when}").format(when=timestamp(deadline)) if deadline else None
        lines = [heading, *_sign_up(tournament), _room(tournament), small(rules), small(closes)]
        start = button(_("Start"), "cup_start", id, style=PRIMARY, enabled=enough)
        return Drawing(card(text(*lines), row(*seats, start), row(cancel)))
    if why := why_not_held(tournament):
        return Drawing(notice(heading, why, buttons=next_steps(tournament)))
    by_number = numbered(tournament) if with_picture else set()
    rounds = _rounds(tournament, by_number, 64)
    if size(rounds) > ROOM:
        rounds = _rounds(tournament, by_number, 14)
    view = card(
        text(heading, champion(tournament) if tournament.over else small(rules)),
        picture(CHART, _("The bracket. The text below lists the same matches."))
        if with_picture
        else None,
        text(rounds),
        row(*next_steps(tournament)) if tournament.over else row(cancel),
        colour=GOLD,
    )
    return Drawing(view, [attachment(bracket_chart(tournament), CHART)] if with_picture else [])


def start_early(tournament: Tournament) -> View:
    asked = _("It is due to start {when}. Start now? Anyone who is away will lose their match.")
    yes = button(_("Yes, start now"), "cup_start_yes", tournament.row.id, style=PRIMARY)
    when = timestamp(tournament.row.starts_at or 0)
    return notice(asked.format(when=when), buttons=[button(_("Wait"), "cup_wait"), yes])


def match_waiting(table: Table) -> View:
    """Point a player to their match, with a way to play here all the same."""
    said = _("Your tournament match is waiting in {channel}.")
    url = jump_url(table.guild_id, table.channel_id, table.message_id)
    return notice(
        "🏆 " + said.format(channel=f"<#{table.channel_id}>"),
        buttons=[link(_("Go to the match"), url), button(_("Play here"), "play_here")],
    )


def thread_name(tournament: Tournament, bout: Bout) -> str:
    """A title with no member's name, which would outlast their being forgotten."""
    place = bout.number - (1 << bout.number.bit_length() - 1) + 1
    return f"🏆 {round_name(bout.number)}" + (f" #{place}" if bout.number != FINAL else "")


def round_name(bout: int) -> str:
    players = 1 << bout.bit_length()
    named = {2: _("Final"), 4: _("Semi-finals"), 8: _("Quarter-finals")}
    return named.get(players) or _("Round of {n}").format(n=players)


def next_steps(tournament: Tournament) -> list[Item]:
    rules = tournament.rules
    terms = rules.format.value, rules.length, int(rules.house_rule)
    return [button(_("New tournament"), "cup_new", *terms), button(_("Play"), "play")]


def why_not_held(tournament: Tournament) -> str | None:
    if tournament.stage is Stage.CANCELLED:
        mishap = f"\n{_(NO_RESULT[tournament.mishap])}" if tournament.mishap else ""
        return _("The tournament was cancelled.") + mishap
    if tournament.stage is Stage.MISSED:
        return _(
            "I was offline or could not post here when the tournament was due to start, "
            "so it is off. Nobody lost."
        )
    if tournament.stage is not Stage.EXPIRED:
        return None
    if not tournament.row.starts_at:
        return _("Nobody started it in time, so it expired.")
    why = _("The tournament did not start, because fewer than {n} players had signed up.")
    return why.format(n=MIN_ENTRANTS)


def shortfall(tournament: Tournament) -> str | None:
    if (n := MIN_ENTRANTS - len(tournament.entrants)) <= 0:
        return None
    line = ngettext("It takes {n} more player to start.", "It takes {n} more players to start.", n)
    return line.format(n=n)


def _room(tournament: Tournament) -> str | None:
    if shortfall(tournament):
        return None
    if free := MAX_ENTRANTS - len(tournament.entrants):
        return _("Ready to start, with room for {n} more.").format(n=free)
    return _("It is full, and ready to start.")


def _sign_up(tournament: Tournament) -> list[str | None]:
    count = len(tournament.entrants)
    signed_up = _("Signed up ({count}): {names}").format(
        count=count, names=words.names(tournament.entrants)
    )
    return [
        _("A knockout at Ship, Captain, Crew: win your dice duel to reach the next round."),
        signed_up if count else None,
        shortfall(tournament),
    ]


def champion(tournament: Tournament) -> str:
    final = tournament.bracket()[FINAL]
    slot = final.winner
    absent = final.sides == (None, None) or _both_absent(tournament, final)
    if slot is None and not absent:
        return _("There is no champion: a title needs a win that was played and not voided.")
    if slot is None:
        return _("Nobody came to the final, so the tournament has no champion.")
    name = words.name(tournament.entrants[slot])
    return "👑 " + _("**{name}** wins the tournament!").format(name=name)


def _both_absent(tournament: Tournament, bout: Bout) -> bool:
    return any(m.bout == bout.number and m.ending == Ending.ABSENT for m in tournament.matches)


def _rounds(tournament: Tournament, by_number: set[int], longest_name: int) -> str:
    """The latest round first. What is over is in small print."""
    names = [
        words.escape(clip(plain_name(entrant), longest_name))
        + (f" ({stand_in(slot)})" if slot in by_number else "")
        for slot, entrant in enumerate(tournament.entrants)
    ]
    bouts = sorted(tournament.bracket().values())
    rounds = groupby(bouts, lambda bout: round_name(bout.number))
    return "\n".join(
        line for title, each in rounds for line in _round(tournament, title, list(each), names)
    )


def _round(tournament: Tournament, title: str, bouts: list[Bout], names: list[str]) -> list[str]:
    playing, over, through, out = [], [], [], []
    for bout in bouts:
        slots = [slot for slot in bout.sides if slot is not None]
        if bout.state is State.WAITING:
            continue
        if not bout.decided:
            playing.append(_pairing(bout, *(names[slot] for slot in slots)))
        elif len(slots) == 2:
            over.append(_result(tournament, bout, names))
            out += [names[slot] for slot in slots if slot != bout.winner]
        else:
            through += [names[slot] for slot in slots]
    if out and 2 * len(bouts) > TREE and all(bout.decided for bout in bouts):
        over = [_("Knocked out: {names}").format(names=", ".join(out))]
        over += [_result(tournament, bout, names) for bout in bouts if bout.void]
    elif through:
        over.append(_("No opponent: {names}").format(names=", ".join(through)))
    if playing:
        return [f"**{title}**", *playing, *(f"-# {line}" for line in over)]
    return [f"-# {line}" for line in (f"**{title}**", *over)] if over else []


def _pairing(bout: Bout, one: str, other: str) -> str:
    where = f"<#{bout.channel_id}>" if bout.state is State.LIVE else _("up next")
    return words.dotted(_("{one} vs {other}").format(one=one, other=other), where)


def _result(tournament: Tournament, bout: Bout, names: list[str]) -> str:
    slots = sorted((s for s in bout.sides if s is not None), key=lambda slot: slot != bout.winner)
    if _both_absent(tournament, bout):
        line = _("{one} and {other} were both absent")
    elif bout.void:
        line = _("{one} vs {other} was voided")
    elif bout.winner is None:
        line = _("{one} vs {other} had no winner")
    elif bout.state is State.WALKOVER:
        line = _("{one} went through, as {other} had left")
    else:
        line = _("{one} beat {other}")
    return line.format(one=names[slots[0]], other=names[slots[1]])
