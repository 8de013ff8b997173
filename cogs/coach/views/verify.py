"""The card that hands over a match's record, with the result of checking it."""

from bot.i18n import _
from bot.rules.dice import commitment
from bot.tables.table import Table
from cogs.ui.components import Drawing, attachment, card, download, small, text


def verify_view(table: Table, record: bytes, mismatch: str | None) -> Drawing:
    if mismatch:
        verdict = "❌ " + _("This record does not hold: {why}").format(why=mismatch)
    else:
        verdict = "✅ " + _(
            "**The dice were fair.** Every roll follows from a secret that I sealed beforehand."
        )
    filename = f"match-{table.id}.json"
    proof = (
        _("🔒 Its fingerprint: {digits}").format(digits=f"`{commitment(table.seed)}`"),
        _("The secret: {digits}").format(digits=f"`{table.seed.hex()}`"),
        _("The first message's id: {id}").format(id=f"`{table.anchor_id}`"),
        _("Anyone can check the file with `shipbot verify`."),
    )
    view = card(text("### 🔓 " + _("Verify"), verdict, *map(small, proof)), download(filename))
    return Drawing(view, [attachment(record, filename)])
