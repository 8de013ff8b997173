"""The card that hands over a match's record, with the result of checking it."""

from bot.i18n import _
from bot.play.table import Table
from cogs.views.components import Drawing, attachment, card, download, small, text


def verify_view(table: Table, record: bytes, mismatch: str | None) -> Drawing:
    if mismatch:
        verdict = "❌ " + _("This record does not hold: {why}").format(why=mismatch)
    else:
        verdict = "✅ " + _(
            "The seed matches the commitment, and every die and move follows from it."
        )
    filename = f"match-{table.id}.json"
    anchor = _("The dice also depend on the id of the match's first message: {id}")
    how = _(
        "Do not take my word for it: check the file with `shipbot verify`, or your own checker."
    )
    lines = "### 🔓 " + _("Verify"), verdict, anchor.format(id=f"`{table.anchor_id}`"), small(how)
    return Drawing(card(text(*lines), download(filename)), [attachment(record, filename)])
