"""The pages of /stats: a member's record in a server."""

from enum import StrEnum
from typing import NamedTuple

from bot.i18n import N_, _, day_and_month, decimal, ngettext, percent
from bot.rules.turn import FACES
from bot.solver.computer import Level
from bot.solver.strategy import score_chances
from bot.tables.table import FORGOTTEN
from cogs.seasons.views import month_name
from cogs.standings.views.chart import dice_chart
from cogs.ui import words
from cogs.ui.components import (
    SUCCESS,
    Drawing,
    Item,
    attachment,
    button,
    card,
    contents,
    picture,
    row,
    small,
    text,
)
from cogs.ui.names import shortened, told_apart
from data.periods import ALL_TIME, EVERY_MATCH, among_all_hands, moment
from data.queries.results import COUNTED_PER_DAY
from data.queries.stats import Recent, VoyageSummary
from data.records import Figures, Player

CHART = "dice.png"
ENOUGH_DICE = 30
CHI_SQUARED_1_IN_100 = 15.086  # five degrees of freedom
ACCURACY = N_(
    "Accuracy is how well a player chooses between Keep and Reroll. 100% gives no win chance away."
)


class Topic(StrEnum):
    RECORD = "record"
    MATCHES = "matches"
    DICE = "dice"
    ACCURACY = "accuracy"


TOPICS = {
    Topic.RECORD: N_("Record"),
    Topic.MATCHES: N_("Matches"),
    Topic.DICE: N_("Luck"),
    Topic.ACCURACY: N_("Accuracy"),
}


class Rivalry(NamedTuple):
    rival: Player
    won: int
    lost: int


class Profile(NamedTuple):
    player: Player
    own: bool  # whether the reader is that player
    totals: dict[str, Figures]
    titles: int  # of tournaments
    seasons: list[int]  # the months whose title they hold, newest first
    recent: list[Recent]
    voyages: VoyageSummary | None
    rivalry: Rivalry | None


def stats_view(profile: Profile, topic: Topic) -> Drawing:
    """Draw a page of /stats. The picture is slow, so call this off the event loop."""
    every, rivalry, files = profile.totals[EVERY_MATCH], profile.rivalry, []
    topic = topic if every.played else Topic.RECORD  # the record may have been deleted since
    title = None if topic is Topic.RECORD else _(TOPICS[topic])
    match topic:
        case Topic.RECORD:
            page = _record(profile)
        case Topic.MATCHES:
            recent = list(enumerate(profile.recent, 1))
            page = [
                text(*(_recent(*each) for each in recent), _rounds(profile.totals[ALL_TIME])),
                text(small(_("Review one of them:"))),
                row(*(button(str(n), "review", match.match_id) for n, match in recent)),
            ]
        case Topic.DICE:
            luck = _dice_in_words(every)
            page = [picture(CHART, " ".join(luck)), *map(text, luck)]
            files = [attachment(dice_chart(every), CHART)]
        case Topic.ACCURACY:
            page = [text(*_accuracies(profile)), text(small(_(ACCURACY)))]
    # Only someone who has played has a stored name for a later page to show.
    rival = rivalry.rival if rivalry and rivalry.won + rivalry.lost else profile.player
    view = card(
        text("### 📊 " + words.dotted(words.name(profile.player), title)),
        *page,
        contents(TOPICS, topic, "stats", profile.player.id, rival.id) if every.played else _start(),
    )
    return Drawing(view, files)


def _start() -> Item | None:
    return row(button(_("Play"), "play", style=SUCCESS), button(_("How to play"), "rules"))


def _record(profile: Profile) -> list[Item | None]:
    titles = ngettext("{n} tournament title", "{n} tournament titles", profile.titles)
    played = profile.totals[EVERY_MATCH].played
    hands = profile.totals[among_all_hands(ALL_TIME)].won
    honours = words.dotted(
        titles.format(n=profile.titles) if profile.titles else None,
        ngettext("{n} all-hands win", "{n} all-hands wins", hands).format(n=hands)
        if hands
        else None,
    )
    return [
        text(
            _seasons(profile.seasons),
            honours and f"🏆 {honours}",
            _head_to_head(profile.player, profile.rivalry) if profile.rivalry else None,
            None
            if honours or played or profile.seasons or profile.voyages
            else _("No matches here yet."),
        ),
        _against_people(profile),
        _against_computer(profile),
        _voyages(profile.voyages, profile.own) if profile.voyages else None,
    ]


def _seasons(months: list[int]) -> str | None:
    named = ", ".join(map(month_name, months[:2]))
    if len(months) > 2:
        named = _("{some} and {n} more").format(some=named, n=len(months) - 2)
    return "👑 " + _("Champion of {months}").format(months=named) if months else None


