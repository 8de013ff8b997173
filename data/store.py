"""The store's front: one object that holds every query."""

from types import TracebackType

from sqlalchemy import delete, select

from data.engine.database import Database, backend_for
from data.queries.all_hands import ContestQueries
from data.queries.bars import Bars
from data.queries.corrections import Corrections
from data.queries.game_nights import GameNightQueries, outdate_latest_night
from data.queries.history import History
from data.queries.leaderboards import Leaderboards
from data.queries.matches import Matches
from data.queries.members import Members
from data.queries.personal_data import PersonalData
from data.queries.posts import Posts
from data.queries.role_holders import RoleHolders
from data.queries.seasons import Seasons
from data.queries.servers import Servers
from data.queries.stats import Stats
from data.queries.tournaments import TournamentQueries
from data.queries.tries import SpentTries
from data.queries.voyages import Voyages, outdate_days
from data.queries.waiting import WaitingMatches
from data.queries.welcomes import Welcomes
from data.schema import notes


class Store:
    """Every query, by subject. Open `database` before use."""

    def __init__(self, url: str) -> None:
        self.database = database = Database(backend_for(url))
        self.posts = posts = Posts(database)
        self.servers = Servers(database, posts, outdate_days, outdate_latest_night)
        self.matches = Matches(database, self.servers, posts)
        self.waiting = WaitingMatches(database)
        self.corrections = Corrections(database, posts)
        self.leaderboards = Leaderboards(database)
        self.stats = Stats(database)
        self.history = History(database)
        self.tries = SpentTries(database)
        self.members = Members(database)
        self.bars = Bars(database, self.servers)
        self.personal_data = PersonalData(database)
        self.tournaments = TournamentQueries(database, posts)
        self.all_hands = ContestQueries(database, posts)
        self.voyages = Voyages(database)
        self.game_nights = GameNightQueries(database)
        self.welcomes = Welcomes(database, posts)
        self.seasons = Seasons(database, posts)
        self.role_holders = RoleHolders(database)

    async def __aenter__(self) -> "Store":
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        await self.database.close()

    async def note(self, key: str) -> str | None:
        value: str | None = await self.database.scalar(
            select(notes.c.value).where(notes.c.key == key)
        )
        return value

    async def set_note(self, key: str, value: str) -> None:
        await self.database.upsert(notes, key=key, value=value)

    async def note_keys(self, prefix: str) -> list[str]:
        query = select(notes.c.key).where(notes.c.key.startswith(prefix, autoescape=True))
        async with self.database.read() as connection:
            return list(await connection.scalars(query))

    async def drop_note(self, key: str) -> None:
        await self.database.execute(delete(notes).where(notes.c.key == key))
