"""What people do that gets in the bot's way: they chat, shut it out and archive threads."""

from bench.soak.scene import Scene
from tests.support.payloads import Place

CHATS = (1, 1, 3, 130, 260)  # messages at a go, where a page of history has 100


class Moderators:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._channels = scene, scene.server.channels

    async def chatter(self) -> None:
        """Chat here and there. An archived thread is left in peace, as that would open it."""
        scene, server = self._scene, self._scene.server
        while not scene.ending:
            await scene.pause(0, 0.4)
            place = scene.dice.choice(list(server.places.values()))
            if place.channel_id not in server.archived:
                await self.chat(place)

    async def chat(self, place: Place) -> None:
        count = self._scene.dice.choice(CHATS)
        self._scene.counts["members' messages"] += count
        await self._channels.chat(place, count)

    async def meddle(self, place: Place) -> None:
        """Shut the bot out of a place and let it in again, until cancelled or the soak ends."""
        scene = self._scene
        try:
            while not scene.ending:
                await scene.linger(2, 10)
                if scene.ending or place.channel_id in scene.spared:
                    continue
                if place.parent_id and scene.chance(0.7):
                    await self.archive(place)
                    continue
                scene.counts["channels lost"] += 1
                scene.troubled.add(place.parent_id or place.channel_id)
                sending = "send_messages", "send_messages_in_threads"
                await self._channels.deny(place, *scene.dice.choice((["view_channel"], sending)))
                await scene.linger(2, 8)
                await self._channels.restore(place)
        finally:
            await self._channels.restore(place)

    async def archive(self, thread: Place) -> None:
        if thread.channel_id not in self._channels.archived:
            self._scene.counts["threads archived"] += 1
            self._scene.troubled.add(thread.channel_id)
            await self._channels.archive(thread)

    async def archive_all(self) -> None:
        """As Discord does once they have been idle."""
        for place in list(self._channels.places.values()):
            if place.parent_id:
                await self.archive(place)
