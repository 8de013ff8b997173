"""The daily post: today's lead, yesterday's crew, the season, and the way in."""

from bot.daily.bulletin import Bulletin
from bot.daily.days import date_of
from bot.game_night.game_nights import Plan
from bot.i18n import _, day_and_month, ngettext
from cogs.game_night.views import next_night
from cogs.seasons.views import leader_line, podium_of, season_button
from cogs.ui import words
from cogs.ui.components import SUCCESS, View, button, card, row, small, text
from cogs.ui.names import plain_name, shortened, told_apart, width
from cogs.ui.ranking import as_many_as_fit
from data.periods import first_of_month
from data.queries.leaderboards import Podium

CREW_WIDTH, NAME_WIDTH = 58, 10  # of two small lines, and of one name in them


def daily_post_view(news: Bulletin, plan: Plan) -> View:
    """It has dates and no countdown, as it stays in its channel."""
    sailed = news.today.total
    sailors = ngettext("{n} has sailed", "{n} have sailed", sailed).format(n=sailed)
    invitation = _("Five turns of dice, one try. The most cargo wins the day.")
    return card(
        text(
            "### 🧭 " + words.dotted(_("Daily voyage"), _date(news.day)),
            *podium_of(news.today)[:1],
            None if sailed or news.yesterday.total else invitation,
            small(sailors if sailed else None),
        ),
        text(_winners(news), small(_crew(news.yesterday)), _moment(news)),
        text(news.season and leader_line(news.season), small(next_night(plan))),
        row(
            button(_("Play today's"), "voyage", style=SUCCESS),
            season_button(first_of_month(news.day)),
        ),
    )


def _date(day: int) -> str:
    return day_and_month(date_of(day))


def _winners(news: Bulletin) -> str | None:
    top = news.yesterday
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
    return line.format(names=names, date=_date(news.day - 1), cargo=int(top.entries[0].value))


def _crew(top: Podium) -> str | None:
    """As many as fit of those who did not win."""
    players = told_apart([entry.player for entry in top.entries])
    crew, room = [], float(CREW_WIDTH)
    for entry, player in zip(top.entries, players, strict=True):
        short = shortened(player, NAME_WIDTH)
        if entry.rank != 1 and (room := room - width(f"{plain_name(short)} 00 · ")) >= 0:
            crew.append(f"{words.name(short)}\N{NO-BREAK SPACE}{int(entry.value)}")
    rest = top.total - len(crew) - sum(entry.rank == 1 for entry in top.entries)
    return words.dotted(*crew, _("and {n} more").format(n=rest) if rest and crew else None)


def _moment(news: Bulletin) -> str | None:
    """The rarest that applies, if any does."""
    days, sailors = news.milestone
    if news.record and days < 100:
        return "⭐ " + _("That is this server's record!")
    if sailors:
        line = ngettext(
            "{names} has sailed {n} days in a row.",
            "{names} have sailed {n} days in a row.",
            len(sailors),
        )
        return "🔥 " + line.format(names=as_many_as_fit(sailors), n=days)
    streak = _("This server has sailed **{n}** days in a row.").format(n=news.streak)
    return small(f"🔥 {streak}") if news.streak > 1 else None