def _head_to_head(player: Player, rivalry: Rivalry) -> str:
    one, other = map(words.name, told_apart([player, rivalry.rival]))
    return "⚔️ " + _("Head to head: {one} **{won}–{lost}** {other}").format(
        one=one, won=rivalry.won, lost=rivalry.lost, other=other
    )


def _against_people(profile: Profile) -> Item | None:
    totals, figures = profile.totals, profile.totals[ALL_TIME]
    everyone = totals[EVERY_MATCH].played - sum(totals[level].played for level in Level)
    if not everyone:
        return None
    uncounted = everyone - figures.played
    why = ngettext(
        "{n} more match is left out: the record takes {most} a day among the same players.",
        "{n} more matches are left out: the record takes {most} a day among the same players.",
        uncounted,
    )
    streak = _("Wins in a row: {now} now · {best} at best")
    return text(
        "**" + _("Against people") + "**",
        _("Won **{won}** · lost **{lost}**").format(won=figures.won, lost=figures.lost),
        small(streak.format(now=figures.streak, best=figures.best_streak)) if figures.won else None,
        small(why.format(n=uncounted, most=COUNTED_PER_DAY)) if uncounted else None,
    )


def _rounds(figures: Figures) -> str | None:
    line = _("Rounds against people: won {won} · lost {lost} · tied {tied}").format(
        won=figures.rounds_won, lost=figures.rounds_lost, tied=figures.rounds_tied
    )
    return small(line) if figures.played else None


def _against_computer(profile: Profile) -> Item | None:
    records = [
        f"{_(words.LEVELS[level])}\N{NO-BREAK SPACE}**{figures.won}–{figures.lost}**"
        for level in Level
        if (figures := profile.totals[level]).played
    ]
    return (
        text("**" + _("Against the computer") + "**", words.dotted(*records)) if records else None
    )


def _voyages(voyages: VoyageSummary, own: bool) -> Item | None:
    sailed = ngettext("{n} voyage", "{n} voyages", voyages.sailed).format(n=voyages.sailed)
    streak = _("{n} days in a row").format(n=voyages.streak) if voyages.streak > 1 else None
    cargo = _("Best cargo **{best}** · average {mean}")
    if voyages.today is not None:
        today = _("Today: cargo **{cargo}**").format(cargo=voyages.today)
    else:
        today = "-# " + _("Sail today's with `/daily`.") if own else ""
    return text(
        words.dotted(f"**{sailed}**", streak),
        cargo.format(best=voyages.best, mean=decimal(voyages.average)),
        today,
    )


def _accuracies(profile: Profile) -> list[str]:
    levels = {level.value: words.computer_name(level) for level in Level}
    opponents = {ALL_TIME: _("Against people"), **levels}
    lines = [
        f"{opponent} **{percent(share, 1)}**"
        for scope, opponent in opponents.items()
        if (share := profile.totals[scope].accuracy) is not None
    ]
    return lines or [_("No choice has mattered yet.")]


def _dice_in_words(figures: Figures) -> list[str]:
    dice, turns, fair = sum(figures.faces), sum(figures.scores), score_chances()
    if not turns:
        return [_("Nobody finished a turn.")]
    cargo = sum(score * count for score, count in enumerate(figures.scores)) / turns
    pips = sum(face * count for face, count in zip(FACES, figures.faces, strict=True)) / dice
    expected = dice / len(FACES)
    if dice < ENOUGH_DICE:
        verdict = _("That is too few to judge.")
    elif sum((n - expected) ** 2 / expected for n in figures.faces) > CHI_SQUARED_1_IN_100:
        verdict = _("Fair dice are this uneven for one player in a hundred.")
    else:
        verdict = _("That is well within what fair dice do.")
    return [
        _(
            "Average cargo {mean} a turn (fair dice: {fair}), "
            "with a crew in {share} of turns ({fair_share})."
        ).format(
            mean=decimal(cargo, 2),
            fair=decimal(sum(score * chance for score, chance in enumerate(fair)), 2),
            share=percent(1 - figures.scores[0] / turns),
            fair_share=percent(1 - fair[0]),
        ),
        _("{count} dice averaged {mean} (fair dice: {fair}).").format(
            count=dice, mean=decimal(pips, 2), fair=decimal(sum(FACES) / len(FACES), 2)
        )
        + f" {verdict}",
    ]


def _recent(number: int, match: Recent) -> str:
    if match.level:
        rivals = words.computer_name(Level(match.level))
    else:
        first, *more = match.rivals or [FORGOTTEN]
        rivals = words.name(shortened(first, 12)) + (f" +{len(more)}" if more else "")
    line = _("Won against {rivals}") if match.won else _("Lost against {rivals}")
    return f"`{number}.` {line.format(rivals=rivals)} · {day_and_month(moment(match.ended_at))}"
