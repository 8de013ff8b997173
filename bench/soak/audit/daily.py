"""Holds the daily posts and the Shares to the stored voyages."""

import re
from collections.abc import AsyncIterator, Iterator

from discord.utils import snowflake_time

from bench.soak.audit.promises import Fault, Truth, is_podium, names_in, once, stands_for
from bench.soak.daily_posts import DailyPosts
from bench.soak.lives import day_of
from bench.soak.play.voyages import Share
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bot.tables.table import Table
from tests.support.payloads import Message, Place
from tests.support.players import words

LATEST_SECONDS = 30  # after its day, at which a post that was on its way may still land
SKEW_SECONDS = 0.1  # between the clocks of the bot and the loopback server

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
                scores = (_scores(tables, place, each) for each in (day, day - 1))
                found += _news(words(standing[0]), *scores)
            closed = max((t.ended_at or 0 for t in _voyages(tables, place, day - 1)), default=0)
            if any(_posted_at(post) + SKEW_SECONDS < closed / 1000 for post in standing):
                found.append("a daily post did not wait for yesterday's voyages")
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


def _news(text: str, today: Scores, yesterday: Scores) -> Iterator[str]:
    sailors = re.search(r"(\d+) ha(?:s|ve) sailed", text)
    merits = {name: (score,) for name, score in today.items()}
    leaders = list(today.values()).count(max(today.values(), default=0))
    if int(sailors[1] if sailors else 0) != len(today) or not is_podium(text, merits, leaders):
        yield "a daily post disagrees with its day's voyages"
    if not (_names_the_winners(text, yesterday) and _names_the_crew(text, yesterday)):
        yield "a daily post disagrees with the voyages of the day before"


def _names_the_winners(text: str, scores: Scores) -> bool:
    told = re.search(r"(?m)^(.+) (?:won|shared) .+ with (\d+)\.$", text)
    if not (told and scores):
        return not (told or scores)
    best, shown = max(scores.values()), names_in(told[1])
    winners = [name for name, score in scores.items() if score == best]
    named = all(any(stands_for(each, name) for name in winners) for each in shown)
    return named and (len(shown), int(told[2])) == (len(winners), best)


def _names_the_crew(text: str, scores: Scores) -> bool:
    return all(
        any(stands_for(shown, name) and score == int(cargo) for name, score in scores.items())
        for shown, cargo in re.findall(r"(\S+)\N{NO-BREAK SPACE}(\d+)", text)
    )


def _voyages(tables: list[Table], place: Place, day: int) -> list[Table]:
    return [table for table in tables if (table.guild_id, table.day) == (place.guild_id, day)]


def _scores(tables: list[Table], place: Place, day: int) -> Scores:
    voyages = _voyages(tables, place, day)
    return {table.players[0].name: table.score for table in voyages if table.score is not None}


def _posted_at(post: Message) -> float:
    return snowflake_time(post.id).timestamp()
