"""A table's board, whatever its stage: before, during or after the match."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from bot.i18n import _
from bot.refusals import explain
from bot.rules import Reason, Refusal, Roll
from bot.rules.dice import commitment
from bot.tables.result_notes import ResultNotes
from bot.tables.table import Ending, Table
from cogs.tables.views.closed import closed
from cogs.tables.views.lobby import lobby
from cogs.tables.views.match import in_play
from cogs.tables.views.result import result
from cogs.tables.views.solo import Solo
from cogs.ui.components import GOLD, GREY, View, card, small, text
from cogs.ui.dice import Emoji
from data.records import COMPUTER

SEAL_DIGITS = 24


class Circumstances(NamedTuple):
    """What a board shows that its table does not hold."""

    hints: bool  # whether the server allows them
    deadline: int | None
    obstacle: Refusal | None
    began_at_once: bool  # so nobody has had time to read the first message
    notes: ResultNotes | None
    tally: Mapping[int, int]  # the evening's wins
    solo: Solo
    quick: Container[int] = ()  # the members who use Quick roll
    muted: bool = False  # the bot may not post in the channel


def board_view(table: Table, emoji: Emoji, now: Circumstances) -> View:
    match = table.match
    if table.ending:
        body = result(table, match, emoji, now.notes, now.solo) if match else closed(table)
        return card(*body, colour=GOLD if table.ending is Ending.WON else GREY)
    if match:
        hints = table.mode.allows_hints(now.hints)
        body = in_play(table, emoji, now.deadline, hints, now.quick, now.solo)
    else:
        body = lobby(table, now.deadline, now.tally)
    warning, seal = _warning(now.obstacle) if now.obstacle else None, None
    if table.terms.slow and (table.guest or now.obstacle or now.muted):
        warning = "🔕 " + _("No pings here. Check `/matches`.")
    if not match or ((now.began_at_once or table.mode.assigned) and not _anyone_rolled(table)):
        digits = commitment(table.seed)[:SEAL_DIGITS]
        seal = "🔒 " + _("Fair dice, sealed in advance: {digits}").format(digits=digits)
    return card(*body, text(small(warning), small(seal)))


def _anyone_rolled(table: Table) -> bool:
    """Whether a person has, as the computer may lead off before its opponent sees anything."""
    return any(isinstance(e, Roll) and table.players[e.seat].id != COMPUTER for e in table.events)


def _warning(obstacle: Refusal) -> str:
    if obstacle.reason is not Reason.MISSING_PERMISSION:
        return "⚠️ " + explain(obstacle)
    lacking = _("I lack {permissions} here. An admin can grant that.")
    return "⚠️ " + lacking.format(**obstacle.details)
