"""The simulated members, who press the same buttons as anyone else."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import simcord

from bot.all_hands.contest import Contest
from bot.demo.reading import walk
from bot.services import Services
from bot.tables.modes import Kind
from bot.tables.table import Table, Terms
from bot.tournaments.tournament import Stage, Tournament

NAMES = ("Ben (simulated)", "Cleo (simulated)", "Dev (simulated)")
GOOD_CARGO = 7  # which they keep


class Press(NamedTuple):
    """A button that a member would like to press."""

    member: simcord.MemberActor
    message_id: int | None
    action: str
    occasion: Hashable  # they press once for each, so a refusal is not asked for again


class SimulatedMembers:
    """They join whatever is opened in their channel, and take their turns."""

    def __init__(self, env: simcord.Env, channel: simcord.ChannelHandle, services: Services):
        self._env, self._channel, self._services = env, channel, services
        members = (env.guild.add_member(env.create_user(name)) for name in NAMES)
        self.by_id = {member.id: member for member in members}
        self._pressed: set[Press] = set()
        self._days_sailed: set[int | None] = set()

    async def catch_up(self) -> bool:
        """Act until only the visitor can. Return whether there was anything to do."""
        acted = False
        while await self._press_one() or await self._sail() or await self._skip_to_deadline():
            acted = True
        return acted

    async def _press_one(self) -> bool:
        messages = self._env.backend.messages.get(self._channel.id, {})
        for press in self._wishes():
            message = messages.get(press.message_id or 0)
            if not message or press in self._pressed:
                continue
            for button in walk(message.components):
                id = button.get("custom_id", "")
                if id.startswith(f"ship:{press.action}:") and not button.get("disabled"):
                    shown = simcord.ResponseMessage(self._env, message)
                    await press.member.click(shown, custom_id=id)
                    self._pressed.add(press)
                    return True
        return False

    async def _sail(self) -> bool:
        """Join the visitor in the day's voyage, so that its leaderboard has company."""
        days = {s.table.day for s in self._services.tables if s.table.kind is Kind.VOYAGE}
        if days <= self._days_sailed:
            return False
        for member in self.by_id.values():
            await member.slash(self._channel, "daily")
        self._days_sailed |= days
        return True

    async def _skip_to_deadline(self) -> bool:
        """Spare the visitor the rest of a round in which everyone has played."""
        for contest in self._services.contests:
            left = contest.row.closes_at - self._services.now()
            all_played = contest.hands.ranked > len(NAMES) and not contest.row.roll_off
            if all_played and left > 0 and not contest.over:
                await self._env.advance_time(left / 1000)
                return True
        return False

    def _wishes(self) -> Iterator[Press]:
        for session in self._services.tables:
            if not session.table.ending:
                yield from self._at_table(session.table)
        for each in self._services.tournaments:
            yield from self._in_tournament(each.tournament)
        for contest in self._services.contests:
            yield from self._in_contest(contest)

    def _at_table(self, table: Table) -> Iterator[Press]:
        def press(user_id: int | None, action: str) -> Iterator[Press]:
            if user_id in self.by_id:
                occasion = table.id, table.version, table.players
                yield Press(self.by_id[user_id], table.message_id, action, occasion)

        if match := table.match:
            choice = "keep" if (match.turn.cargo or 0) >= GOOD_CARGO else "reroll"
            for action in ("quick", choice):  # the board enables one of them
                yield from press(table.players[match.mover].id, action)
        elif table.mode.open_seats:
            if table.terms.level is Terms().level:  # whoever picks a level wants the computer
                for user_id in self.by_id:
                    if table.seat_of(user_id) is None or user_id in table.invited:
                        yield from press(user_id, "join")
            yield from press(table.players[0].id, "start")
        else:
            for user_id in table.invited:
                yield from press(user_id, "accept")

    def _in_tournament(self, tournament: Tournament) -> Iterator[Press]:
        if tournament.stage is Stage.SIGN_UP:
            for member in self.by_id.values():
                yield Press(member, tournament.row.message_id, "cup_join", tournament.row.id)

    def _in_contest(self, contest: Contest) -> Iterator[Press]:
        row = contest.row
        for user_id in [player.id for player in contest.awaited] if row.roll_off else self.by_id:
            if user_id in self.by_id:
                yield Press(self.by_id[user_id], row.message_id, "hands_turn", row.roll_off)
