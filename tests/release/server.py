"""The Discord server that the release's database belongs to, rebuilt on SimCord with its ids."""

import json
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from discord import ComponentType, MessageFlags, Permissions
from simcord.backend.models import Message
from simcord.backend.serializers import user_payload

from bot.tables.rows import read_table
from data.periods import ALL_TIME, EVERY_MATCH
from data.queries.leaderboards import Ranking
from data.records import Shards
from tests.support.world import Screen

FIXTURES = Path(__file__).parent / "fixtures" / "revision_2"

FOUNDED = datetime(2026, 1, 1, 1, tzinfo=UTC)
CHANNELS = ("past", "duel", "long", "cup", "sign-up", "lobby", "solo", "yes", "no", "withdrawn")
MEMBERS = ("Admin", "Anne", "Ben", "Cleo", "Dev", "Emre", *(f"Sailor {n}" for n in range(10)))


def fixture(name):
    """A JSON file's value, or the values on a JSON Lines file's lines."""
    text = (FIXTURES / name).read_text("utf-8")
    return list(map(json.loads, text.splitlines())) if name.endswith("l") else json.loads(text)


class Server:
    def __init__(self, world, guild, channels, members):
        self.world = world
        self.guild = guild
        self.channels = channels
        self.members = members
        self.handles = {each.id: each for each in (*channels.values(), *members.values())}

    @classmethod
    async def found(cls, world):
        """SimCord counts ids from its clock, so the same steps at the same time repeat them."""
        await world.wait((FOUNDED - world.env.now()).total_seconds())
        guild = world.env.create_guild("Harbour")
        role = guild.create_role("Admin", permissions=Permissions(manage_guild=True))
        channels = {name: guild.create_text_channel(name) for name in CHANNELS}
        members = {
            name: world.member(name, guild, roles=[role] * (name == "Admin")) for name in MEMBERS
        }
        await world.env.settle()
        return cls(world, guild, channels, members)

    @property
    def store(self):
        return self.world.store

    def message(self, channel, id, seen_by=None):
        """The bot's message with this id, which is put there if it is missing."""
        backend = self.world.env.backend
        flags = MessageFlags(components_v2=True, ephemeral=bool(seen_by)).value
        made = Message(id, channel, backend.bot_user.id, timestamp=backend.now_iso(), flags=flags)
        if seen_by:
            user = user_payload(backend.get_user(seen_by))
            made.interaction_metadata = {"id": str(id), "type": 2, "user": user}
        return backend.messages[channel].setdefault(id, made)

    async def press(self, member, message, id, type=ComponentType.button.value, values=()):
        """Use a button or menu as on a message that the release drew, whatever it shows now."""
        control = {"type": type, "custom_id": id}
        if type == ComponentType.button.value:
            control |= {"style": 2, "label": "Released"}
        elif type == ComponentType.string_select.value:
            control["options"] = [{"label": value, "value": value} for value in values]
        else:
            values = [self.handles[value] for value in values]
        message.components = [{"type": ComponentType.action_row.value, "components": [control]}]
        screen, actor = Screen(self.world.env, message), self.handles[member]
        if values:
            return await actor.select(screen, values, custom_id=id)
        return await actor.click(screen, custom_id=id)

    async def table(self, id):
        return read_table(await self.store.matches.get(id))

    async def live_tables(self):
        tables = [read_table(stored) async for stored in self.store.matches.unretired(Shards())]
        return [table for table in tables if not table.ending]

    async def standings(self):
        """Each member's totals, and the rows of the leaderboard, as JSON would hold them."""
        totals = {}
        for name, member in self.members.items():
            scopes = [ALL_TIME, EVERY_MATCH, "captain"]
            found = await self.store.stats.totals(self.guild.id, member.id, scopes)
            totals[name] = {
                scope: [each.played, each.won, each.best_streak, each.decisions, sum(each.faces)]
                for scope, each in found.items()
            }
        read = partial(self.store.leaderboards.page, self.guild.id, Ranking.WINS, ALL_TIME)
        first = await read(0, 0)
        entries = first.entries + ((await read(1, 0)).entries if first.pages > 1 else [])
        return totals | {"leaderboard": [[entry.rank, entry.name] for entry in entries[:10]]}

    async def state(self):
        """What a press can change in the store."""
        store, ids = self.store, [member.id for member in self.members.values()]
        return (
            await self.live_tables(),
            await store.tournaments.unretired(Shards()),
            store.servers[self.guild.id],
            await store.members.hidden(self.guild.id),
            await store.members.refusing(ids),
            await store.leaderboards.page(self.guild.id, Ranking.WINS, ALL_TIME, 0, 0),
        )
