"""The daily post: yesterday's podium, today's leaders, and the way in."""

from bot.daily.bulletin import Bulletin
from bot.daily.days import date_of
from bot.i18n import _, day_and_month, ngettext
from cogs.standings.views.leaderboard import champions_line, period_name
from cogs.ui import words
from cogs.ui.components import SUCCESS, View, button, card, row, small, text, timestamp
from cogs.ui.podium import podium
from data.queries.leaderboards import Entry
from data.records import Player


def daily_post_view(news: Bulletin) -> View:
    date = day_and_month(date_of(news.edition.day))
    streak = _("This server has sailed **{n}** days in a row.").format(n=news.streak)
    sailors = ngettext("{n} has sailed", "{n} have sailed", news.sailors).format(n=news.sailors)
    ends = _("Closes {when}").format(when=timestamp(news.ends))
    return card(
        text(
            "### 🧭 " + words.dotted(_("Daily voyage"), date),
            _month(news),
            *_ranking(_("Yesterday"), news.yesterday),
            f"🔥 {streak}" if news.streak > 1 else None,
        ),
        text(
            *_ranking(words.dotted(_("Today"), sailors), news.today)
            or [_("Five turns of dice, one try. The most cargo wins the day.")],
            small(ends),
        ),
        row(button(_("Play today's"), "voyage", style=SUCCESS)),
    )


def _ranking(title: str, entries: list[Entry]) -> list[str | None]:
    top = ((e.rank or 0, Player(e.user_id, e.name), int(e.value)) for e in entries)
    return [small(title), *podium(top)] if entries else []


def _month(news: Bulletin) -> str | None:
    _day, month, month_ends = news.edition
    if month_ends:
        return "👑 " + _("The month's champions are named {when}.").format(
            when=timestamp(month_ends)
        )
    if not (month and news.champions):
        return None
    return f"👑 {period_name(month)}: {champions_line(news.champions)}"
