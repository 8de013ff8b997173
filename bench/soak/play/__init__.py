"""Who plays what during the soak, and where."""

from collections.abc import Coroutine
from functools import partial

from discord import ChannelType

from bench.soak.daily_posts import DailyPosts
from bench.soak.game_nights import GameNights
from bench.soak.play.cups import Cups, Plot
from bench.soak.play.duels import Duels
from bench.soak.play.hands import Hands
from bench.soak.play.members import Members
from bench.soak.play.slow import SlowMatches
from bench.soak.play.voids import Voids
from bench.soak.play.voyages import Voyages
from bench.soak.scene import Scene
from bench.soak.subjects import SLOW_PLACE
from bench.soak.trouble.moderators import Moderators
from tests.support.payloads import Place
from tests.support.players import choose_setting

# Nobody sails in the sleepy server, and its players move only when they are pinged.
GUILDS = ONE, OTHER, NO_HISTORY, SLEEPY = [number << 22 for number in (1, 2, 3, 4)]
COMMANDS_ONLY, GUEST = 5 << 22, 6 << 22  # servers without the bot
SHORTEST_TURN = 30

Part = Coroutine[None, None, None]  # it returns once the soak is ending and its play is over


class Play:
    def __init__(self, scene: Scene, moderators: Moderators) -> None:
        self._scene, self._server, self._moderators = scene, scene.server, moderators
        self.members = members = Members(scene)
        self._voids = voids = Voids(scene, members, moderators)
        self._duels = Duels(scene, members, voids)
        self._cups = Cups(scene, members, voids, moderators)
        self.hands = Hands(scene, members, voids)
        self.slow = SlowMatches(scene, members, voids)
        self.game_nights = GameNights(scene, [scene.server.new_place(id) for id in (ONE, OTHER)])
        self.voyages = Voyages(scene, members, voids)
        self.daily_posts = DailyPosts(scene, [scene.server.new_place(id) for id in GUILDS])

    async def parts(self) -> dict[str, list[Part]]:
        """Set the servers up, and return all that is to go on at once."""
        sleepy = await self._channel(SLEEPY)
        await choose_setting(self._server, sleepy, "admin_clock", SHORTEST_TURN)
        return {
            "duels": await self._at_tables(),
            "slow matches": await self._by_the_day(),
            "game nights": await self._at_night(),
            "tournaments": self._in_halls(),
            "rounds for all hands": await self._on_decks(),
            "voyages": await self._at_sea(),
            "voids": [self._voids.carry_out()],
        }

    async def _at_tables(self) -> list[Part]:
        meddled_with = [await self._channel(OTHER), await self._thread(ONE)]
        places = [
            *meddled_with,
            *[await self._channel(guild) for guild in (ONE, OTHER, NO_HISTORY, COMMANDS_ONLY)],
            await self._thread(ONE, ChannelType.private_thread),
            Place(GUEST, self._server.new_id(), guest=True),
            Place(None, self._server.new_id(), guest=True, context=2),
        ]
        return [
            *map(self._duels.play, places),
            *map(self._moderators.meddle, meddled_with),
            *[self._duels.play(await self._channel(SLEEPY), dawdling=True) for _ in range(3)],
        ]

    async def _by_the_day(self) -> list[Part]:
        """Each place has several matches at once."""
        server = self._server
        usual, shut, muted, no_history, no_bot = (
            server.new_place(guild)._replace(name=SLOW_PLACE)
            for guild in (ONE, OTHER, OTHER, NO_HISTORY, COMMANDS_ONLY)
        )
        thread = await server.new_thread(
            await self._channel(ONE), ChannelType.public_thread, SLOW_PLACE
        )
        guest = Place(GUEST, server.new_id(), guest=True)
        await server.channels.deny(no_history, "read_message_history")
        await server.channels.deny(muted, "send_messages")
        self._scene.muted.add(muted.channel_id)
        return [
            *map(
                self.slow.play,
                (usual, usual, thread, thread, shut, muted, no_history, no_bot, guest),
            ),
            *map(self._moderators.meddle, (thread, shut)),
        ]

    async def _at_night(self) -> list[Part]:
        await self.game_nights.turn_on()
        return [*map(self.hands.attend, self.game_nights.places)]

    def _in_halls(self) -> list[Part]:
        """In a thread, the matches have to take turns."""
        channel, thread = partial(self._channel, ONE), partial(self._thread, OTHER)
        news = partial(self._channel, OTHER, ChannelType.news)
        return [
            self._cups.hold(venue, plot)
            for venue, plot in (
                (channel, Plot()),
                (news, Plot(entrants=5)),
                (thread, Plot()),
                (channel, Plot(meddled_with=True)),
                (channel, Plot(planned=True)),
                (news, Plot(planned=True, spared=True)),
                (channel, Plot(planned=True, entrants=2)),
                (channel, Plot(planned=True, entrants=3, spared=True)),
                (channel, Plot(planned=True, cancelled="once called")),
                (channel, Plot(planned=True, cancelled="in play", spared=True)),
                (channel, Plot(planned=True, meddled_with=True)),
                (thread, Plot(planned=True, meddled_with=True)),
            )
        ]

    async def _on_decks(self) -> list[Part]:
        meddled_with = [await self._channel(ONE), await self._thread(OTHER)]
        closed_early = [await self._channel(guild) for guild in (ONE, ONE, OTHER, NO_HISTORY)]
        return [
            *map(self.hands.hold, [*closed_early, await self._thread(ONE)]),
            *(self.hands.hold(place, to_the_deadline=True) for place in meddled_with),
            *map(self._moderators.meddle, meddled_with),
        ]

    async def _at_sea(self) -> list[Part]:
        one, other, no_history, _sleepy = self.daily_posts.places
        await self._server.channels.deny(no_history, "read_message_history")
        await self.daily_posts.turn_on()
        places = (one, await self._channel(OTHER), no_history, await self._channel(COMMANDS_ONLY))
        return [*map(self.voyages.sail, places), self._moderators.meddle(other)]

    async def _channel(self, guild_id: int, kind: ChannelType = ChannelType.text) -> Place:
        place = self._server.new_place(guild_id, kind)
        if guild_id == NO_HISTORY:
            await self._server.channels.deny(place, "read_message_history")
        return place

    async def _thread(self, guild_id: int, kind: ChannelType = ChannelType.public_thread) -> Place:
        return await self._server.new_thread(await self._channel(guild_id), kind)
