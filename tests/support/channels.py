"""The loopback server's channels and threads, and what the bot may do in each."""

from aiohttp import web
from discord import ChannelType, Permissions

from tests.support import payloads
from tests.support.clock import Clock
from tests.support.gateway import Gateway
from tests.support.messages import Messages
from tests.support.payloads import BOT_ID, Json, Message, Place
from tests.support.wire import Refused, answer, body_of

THREADS_IN = {
    ChannelType.text: (ChannelType.public_thread, ChannelType.private_thread),
    ChannelType.news: (ChannelType.news_thread,),
}


class Channels:
    def __init__(self, clock: Clock, gateway: Gateway, messages: Messages) -> None:
        self.places: dict[int, Place] = {}
        self.thread_lines: set[int] = set()  # each "started a thread", which has its thread's id
        self._clock, self._gateway, self._messages = clock, gateway, messages
        self._states = gateway.states

    @property
    def archived(self) -> set[int]:
        return {id for id, state in self._states.items() if state.archived}

    async def enter(self, place: Place) -> None:
        known, self.places[place.channel_id] = place.channel_id in self.places, place
        if not known and not place.private:
            await self._gateway.show(place)

    async def new_thread(self, parent: Place, kind: ChannelType, name: str, owner: int) -> Place:
        thread = parent._replace(
            channel_id=self._clock.new_id(), kind=kind, parent_id=parent.channel_id, name=name
        )
        self._states[thread.channel_id].owner = owner
        await self.enter(parent)
        await self.enter(thread)
        return thread

    async def deny(self, place: Place, *permissions: str) -> None:
        """Take just these from the bot in a channel and its threads. For a thread, its parent."""
        await self.enter(place)
        channel = self.places[place.parent_id or place.channel_id]
        was_hidden = not self._gateway.permissions(channel).view_channel
        denied = Permissions(**dict.fromkeys(permissions, True))
        self._states[channel.channel_id].denied = denied.value
        await self._gateway.update(channel)
        if was_hidden and not denied.view_channel:
            await self._gateway.list_threads(channel)

    async def restore(self, place: Place) -> None:
        """Give back all that was denied."""
        await self.deny(place)

    async def archive(self, thread: Place, *, locked: bool = False) -> None:
        state = self._states[thread.channel_id]
        state.archived, state.locked = True, locked
        await self._gateway.update(thread)

    async def unarchive(self, thread: Place) -> None:
        state = self._states[thread.channel_id]
        if state.archived:
            state.archived = state.locked = False
            await self._gateway.update(thread)

    async def chat(self, place: Place, count: int = 1, author: int = 1) -> None:
        """Have a member write some messages, which opens an archived thread."""
        await self.enter(place)
        for _ in range(count):
            self._messages.chat(place, author)
        await self.unarchive(place)

    async def make_way(self, place: Place) -> None:
        """Open an archived thread for a public message, unless it is locked."""
        if self._states[place.channel_id].locked:
            raise Refused(403, 160005)
        await self.unarchive(place)

    def check_open(self, message: Message) -> None:
        """Refuse to change a message in an archived thread, by whichever token."""
        if self._states[message.place.channel_id].archived and not message.private:
            raise Refused(400, 50083)

    async def serve(self, request: web.Request) -> web.Response:
        named = request.match_info
        if (place := self.places.get(int(named["channel"]))) is None:
            raise Refused(404, 10003)
        granted = self._gateway.permissions(place)
        if not (self._gateway.admits(place) and granted.view_channel):
            raise Refused(403, 50001)
        if place.guild_id in self._gateway.unavailable:
            raise Refused(503, 0)
        match request.method, named.get("part"), named.get("message"):
            case "GET", None, None:
                return answer(self._describe(place))
            case "PATCH", None, None:
                return await self._change_thread(place, await body_of(request))
            case "POST", "threads", None:
                return await self._start_thread(place, await body_of(request))
            case "POST", "messages", None:
                return await self._post(place, await body_of(request))
            case "GET", "messages", None:
                page = self._messages.history(place, request.query)
                readable = page if granted.read_message_history else []
                return answer([payloads.message(message) for message in readable])
            case "GET", "messages", _ if not granted.read_message_history:
                raise Refused(403, 50001)
            case "DELETE", "messages", str(id) if int(id) in self.thread_lines:
                self.thread_lines.remove(int(id))
                return web.Response(status=204)
            case _, "messages", str(id):
                message = self._messages.standing.get(int(id))
                if message and (message.private or message.place.channel_id != place.channel_id):
                    message = None
                return await self.serve_message(request, message)
        raise Refused(404, 0)

    async def serve_message(self, request: web.Request, message: Message | None) -> web.Response:
        if message is None:
            raise Refused(404, 10008)
        if request.method != "GET":
            self.check_open(message)
        if request.method == "DELETE":
            del self._messages.standing[message.id]
            return web.Response(status=204)
        if request.method == "PATCH":
            self._messages.edit(message, await body_of(request))
        return answer(payloads.message(message))

    def _describe(self, place: Place) -> Json:
        last = self._messages.last_id(place)
        return self._gateway.describe(place) | {"last_message_id": last and str(last)}

    def _require(self, place: Place, permission: str) -> None:
        if not getattr(self._gateway.permissions(place), permission):
            raise Refused(403, 50013)

    async def _post(self, place: Place, body: Json) -> web.Response:
        self._require(place, "send_messages_in_threads" if place.parent_id else "send_messages")
        await self.make_way(place)
        return answer(payloads.message(self._messages.post(place, body)))

    async def _start_thread(self, parent: Place, body: Json) -> web.Response:
        kind = ChannelType(body["type"])
        if kind not in THREADS_IN.get(parent.kind, ()) or not 1 <= len(body["name"]) <= 100:
            raise Refused(400, 50035)
        private = kind is ChannelType.private_thread
        self._require(parent, "create_private_threads" if private else "create_public_threads")
        thread = await self.new_thread(parent, kind, body["name"], BOT_ID)
        if private:
            await self._gateway.show(thread)
        else:
            self.thread_lines.add(thread.channel_id)
        return answer(self._describe(thread))

    async def _change_thread(self, thread: Place, body: Json) -> web.Response:
        """Without Manage Threads, only its creator may archive a thread, and nobody lock it."""
        if body == {"archived": False} and thread.parent_id:
            self._require(thread, "send_messages")
            await self.make_way(thread)
        elif body == {"archived": True} and self._states[thread.channel_id].owner == BOT_ID:
            await self.archive(thread)
        else:
            raise Refused(403, 50013)
        return answer(self._describe(thread))
