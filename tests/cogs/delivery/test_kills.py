"""A real process is killed with a post in flight, and stays down for longer than a nonce."""

import asyncio

import pytest

from data.records import DAY, Shards
from data.store import Store
from tests.support.players import Duel, buttons, command, press, reply_to, words
from tests.support.world import eventually


class Scene:
    """Kills the bot in the first request that holds some words, which may have landed."""

    def __init__(self, server, process, database_url):
        self.server, self.process, self.place = server, process, server.new_place()
        self.database_url = database_url
        self.caught = asyncio.Event()

    def catch(self, said, *, landed):
        async def hang(request, handler):
            if request.method != "POST" or said.encode() not in await request.read():
                return await handler(request)
            self.server.fault = None
            if landed:
                await handler(request)
            self.process.running.kill()
            self.caught.set()
            raise asyncio.CancelledError

        self.server.fault = hang

    async def come_back(self, seconds=130):
        await eventually(self.caught.is_set)
        await self.process.kill()
        await self.server.channels.chat(self.place, 150)
        self.server.clock.skip(seconds)
        await self.process.start()
        async with Store(self.database_url) as store, asyncio.timeout(30):
            while [row for row in await store.posts.due(Shards()) if not row.message_id]:
                await asyncio.sleep(0.02)

    def standing(self, said):
        public = (each for each in self.server.messages.values() if not each.private)
        return [each for each in public if words(each).startswith(said)]

    async def sail(self):
        board = await reply_to(await command(self.server, 1, self.place, "daily"))
        await eventually(lambda: "roll" in buttons(board))
        while "share" not in (offered := buttons(board)):
            await reply_to(
                await press(self.server, 1, board, offered.get("keep") or offered["roll"])
            )
        return board


@pytest.fixture
async def scene(server, new_process, migrated_url):
    scene = Scene(server, new_process(DATABASE_URL=migrated_url), migrated_url)
    await server.channels.enter(scene.place)
    yield scene
    await scene.process.kill()
    assert "Traceback" not in scene.process.log, scene.process.log


async def daily_post_is_due(scene):
    today = int(scene.server.clock.now() * 1000) // DAY
    async with Store(scene.database_url) as store:
        await store.database.open(Shards())
        await store.servers.change(
            scene.place.guild_id, daily_channel=scene.place.channel_id, daily_since=today
        )


@pytest.mark.parametrize("landed", [False, True])
async def test_the_daily_post_stands_once(scene, landed):
    await daily_post_is_due(scene)
    scene.catch("Daily voyage", landed=landed)
    scene.process.launch()
    await scene.come_back()
    assert len(scene.standing("### 🧭 Daily voyage")) == 1


@pytest.mark.parametrize(("down", "posts"), [(130, 0), (0, 1)])
async def test_without_the_history_it_is_sent_again_only_while_its_nonce_holds(scene, down, posts):
    await daily_post_is_due(scene)
    await scene.server.channels.deny(scene.place, "read_message_history")
    scene.catch("Daily voyage", landed=False)
    scene.process.launch()
    await scene.come_back(down)
    assert len(scene.server.messages) == posts


async def test_a_winner_who_was_announced_is_not_announced_again(scene):
    await scene.process.start()
    duel = await Duel.begin(scene.server, scene.place, format="single")
    scene.catch("See the board", landed=True)
    playing = asyncio.create_task(duel.play_out())
    await scene.come_back()
    await eventually(lambda: duel.over)
    playing.cancel()
    assert len(scene.standing("🏆")) == 1


@pytest.mark.parametrize("landed", [False, True])
async def test_a_share_can_be_pressed_again_only_if_it_was_lost(scene, landed):
    await scene.process.start()
    board = await scene.sail()
    scene.catch("daily voyage:", landed=landed)
    await press(scene.server, 1, board, buttons(board)["share"])
    await scene.come_back()
    again = await reply_to(await press(scene.server, 1, board, buttons(board)["share"]))
    assert ("already shared" in words(again), len(scene.standing("### 🧭"))) == (landed, 1)


async def test_a_board_that_was_being_brought_down_leaves_no_spare(scene):
    await scene.process.start()
    duel = await Duel.begin(scene.server, scene.place)
    scene.catch("ship:roll", landed=True)
    await command(scene.server, duel.players[0], scene.place, "ship")
    await scene.come_back()
    assert [each.id for each in scene.server.messages.values()] == [duel.board.id]
