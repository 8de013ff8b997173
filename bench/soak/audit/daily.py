"""Holds the daily posts and the Shares to the stored voyages."""

import re
from collections.abc import AsyncIterator, Iterator

from discord.utils import snowflake_time

from bench.soak.audit.promises import MEDALS, Fault, Truth, once, podium_in
from bench.soak.daily_posts import DailyPosts
from bench.soak.lives import day_of
from bench.soak.play.voyages import Share
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bot.tables.table import Table
from tests.support.payloads import Message, Place
from tests.support.players import words

LATEST_SECONDS = 30  # after its day, at which a post that was on its way may still land

Scores = dict[str, int]  # by name


async def daily_faults(
    scene: Scene, tables: list[Table], posts: DailyPosts
) -> AsyncIterator[Fault]:
    for place in posts.places:
        sure = scene.is_sure(place)
        for day in range(posts.first_day, posts.today + 1):
            standing = posts.of(place, day)
            found = [
                *once("a daily post", standing, Truth(), sure=sure, due=day in posts.due[place])
            ]
            if standing and await posts.rests(place, day):
                found.append("a daily post did not rest")
            if any(day_of(_posted_at(post) - LATEST_SECONDS) > day for post in standing):
                found.append("a daily post went out after its day")
            if sure and len(standing) == 1:
                # Only the current post is held to the day before it too.
                yesterday = _scores(tables, place, day - 1) if day == posts.today else None
                found += _news(words(standing[0]), _scores(tables, place, day), yesterday)
            for what in found:
                yield Fault(what, f"day {day - posts.first_day} in channel {place.channel_id}")


def share_faults(
    scene: Scene, tables: list[Table], shares: list[Share], *, pressed_again: bool
) -> Iterator[Fault]:
    scores = {table.id: table.score for table in tables}
    for match_id, _user, name, board, _button in shares:
        standing, score = scene.witness.standing(Kind.SHARE, name), scores.get(match_id)
        sure = score is not None and scene.is_sure(board.place)
        truth = Truth([f"daily voyage: {score} cargo"])
        for what in once("a Share", standing, truth, sure=sure, due=pressed_again):
            yield Fault(what, f"voyage {match_id} in channel {board.place.channel_id}")


def _news(text: str, today: Scores, yesterday: Scores | None) -> Iterator[str]:
    parts = re.split(r"(\d+) ha(?:s|ve) sailed", text)
    above, sailors, below = parts if len(parts) > 1 else (text, "0", "")
    if int(sailors) != len(today) or not _is_podium(below, today):
        yield "a daily post disagrees with its day's voyages"
    if yesterday is not None and not _is_podium(above, yesterday):
        yield "today's post disagrees with yesterday's voyages"


def _is_podium(text: str, scores: Scores) -> bool:
    """Whether it names the best. Those who are tied may come in any order."""
    shown, best = podium_in(text), sorted(scores.values(), reverse=True)
    due = [(MEDALS[best.index(score)], score) for score in best[: len(MEDALS)]]
    return [(medal, scores.get(name)) for medal, name, _ in shown] == due and all(
        scores[name] == score for _, name, score in shown
    )


def _scores(tables: list[Table], place: Place, day: int) -> Scores:
    voyages = (table for table in tables if (table.guild_id, table.day) == (place.guild_id, day))
    return {table.players[0].name: table.score for table in voyages if table.score is not None}


def _posted_at(post: Message) -> float:
    return snowflake_time(post.id).timestamp()
