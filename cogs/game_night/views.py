"""A game night's ping, and the line that says when the next one is."""

from bot.game_night.game_nights import Plan
from bot.i18n import _
from cogs.ui.components import PRIMARY, View, button, notice, timestamp
from data.records import ContestRow


def next_night(plan: Plan) -> str | None:
    if plan.next:
        return _("Next game night: {when}").format(when=timestamp(plan.next.starts_at, "f"))
    return _("Game night rests until someone sails.") if plan.resting else None


def role_ping(night: ContestRow, role_id: int) -> View:
    call = _("{role}, game night has begun! Take your turns by {when}.")
    style = "t" if night.minutes < 12 * 60 else "f"
    said = "🎲 " + call.format(role=f"<@&{role_id}>", when=timestamp(night.closes_at, style))
    return notice(said, buttons=[button(_("Take my turn"), "hands_turn", night.id, style=PRIMARY)])
