"""A refusal as a screen, with a button wherever it would be a dead end."""

from bot.i18n import _
from bot.refusals import explain
from bot.rules import Reason, Refusal
from cogs.ui.components import View, button, notice

LEFT_WITHOUT_A_GAME = (Reason.MATCH_OVER, Reason.SPECTATOR, Reason.TABLE_CLOSED, Reason.NO_REMATCH)


def refusal_view(refusal: Refusal) -> View:
    play = button(_("Play"), "play") if refusal.reason in LEFT_WITHOUT_A_GAME else None
    slow = refusal.reason in (Reason.SLOW_WITH_RIVAL, Reason.TOO_MANY_SLOW)
    return notice(explain(refusal), buttons=[button(_("My matches"), "matches") if slow else play])
