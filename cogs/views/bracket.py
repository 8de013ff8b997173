"""A tournament's one message: the sign-up, then the bracket."""

from itertools import groupby

from bot.i18n import _
from bot.play.table import Ending
from bot.play.tournament import FINAL, MAX_ENTRANTS, MIN_ENTRANTS, Bout, Stage, State, Tournament
from cogs.views import words
from cogs.views.charts.bracket import bracket_chart
from cogs.views.closed import NO_RESULT
from cogs.views.components import (
    DANGER,
    GOLD,
    GREY,
    PRIMARY,
    SUCCESS,
    Drawing,
    View,
    attachment,
    button,
    card,
    clip,
    notice,
    picture,
    row,
    size,
    small,
    text,
    timestamp,
)

CHART = "bracket.png"
ROOM = 3500  # of the 4,000 characters in a message


def bracket_view(tournament: Tournament, deadline: int | None, with_picture: bool) -> Drawing:
    """Draw a tournament's message. The picture is slow, so call this off the event loop."""
    heading = ["### 🏆 " + _("Tournament"), small(words.rules_line(tournament.rules))]
    id = tournament.row.id
    cancel = button(_("Cancel"), "cup_cancel", id, style=DANGER)
    if tournament.stage is Stage.SIGN_UP:
        count = len(tournament.entrants)
        buttons = row(
            button(_("Join"), "cup_join", id, style=SUCCESS),
            button(_("Leave"), "cup_leave", id),
            button(_("Start"), "cup_start", id, style=PRIMARY, enabled=count >= MIN_ENTRANTS),
        )
        return Drawing(card(text(*heading, *_sign_up(tournament, deadline)), buttons, row(cancel)))
    if tournament.stage is Stage.EXPIRED:
        return Drawing(notice(*heading, _("It waited too long and expired.")))
    if tournament.stage is Stage.CANCELLED:
        why = _(NO_RESULT[tournament.mishap]) if tournament.mishap else None
        return Drawing(notice(*heading, _("The tournament was cancelled."), why))

    lines = _rounds(tournament, 64)
    if size("\n".join(lines)) > ROOM:
        lines = _rounds(tournament, 14)
    view = card(
        text(*heading, _champion(tournament) if tournament.over else None),
        picture(CHART, _("The bracket. The text below lists the same matches."))
        if with_picture
        else None,
        text(*lines),
        None if tournament.over else row(cancel),
        colour=GOLD,
    )
    return Drawing(view, [attachment(bracket_chart(tournament), CHART)] if with_picture else [])


def crowning(tournament: Tournament) -> View:
    return notice(_champion(tournament), colour=GOLD if tournament.row.champion_id else GREY)


def thread_name(tournament: Tournament, bout: Bout) -> str:
    """A title with no member's name, which would outlast their being forgotten."""
    place = bout.number - (1 << bout.number.bit_length() - 1) + 1
    return f"🏆 {round_name(bout.number)}" + (f" #{place}" if bout.number != FINAL else "")


def round_name(bout: int) -> str:
    players = 1 << bout.bit_length()
    named = {2: _("Final"), 4: _("Semi-finals"), 8: _("Quarter-finals")}
    return named.get(players) or _("Round of {n}").format(n=players)


def _sign_up(tournament: Tournament, deadline: int | None) -> list[str | None]:
    count = _("Signed up: {count} (it takes {least} to {most})").format(
        least=MIN_ENTRANTS, most=MAX_ENTRANTS, count=len(tournament.entrants)
    )
    closes = _("Closes {when}").format(when=timestamp(deadline)) if deadline else None
    return [count, words.names(tournament.entrants), small(closes)]


def _champion(tournament: Tournament) -> str:
    final = tournament.bracket()[FINAL]
    slot = final.winner
    absent = final.sides == (None, None) or _both_absent(tournament, final)
    if slot is None and not absent:
        return _("A title takes a win that was played and stands, so there is no champion.")
    if slot is None:
        return _("Nobody came to the final, so the tournament has no champion.")
    name = words.name(tournament.entrants[slot])
    return "👑 " + _("**{name}** wins the tournament!").format(name=name)


def _both_absent(tournament: Tournament, bout: Bout) -> bool:
    return any(m.bout == bout.number and m.ending == Ending.ABSENT for m in tournament.matches)


def _rounds(tournament: Tournament, longest_name: int) -> list[str]:
    lines = []
    known = (bout for bout in tournament.bracket().values() if bout.sides != (None, None))
    for name, bouts in groupby(known, lambda bout: round_name(bout.number)):
        lines += [f"**{name}**", *(_bout(tournament, bout, longest_name) for bout in bouts)]
    return lines


def _bout(tournament: Tournament, bout: Bout, longest_name: int) -> str:
    def side(slot: int | None) -> str:
        if slot is None:
            return _("bye") if bout.decided else "?"
        name = words.escape(clip(words.plain_name(tournament.entrants[slot]), longest_name))
        return f"{slot + 1} " + (f"**{name}** ✓" if slot == bout.winner else name)

    note = None
    if bout.state is State.LIVE:
        note = f"<#{bout.channel_id}>"
    elif _both_absent(tournament, bout):
        note = _("both absent")
    return " – ".join(map(side, bout.sides)) + (f"\n-# {note}" if note else "")
