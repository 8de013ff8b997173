"""A real bot process, pointed at a loopback server and at nothing else."""

import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

import psutil

from bot.settings import NAMES
from tests.support.loopback import Loopback

ROOT = Path(__file__).parents[2]
SHIPBOT = ("-m", "bot")


class Process:
    def __init__(self, server: Loopback, folder: Path, *program: str, **settings: str) -> None:
        self.database_url = settings.get("DATABASE_URL", f"sqlite:///{folder / 'bot.db'}")
        self._server, self._folder = server, folder
        self._program = program or (*SHIPBOT, "run")
        self._log = folder / f"{server.new_id()}.log"
        inherited = {name: value for name, value in os.environ.items() if name not in NAMES}
        ours = {"PYTHONPATH": str(ROOT), "DATABASE_URL": self.database_url}
        self._environment = inherited | server.environment | ours | settings
        self._shards = [int(id) for id in settings.get("SHARD_IDS", "0").split(",")]
        self._running: subprocess.Popen[bytes] | None = None

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill()

    @property
    def running(self) -> subprocess.Popen[bytes]:
        assert self._running is not None
        return self._running

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    @property
    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self.running.pid).cpu_times()[:2])

    @property
    def memory(self) -> int:
        return int(psutil.Process(self.running.pid).memory_info().rss)

    def launch(self) -> None:
        with self._log.open("ab") as log:
            self._running = subprocess.Popen(
                self._command(*self._program),
                cwd=self._folder,
                env=self._environment,
                stdout=log,
                stderr=log,
            )

    async def start(self) -> None:
        """Return once the bot is connected."""
        self.launch()
        deadline = time.monotonic() + 90
        while not all(shard in self._server.sockets for shard in self._shards):
            if self.running.poll() is not None or time.monotonic() > deadline:
                await self.kill()
                raise RuntimeError(f"the bot did not start:\n{self.log}")
            await asyncio.sleep(0.01)

    async def exit_code(self) -> int:
        try:
            return await asyncio.to_thread(self.running.wait, 60)
        finally:
            self.running.kill()

    async def kill(self) -> None:
        self.running.kill()
        await self.exit_code()
        for shard in self._shards:
            self._server.sockets.pop(shard, None)

    async def shipbot(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Run another command with the same settings."""
        return await asyncio.to_thread(
            subprocess.run,
            self._command(*SHIPBOT, *arguments),
            cwd=self._folder,
            env=self._environment,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def _command(self, *program: str) -> list[str]:
        """The command line that runs a program at the server's time of day."""
        ahead = self._server.clock.ahead
        launcher = ("-m", "tests.support.later", str(ahead)) if ahead else ()
        return [sys.executable, *launcher, *program]
