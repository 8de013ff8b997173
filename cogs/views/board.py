"""A table's board, whatever its stage: before, during or after the match."""

from bot.i18n import _
from bot.play.standing import Standing
from bot.play.table import Ending, Table
from bot.refusals import explain
from bot.rules import Reason, Refusal
from bot.rules.dice import commitment
from cogs.views import words
from cogs.views.components import (
    GOLD,
    GREY,
    SEA,
    View,
    card,
    jump_url,
    notice,
    small,
    text,
    timestamp,
)
from cogs.views.dice import Emoji
from cogs.views.lobby import board_link, lobby
from cogs.views.match import in_play
from cogs.views.result import ended
from data.records import Player, Server


def board_view(
    table: Table,
    server: Server,
    emoji: Emoji,
    deadline: int | None,
    obstacle: Refusal | None,
    standing: Standing | None,
) -> View:
    digest = commitment(table.seed)
    sealed = "🔒 " + _("Dice commitment {digest}").format(digest=digest)
    if table.ending:
        revealed = "🔓 " + _("Dice seed {seed}").format(seed=table.seed.hex())
        footer = text(small(sealed), small(revealed)) if table.match else None
        colour = GOLD if table.ending is Ending.WON else GREY
        return card(*ended(table, emoji, standing), footer, colour=colour)
    warning = _warning(obstacle) if obstacle else None
    if table.match and table.match.rounds:  # it has been seen whole, and one line will do
        sealed = f"🔒 {digest[:24]}…"
    if table.match:
        body = in_play(table, emoji, deadline, table.mode.allows_hints(server.hints))
    else:
        body = lobby(table, deadline)
    return card(*body, text(small(warning), small(sealed)), colour=SEA)


def _warning(obstacle: Refusal) -> str:
    if obstacle.reason is not Reason.MISSING_PERMISSION:
        return "⚠️ " + explain(obstacle)
    lacking = _("I lack {permissions} here. An admin can grant that.")
    return "⚠️ " + lacking.format(**obstacle.details)


def reminder_view(table: Table, mover: Player, deadline: int) -> View:
    call = _("{player}, it is your turn. Time runs out {when}.")
    url = jump_url(table.guild_id, table.channel_id, table.message_id)
    return notice(
        "⏰ " + call.format(player=words.mention(mover), when=timestamp(deadline)),
        buttons=[] if table.guest else [board_link(url)],
    )
