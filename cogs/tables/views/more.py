"""The private panel behind a board's More button, and its pages."""

from bot.i18n import _
from bot.rules.dice import commitment
from bot.tables.table import Table
from cogs.ui import words
from cogs.ui.components import DANGER, View, button, card, notice, row, small, text


def more_view(table: Table, user_id: int) -> View:
    id, playing = table.id, table.has_in_play(user_id) and not table.ending
    in_public = playing and not table.mode.private
    computer = words.computer_name(table.level) if table.level else None
    return card(
        text(
            words.introduction(),
            small(words.dotted(words.rules_line(table.rules), computer)) if table.match else None,
            small(_("**Quick roll** rolls on until you have a choice or your turn ends.")),
        ),
        row(button(_("How to play"), "rules"), button(_("Fair dice"), "fair", id)),
        row(button(_("Every turn so far"), "turns", id, 0) if table.match else None),
        row(button(_("Bring the board down"), "down", id) if in_public else None),
        row(
            button(_("Forfeit"), "give_up", id, style=DANGER) if in_public and table.match else None
        ),
    )


def fair_dice_view(table: Table) -> View:
    anchor = _("The dice also depend on the id of the match's first message: {id}")
    return notice(
        "### 🔒 " + _("Fair dice"),
        _(
            "Every roll follows from a secret that I chose before the match. This is its "
            "fingerprint, and the first message showed how it begins:"
        ),
        f"`{commitment(table.seed)}`",
        anchor.format(id=f"`{table.anchor_id}`"),
        _("Afterwards, **Verify** reveals the secret, so anyone can check that I changed nothing."),
        buttons=[button(_("Back"), "more_page", table.id)],
    )


def forfeit_question(table: Table) -> View:
    # The safe answer comes first, where a second tap would land.
    answers = [
        button(_("Play on"), "stay", table.id),
        button(_("Yes, forfeit"), "concede", table.id, style=DANGER),
    ]
    return notice(_("Forfeit this match? You cannot take it back."), buttons=answers)
