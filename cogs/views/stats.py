"""A member's record in a server."""

from typing import NamedTuple

from bot.i18n import _, decimal, ngettext, percent
from bot.play.table import FORGOTTEN
from bot.rules.turn import FACES
from bot.solver.computer import Level
from bot.solver.strategy import score_chances
from cogs.views import words
from cogs.views.charts.dice import dice_chart
from cogs.views.components import (
    Drawing,
    Item,
    attachment,
    beside,
    button,
    card,
    picture,
    separator,
    small,
    text,
    timestamp,
)
from cogs.views.leaderboard import ACCURACY
from data.periods import ALL_TIME, EVERY_MATCH
from data.records import Figures, Player
from data.stats import Recent

CHART = "dice.png"
ENOUGH_DICE = 30
CHI_SQUARED_1_IN_100 = 15.086  # five degrees of freedom


class Profile(NamedTuple):
    player: Player
    totals: dict[str, Figures]
    titles: int
    recent: list[Recent]
    rivalry: tuple[Player, int, int] | None  # the rival, wins, losses


def stats_view(profile: Profile) -> Drawing:
    """Draw /stats. The picture is slow, so call this off the event loop."""
    name, every = words.name(profile.player), profile.totals[EVERY_MATCH]
    titles = ngettext("{n} tournament title", "{n} tournament titles", profile.titles)
    heading = [
        f"### 📊 {name}",
        "🏆 " + titles.format(n=profile.titles) if profile.titles else None,
    ]
    if profile.rivalry:
        rival, won, lost = profile.rivalry
        heading.append("⚔️ " + head_to_head(name, won, lost, words.name(rival)))
    if not every.played:
        return Drawing(card(text(*heading, _("No matches here yet. Type `/ship` to play."))))
    luck = _dice_in_words(every)
    view = card(
        text(*heading, *_against_people(profile.totals[ALL_TIME]), *_against_computer(profile)),
        text(small(_(ACCURACY))),
        separator(),
        picture(CHART, " ".join(luck)),
        text(*luck),
        separator(),
        *map(_recent, profile.recent),
    )
    return Drawing(view, [attachment(dice_chart(every), CHART)])


def _against_people(figures: Figures) -> list[str]:
    return [
        "**" + _("Against people") + "**",
        _("Won **{won}** · lost **{lost}**").format(won=figures.won, lost=figures.lost),
        _("Rounds: won {won} · lost {lost} · tied {tied}").format(
            won=figures.rounds_won, lost=figures.rounds_lost, tied=figures.rounds_tied
        ),
        _("Streak {now} · best {best}").format(now=figures.streak, best=figures.best_streak),
        _accuracy(figures) or _("Accuracy: no decision mattered"),
    ]


def _against_computer(profile: Profile) -> list[str]:
    lines = ["**" + _("Against the computer") + "**"]
    for level in Level:
        figures = profile.totals[level]
        record = f"{_(words.LEVELS[level])} **{figures.won}–{figures.lost}**"
        lines.append(words.dotted(record, _accuracy(figures)))
    return lines


def _accuracy(figures: Figures) -> str | None:
    share = figures.accuracy
    return None if share is None else _("Accuracy **{share}**").format(share=percent(share, 1))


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


def _recent(match: Recent) -> Item:
    if match.level:
        rivals = words.computer_name(Level(match.level))
    else:
        first, *more = match.rivals or [FORGOTTEN]
        rivals = words.name(first) + (f" +{len(more)}" if more else "")
    line = _("Won against {rivals}") if match.won else _("Lost against {rivals}")
    return beside(
        f"{line.format(rivals=rivals)}\n-# {timestamp(match.ended_at)}",
        button(_("Review"), "review", match.match_id),
    )


def head_to_head(one: str, won: int, lost: int, other: str) -> str:
    line = _("Head to head: {one} **{won}–{lost}** {other}")
    return line.format(one=one, won=won, lost=lost, other=other)
