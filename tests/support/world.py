"""The real bot on SimCord with a real database, and a member's-eye view of it."""

import asyncio
import random
import re
from collections import deque
from datetime import datetime

import discord
import simcord
from simcord.backend.models import Overwrite
from simcord.results import ResponseMessage

from bot.client import ShipBot
from bot.demo import labels_of, walk, words_of
from bot.demo.timers import detach_from_real_time
from bot.rules.dice import LEAD_OFF
from bot.settings import Settings

BUST = [(1, 1, 2, 2, 3)] * 3


def cargo(score):
    """A first roll with everything aboard."""
    high = min(6, score - 1)
    return (6, 5, 4, high, score - high)


def ms(moment):
    return int(datetime.fromisoformat(f"{moment}+00:00").timestamp() * 1000)


class LoadedDice:
    """Gives the rolls that a test has queued, and seeded ones after those."""

    def __init__(self):
        self.queued = deque()
        self.leader = 0
        self._random = random.Random(654)

    def load(self, *rolls):
        self.queued.extend(rolls)

    def __call__(self, seed, message_id, counter, sides, count):
        if counter == LEAD_OFF:
            return (self.leader + 1,)
        if self.queued:
            return self.queued.popleft()
        return tuple(self._random.randint(1, sides) for _ in range(count))


class Screen(ResponseMessage):
    """A message as it stands now."""

    @property
    def text(self):
        return words_of(self)

    @property
    def plain(self):
        """Without bold and our dice emoji."""
        return re.sub(r"\*\*|<:\w+:\d+>", "", self.text)

    @property
    def with_dice(self):
        """Without bold. `{6}` is a die that is set aside, `[3]` is free and `(3)` has stayed."""
        held = re.sub(r"<:held(\d):\d+>", r"{\1}", self.text.replace("**", ""))
        stayed = re.sub(r"<:stay(\d):\d+>", r"(\1)", held)
        return re.sub(r"<:die(\d):\d+>", r"[\1]", stayed)

    @property
    def buttons(self):
        return labels_of(self.components)

    @property
    def pinged(self):
        return self._message.ping_user_ids

    @property
    def exists(self):
        return self.id in self._env.backend.messages.get(self.channel_id, {})

    @property
    def over(self):
        return "Review" in self.buttons

    def menu(self, action):
        return next(c for c in walk(self.components) if f":{action}" in c.get("custom_id", ""))

    def file(self):
        return self._env.backend.cdn.get(self._message.attachments[0]["url"])

    def __contains__(self, words):
        return words in self.plain

    def __repr__(self):
        return f"<Screen {self.plain!r} {self.buttons}>"


