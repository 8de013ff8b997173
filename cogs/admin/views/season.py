"""The page on the season. `obstacle` is what keeps the champion's role from being given."""

from discord import ComponentType

from bot.i18n import N_, _
from bot.refusals import explain
from bot.rules import Reason, Refusal
from cogs.admin.views.panel import page
from cogs.ui.components import View, link, picker, row, small, text
from data.records import Server

TITLE = N_("Season")


def summary(server: Server, obstacle: Refusal | None) -> list[str | None]:
    if obstacle:
        return ["⚠️ " + _("The champion's role needs a look.")]
    return [_chosen(server.champion_role)]


def season_page(
    server: Server, obstacle: Refusal | None, grant_url: str | None, note: str | None
) -> View:
    """`grant_url` is where an admin gives the bot Manage Roles, if it lacks that."""
    gone = obstacle and obstacle.reason is Reason.ROLE_GONE
    role_id = None if gone else server.champion_role
    return page(
        TITLE,
        note or (f"⚠️ {explain(obstacle)}" if obstacle else None),
        text(
            _("A role can pass from each month's champion to the next."),
            small(_("It must grant nothing beyond what everyone has.")),
            _chosen(role_id),
        ),
        picker(
            ComponentType.role_select,
            "admin_champion",
            placeholder=_("No role. Pick one"),
            default_values=[{"id": str(role_id), "type": "role"}] if role_id else [],
            min_values=0,
        ),
        row(link(_("Grant Manage Roles"), grant_url) if grant_url else None),
    )


def _chosen(role_id: int | None) -> str | None:
    return _("Champion's role: {role}").format(role=f"<@&{role_id}>") if role_id else None
