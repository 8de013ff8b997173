"""The daily post: yesterday's podium, today's leaders, and the way in."""

from bot.daily.bulletin import Bulletin
from bot.daily.days import date_of
from bot.i18n import _, day_and_month, ngettext
from cogs.standings.views.leaderboard import champions_line, period_name
from cogs.ui import words
from cogs.ui.components import SUCCESS, View, button, card, row, small, text, timestamp
from cogs.ui.ranking import Place, as_many_as_fit, podium
from data.queries.leaderboards import Podium


def daily_post_view(news: Bulletin) -> View:
    """It has dates and no countdown, as it stays in its channel."""
    day, sailed = news.edition.day, news.today.total
    streak = _("This server has sailed **{n}** days in a row.").format(n=news.streak)
    sailors = ngettext("{n} has sailed", "{n} have sailed", sailed).format(n=sailed)
    return card(
        text(
            "### 🧭 " + words.dotted(_("Daily voyage"), _date(day)),
            *_podium(news.today)
            or [_("Five turns of dice, one try. The most cargo wins the day.")],
            small(words.dotted(sailors if sailed else None, _until(news.ends))),
        ),
        text(
            _winners(day - 1, news.yesterday),
            f"🔥 {streak}" if news.streak > 1 else None,
            _month(news),
        ),
        row(button(_("Play today's"), "voyage", style=SUCCESS)),
    )


def _date(day: int) -> str:
    return day_and_month(date_of(day))


def _until(ends: int) -> str:
    return _("open until {when}").format(when=timestamp(ends, "f"))


def _podium(top: Podium) -> list[str]:
    return podium([Place(e.rank, e.player, str(int(e.value))) for e in top.entries], top.unlisted)


def _winners(day: int, top: Podium) -> str | None:
    winners = [entry.player for entry in top.entries if entry.rank == 1]
    if not winners:
        return None
    unlisted = top.unlisted * (len(winners) == len(top.entries))
    line = ngettext(
        "{names} won {date} with **{cargo}**.",
        "{names} shared {date} with **{cargo}**.",
        len(winners),
    )
    names = as_many_as_fit(winners, unlisted=unlisted)
    return line.format(names=names, date=_date(day), cargo=int(top.entries[0].value))


def _month(news: Bulletin) -> str | None:
    _day, month, month_ends = news.edition
    if month_ends:
        return "👑 " + _("The month's champions are named {when}.").format(
            when=timestamp(month_ends)
        )
    if not (month and news.champions):
        return None
    return f"👑 {period_name(month)}: {champions_line(news.champions)}"
