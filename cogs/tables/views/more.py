"""The private panel behind a board's More button, and its pages."""

from bot.i18n import _
from bot.rules.dice import commitment
from bot.tables.table import Table
from cogs.ui import words
from cogs.ui.components import DANGER, View, button, card, notice, row, small, text


def more_view(table: Table, user_id: int, *, quick: bool) -> View:
    id, match = table.id, table.match
    playing = table.has_in_play(user_id) and not table.ending
    in_public = playing and not table.mode.private
    hosting = in_public and not match and table.mode.host_starts and table.seat_of(user_id) == 0
    computer = words.computer_name(table.level) if table.level else None
    switch = _("Quick roll: on") if quick else _("Quick roll: off")
    explained = _("**Quick roll** rolls on until you have a choice or your turn ends.")
    check = button(_("Verify"), "verify", id) if match and table.ending else None
    return card(
        text(
            words.introduction(),
            small(words.dotted(words.rules_line(table.rules), computer)) if match else None,
            small(explained) if playing else None,
        ),
        row(button(_("How to play"), "rules"), check or button(_("Fair dice"), "fair", id)),
        row(
            button(_("Settings"), "settings", id) if hosting else None,
            button(switch, "quick_switch", id, int(not quick)) if playing else None,
        ),
        row(button(_("Every turn so far"), "turns", id, 0) if match else None),
        row(
            button(_("Bring the board down"), "down", id) if in_public else None,
            button(_("Forfeit"), "give_up", id, style=DANGER) if in_public and match else None,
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
        _(
            "Afterwards, **Verify** under **More** reveals the secret, so anyone can check "
            "that I changed nothing."
        ),
        buttons=[button(_("Back"), "more_page", table.id)],
    )


def forfeit_question(table: Table) -> View:
    # The safe answer comes first, where a second tap would land.
    answers = [
        button(_("Play on"), "stay", table.id),
        button(_("Yes, forfeit"), "concede", table.id, style=DANGER),
    ]
    return notice(_("Forfeit this match? You cannot take it back."), buttons=answers)
