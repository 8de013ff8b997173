"""How long a table waits, and the timers that act on it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from bot.play.session import Session
from bot.play.table import Kind, Table
from data.servers import Servers


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    turn: float = 60
    computer: float = 300
    challenge: float = 300
    open_table: float = 600
    sign_up: float = 2 * 3600
    idle: float = 24 * 3600  # for a voyage, and for a table whose clock is stopped


Alarm = Callable[[Session], None]


class Clock:
    """With no patience given, nothing ever times out."""

    def __init__(self, patience: Patience | None, servers: Servers, now: Callable[[], int]) -> None:
        self.patience = patience
        self.on_halfway: Alarm = lambda session: None
        self.on_run_out: Alarm = lambda session: None
        self._servers = servers
        self._now = now

    def wind(self, session: Session) -> None:
        self.remove(session)
        table = session.table
        if not self.patience or table.ending:
            return
        seconds = self._seconds(table, self.patience)
        session.wound_at = self._now()
        session.deadline = session.wound_at + int(seconds * 1000)
        if table.match and table.kind is not Kind.VOYAGE:
            _set(session, seconds / 2, self._halfway, seconds / 2)
        else:
            _set(session, seconds, self._run_out)

    def stop(self, session: Session) -> None:
        """Nobody loses time while they cannot see the board, and yet no table stays for ever."""
        self.remove(session)
        if self.patience and not session.table.ending:
            _set(session, self.patience.idle, self._run_out)

    def remove(self, session: Session) -> None:
        if session.timer:
            session.timer.cancel()
        session.timer = session.deadline = None

    def _seconds(self, table: Table, patience: Patience) -> float:
        if table.kind is Kind.VOYAGE:
            return patience.idle
        if table.kind is Kind.COMPUTER:
            return patience.computer
        if table.match:
            return self._servers[table.guild_id].turn_seconds or patience.turn
        return patience.open_table if table.kind is Kind.OPEN else patience.challenge

    def _halfway(self, session: Session, rest: float) -> None:
        _set(session, rest, self._run_out)
        self.on_halfway(session)

    def _run_out(self, session: Session) -> None:
        self.on_run_out(session)


def _set(session: Session, seconds: float, alarm: Callable[..., None], *args: object) -> None:
    session.timer = asyncio.get_running_loop().call_later(seconds, alarm, session, *args)