class World:
    def __init__(self, database_url, draw=None):
        self.database_url = database_url
        self.dice = LoadedDice()
        self._draw = draw or self.dice
        self.env = simcord.Env(self._new_bot())
        detach_from_real_time(self.env)

    async def start(self):
        await self.env.start()
        self.guild = self.env.create_guild()
        await self.env.settle()  # with no channel yet, so it gets no welcome
        self.channel = self.guild.create_text_channel("games")
        self.members = []
        self.anne, self.ben, self.cleo, self.dev, self.emre = map(
            self.member, ("Anne", "Ben", "Cleo", "Dev", "Emre")
        )
        role = self.guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
        self.admin = self.member("Admin", roles=[role])
        self.us = simcord.UserHandle(self.env, self.env.backend.bot_user)
        await self.env.settle()

    async def stop(self):
        await self.env.shutdown()
        await self.store.database.close()

    async def restart(self, meanwhile=None, down=0):
        """Only the database lives on, through `down` seconds in which there is no bot."""
        await self.env.settle()
        self.bot.services.tasks.closing = True
        self.env.backend.subscribers.clear()
        await self.store.database.close()
        if meanwhile:
            meanwhile()
        if down:
            self.bot.services.scheduler.close()
            await self.env.advance_time(down)
        await self.env.restart_bot(self._new_bot())

    def _new_bot(self):
        return ShipBot(Settings(database_url=self.database_url), draw=self._draw)

    @property
    def bot(self):
        return self.env.bot

    @property
    def store(self):
        return self.bot.services.store

    @property
    def tables(self):
        return self.bot.services.tables

    @property
    def now(self):
        """The bot's time, in epoch milliseconds."""
        return int(datetime.fromisoformat(self.env.backend.now_iso()).timestamp() * 1000)

    def member(self, name, guild=None, **options):
        member = (guild or self.guild).add_member(self.env.create_user(name), **options)
        self.members.append(member)
        return member

    def deny(self, channel=None, who=None, **permissions):
        denied = discord.Permissions(**permissions).value
        target = who.id if who else self.us.id
        self.env.backend.set_overwrite(
            (channel or self.channel).id, Overwrite(target, 1, 0, denied)
        )

    def thread(self, name="side", parent=None):
        made = self.env.backend.create_thread((parent or self.channel).id, name, self.anne.id)
        return simcord.ChannelHandle(self.env, self.guild, made)

    def posts(self, channel=None):
        """The bot's public messages, oldest first."""
        messages = self.env.backend.messages[(channel or self.channel).id].values()
        ours = (m for m in messages if m.components and not m.is_ephemeral)
        return [Screen(self.env, message) for message in ours]

    def shown(self, result):
        assert result.acknowledged
        message = result.followups[-1] if result.followups else result.response
        return Screen(self.env, message._message)

    async def slash(self, member, name, channel=None, /, **options):
        return self.shown(await member.slash(channel or self.channel, name, **options))

    async def press(self, member, screen, label):
        """`Keep` stands for that button whatever cargo it names."""
        if label == "Keep":
            label = next((each for each in screen.buttons if each.startswith("Keep ")), label)
        return self.shown(await member.click(screen, label=label))

    async def pick(self, member, screen, action, *values):
        id = screen.menu(action)["custom_id"]
        return self.shown(await member.select(screen, list(values), custom_id=id))

    async def press_stale(self, member, screen, components, label):
        """Press a button as a client would that still shows an older board."""
        stored = screen._message
        current, stored.components = stored.components, components
        pressing = member.click(screen, label=label)

        def put_back(interaction):
            stored.components = current

        unregister = self.env._register_dispatch_observer(put_back)
        try:
            return self.shown(await pressing)
        finally:
            unregister()

    async def more(self, member, board, label):
        """Press a button on the board's More panel."""
        return await self.press(member, await self.press(member, board, "More"), label)

    async def forfeit(self, member, board):
        await self.press(member, await self.more(member, board, "Forfeit"), "Yes, forfeit")

    async def duel(self, one=None, other=None, channel=None, **options):
        other = other or self.ben
        board = await self.slash(one or self.anne, "challenge", channel, opponent=other, **options)
        await self.press(other, board, "Accept")
        return board

    async def table(self, host, *guests, **options):
        board = await self.slash(host, "ship", **options)
        for guest in guests:
            await self.press(guest, board, "Join")
        await self.press(host, board, "Start" if guests else "Play the computer")
        return board

    def mover(self, board):
        return next(member for member in self.members if member.mention in board.text)

    async def turns(self, board, *scores):
        """Play one turn for each score, by whoever is to move."""
        for score in scores:
            mover = self.mover(board)
            self.dice.queued.extendleft([cargo(score)] if score else BUST)
            for label in ("Roll", "Keep") if score else ("Roll",) * 3:
                await self.press(mover, board, label)

    async def play_out(self, board):
        while not board.over:
            label = "Roll" if "Roll" in board.buttons else "Keep"
            await self.press(self.mover(board), board, label)

    async def beat(self, winner, loser, channel=None):
        board = await self.duel(winner, loser, channel, format="single")
        await self.turns(board, 12, 2)
        return board

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def inside(self, work):
        """Await a call to the bot's own services, where SimCord's clock applies to it."""
        with self.env._bot_scope():
            task = asyncio.create_task(work)
        await self.env.settle()
        return await task

    async def wait_until(self, moment):
        """Until a time in UTC, such as "2026-01-02 20:00". SimCord starts on Thursday, Jan 1."""
        await self.wait(max(0, ms(moment) - self.now) / 1000)

    async def sail(self, member, *scores):
        """A whole voyage, with one score for all five turns or one for each."""
        board = await self.slash(member, "daily")
        await self.turns(board, *(scores * 5)[:5])
        return board

    async def stats(self, member, topic):
        return await self.pick(member, await self.slash(member, "stats"), "stats", topic)

    async def admin_page(self, control, channel=None):
        """The page of the panel that has a button with this label, or a control of this action."""
        screen = await self.slash(self.admin, "shipadmin", channel)
        for page in screen.menu("admin_page")["options"]:
            await self.pick(self.admin, screen, "admin_page", page["value"])
            ids = [part.get("custom_id") for part in walk(screen.components)]
            if control in screen.buttons or f"ship:{control}" in ids:
                return screen
            await self.admin.click(screen, custom_id="ship:admin")
        raise LookupError(f"No page has {control}")

    async def setting(self, action, *values):
        return await self.pick(self.admin, await self.admin_page(action), action, *values)


def refused(screen, words):
    return screen.ephemeral and words in screen


async def eventually(holds):
    """For tests over real sockets. The limit is for a hang, and says nothing of speed."""
    async with asyncio.timeout(30):
        while not holds():
            await asyncio.sleep(0.01)


async def all_delivered(services):
    """Wait, over real sockets, until no table is live and no message is owed."""
    async with asyncio.timeout(30):
        while len(services.tables) or await services.store.posts.due(services.settings.shards):
            await asyncio.sleep(0.01)
