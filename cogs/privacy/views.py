"""The screens of /privacy."""

from io import BufferedIOBase

import discord

from bot.i18n import _
from cogs.ui.components import (
    DANGER,
    GREY,
    RED,
    Drawing,
    View,
    button,
    card,
    download,
    link,
    notice,
    row,
    small,
    text,
)
from data.queries.servers import KEEP_DAYS


def privacy_view(refusing: bool, policy_url: str | None) -> View:
    stored = _(
        "When you play, I store your Discord id, your name in that server, and your matches "
        "with their dice and times."
    )
    limits = _(
        "I read no messages and send no DMs. "
        "A server's data is deleted {days} days after I am removed from it."
    )
    toggle = _("Allow challenges") if refusing else _("Refuse challenges")
    return card(
        text(
            "### 🔐 " + _("Your data"),
            stored,
            small(limits.format(days=KEEP_DAYS)),
            _("Nobody can challenge you at the moment.") if refusing else None,
        ),
        row(
            button(_("Download my data"), "download"),
            button(toggle, "refuse", int(not refusing)),
            link(_("Privacy policy"), policy_url) if policy_url else None,
        ),
        # In a row of its own, so that a second tap lands on the question's Back.
        row(button(_("Forget me"), "forget", style=DANGER)),
        colour=GREY,
    )


def download_view(file: BufferedIOBase, filename: str, number: int, count: int) -> Drawing:
    words = text(
        _("Here is everything stored about you.") if number == 1 else None,
        _("File {number} of {count}").format(number=number, count=count) if count > 1 else None,
    )
    return Drawing(card(words, download(filename)), [discord.File(file, filename)])


def forget_question(barred: bool) -> View:
    asked = _(
        "Forget you in every server? Your id, name, records, titles, streaks and settings are "
        "deleted for good. You forfeit any match that you are playing, and leave any tournament "
        "or round for all hands. Your opponents keep their results."
    )
    kept = _("A bar from play stays, with your id, until an admin lifts it.")
    answers = [
        button(_("Back"), "privacy"),
        button(_("Yes, forget me"), "forget_yes", style=DANGER),
    ]
    return notice(asked, kept if barred else None, buttons=answers, colour=RED)
