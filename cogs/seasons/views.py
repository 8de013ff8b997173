"""A season in words: its crowning, its leader, and what a voyage did to it."""

from bot.daily.days import date_of
from bot.daily.voyage_notes import SeasonGain
from bot.i18n import _, month_and_year, ngettext
from cogs.ui import words
from cogs.ui.components import GOLD, SUCCESS, Item, View, button, notice, small
from cogs.ui.ranking import Place, as_many_as_fit, podium
from data.queries.leaderboards import Podium
from data.queries.seasons import Title


def crowning_view(month: int, title: Title | None, top: Podium) -> View:
    """With no title, it has fallen since."""
    buttons = [button(_("Play today's"), "voyage", style=SUCCESS), season_button(month)]
    if title is None:
        fallen = _("The title of {month} no longer stands, and passes to nobody.")
        return notice("👑 " + fallen.format(month=month_name(month)), buttons=buttons)
    crowned = ngettext(
        "{names} is the champion, with **{score}**!",
        "{names} share the title, with **{score}**!",
        len(title.champions),
    )
    # Someone who was hidden at the crowning may be back, and above the champions.
    leads = top.entries and top.entries[0].player in title.champions
    took_part = ngettext("{n} took part", "{n} took part", top.total).format(n=top.total)
    return notice(
        "### 👑 " + words.dotted(_("Season"), month_name(month)),
        crowned.format(names=as_many_as_fit(title.champions, 60), score=title.score),
        *(podium_of(top) if leads else []),
        small(words.dotted(took_part, _("A new season has begun."))),
        buttons=buttons,
        colour=GOLD,
    )


def podium_of(top: Podium) -> list[str]:
    return podium([Place(e.rank, e.player, str(int(e.value))) for e in top.entries], top.unlisted)


def leader_line(top: Podium) -> str | None:
    leaders = [entry.player for entry in top.entries if entry.rank == 1]
    if not leaders:
        return None
    best = int(top.entries[0].value)
    names = as_many_as_fit(leaders, unlisted=top.unlisted * (len(leaders) == len(top.entries)))
    if len(leaders) == 1 < len(top.entries):
        gap = best - int(top.entries[1].value)
        return "👑 " + _("{names} leads the season by {gap}.").format(names=names, gap=gap)
    line = ngettext(
        "{names} leads the season with {score}.",
        "{names} lead the season with {score}.",
        len(leaders),
    )
    return "👑 " + line.format(names=names, score=best)


def gain_line(season: SeasonGain) -> str:
    said = _("Season: +{gain}, now **{score}**") if season.gain else _("Season: still **{score}**")
    place = season.rank and _("place {rank}").format(rank=season.rank)
    return "👑 " + words.dotted(said.format(gain=season.gain, score=season.score), place or None)


def season_button(month: int | None = None) -> Item:
    """It opens a month's standings, or those of the running season."""
    return button(_("Season"), "season", month or 0)


def month_name(month: int) -> str:
    return month_and_year(date_of(month))
