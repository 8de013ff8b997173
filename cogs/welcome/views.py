"""The welcome: the game in two lines, and the ways in."""

from bot.i18n import _
from cogs.ui import dice, words
from cogs.ui.components import PRIMARY, SUCCESS, View, button, card, row, small, text

EXAMPLE = (6, 5, 4, 5, 3)


def welcome_view(emoji: dice.Emoji) -> View:
    return card(
        text("### ⚓ Ship, Captain, Crew", words.introduction(), dice.roll_line(emoji, EXAMPLE)),
        row(
            button(_("Play"), "play", style=SUCCESS),
            button(_("Today's voyage"), "voyage", style=PRIMARY),
        ),
        text(small(_("Admins: a daily post, a game night and a monthly champion take a minute."))),
        row(button(_("Set up"), "setup")),
    )
