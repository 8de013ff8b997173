"""The soak's admins, who void a match at once or long after its end was shown."""

import asyncio

from bench.soak.play.members import Members
from bench.soak.scene import Scene
from bench.soak.trouble.moderators import Moderators
from bot.tables.table import Ending


class Voids:
    def __init__(self, scene: Scene, members: Members, moderators: Moderators) -> None:
        self._scene, self._members, self._moderators = scene, members, moderators
        self._offices = {id: scene.server.new_place(id) for id in scene.server.guilds}
        self._tasks: dict[int, asyncio.Task[None]] = {}  # by match

    def order(self, match_id: int, what: str) -> None:
        """Void a match once it has been won."""
        if match_id not in self._tasks and not self._scene.ending:
            self._tasks[match_id] = asyncio.create_task(self._void(match_id, what))

    async def carry_out(self) -> None:
        """Return once no more are to come."""
        while not self._scene.ending:
            await asyncio.sleep(0.2)
        await asyncio.gather(*self._tasks.values())

    async def _void(self, id: int, what: str) -> None:
        scene, server = self._scene, self._scene.server
        while any(table.id == id for table in (await scene.ledger.look()).tables):
            await asyncio.sleep(0.2)
        await scene.linger(0, 6)
        table = await scene.ledger.table(id)
        if not table or table.ending is not Ending.WON or table.guild_id not in self._offices:
            return
        place, office = server.places[table.channel_id], self._offices[table.guild_id]
        if place.parent_id and table.tournament_id and scene.chance(0.5):
            await self._moderators.archive(place)
        while table and table.ending is Ending.WON:
            admin = server.new_id()
            question = await self._members.command(admin, office, "shipadmin", match=str(id))
            await self._members.ask(admin, question, "admin_void_yes")
            table = await scene.ledger.table(id)
        scene.counts[f"voids of {what}"] += 1
