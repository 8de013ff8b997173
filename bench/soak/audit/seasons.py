"""Counts each season again from the stored matches, and holds its crowning to that."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from datetime import date

from bench.soak.audit.promises import Fault, Truth, is_podium, once
from bench.soak.daily_posts import DailyPosts
from bench.soak.lives import EPOCH, date_of
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bot.tables.table import Ending, Table
from data.records import Player
from tests.support.payloads import Place
from tests.support.players import words

LEAST_FOR_A_TITLE = 2
FALLEN = "no longer stands"


async def season_faults(
    scene: Scene, tables: list[Table], posts: DailyPosts
) -> AsyncIterator[Fault]:
    nights = {round.id: round.day for round in await scene.ledger.rounds() if round.day}
    seasons: dict[tuple[int, date], list[Table]] = defaultdict(list)
    for table in tables:
        day = None if table.roll_off else table.day or nights.get(table.group_id or 0)
        if day and table.ending in (Ending.WON, Ending.VOID):
            seasons[table.guild_id, date_of(day).replace(day=1)].append(table)
    places = {place.guild_id: place for place in posts.places}
    for (guild_id, month), results in seasons.items():
        scores, found = _scores([t for t in results if t.ending is Ending.WON]), list[str]()
        for player in _scores(results):
            stored = scene.ledger.store.seasons.score(
                guild_id, (month - EPOCH).days, player.id or 0
            )
            if (await stored).score != scores[player]:
                found.append("a member's season is not the sum of their results")
        if place := places.get(guild_id):
            over = month < date_of(posts.today).replace(day=1)
            found += _crowning(scene, place, month, results, over=over)
        for what in found:
            yield Fault(what, f"{month:%B} in server {guild_id}")


def _crowning(
    scene: Scene, place: Place, month: date, results: list[Table], *, over: bool
) -> Iterator[str]:
    crownings = scene.witness.standing(Kind.CROWNING, place.channel_id)
    standing = [each for each in crownings if f"{month:%B %Y}" in words(each)]
    scores = _scores([table for table in results if table.ending is Ending.WON])
    voided = _scores([table for table in results if table.ending is Ending.VOID])
    best, sure = max(scores.values(), default=0), scene.is_sure(place)
    # A void before the crowning makes another the champion, and one after it makes the title fall.
    may_fall = len(scores) < LEAST_FOR_A_TITLE or max(voided.values(), default=-1) >= best
    if standing and not over:
        yield "a champion was crowned before the month was over"
    elif len(standing) != 1 or not (may_fall and FALLEN in words(standing[0])):
        truth = Truth([f"with {best}!", f"{len(scores)} took part"])
        yield from once("a crowning", standing, truth, sure=sure, due=over and not may_fall)
        merits = {player.name: (score,) for player, score in scores.items()}
        if sure and len(standing) == 1 and not is_podium(words(standing[0]), merits):
            yield "a crowning has the wrong podium"


def _scores(results: list[Table]) -> Counter[Player]:
    """Nobody in the soak has more results than count."""
    scores = Counter[Player]()
    for table in results:
        assert table.match is not None
        scores[table.players[0]] += table.match.scores[0]
    return scores
