"""The real `shipbot` process, on a loopback stand-in for Discord."""

import pytest

from bench.loopback import Loopback
from bench.process import Process


@pytest.fixture
async def server():
    async with Loopback([2 << 22, 3 << 22]) as server:
        yield server


@pytest.fixture
def new_process(server, tmp_path):
    return lambda **settings: Process(server, tmp_path, **settings)


@pytest.fixture
async def bot(new_process, database_url):
    async with new_process(DATABASE_URL=database_url) as process:
        yield process
    assert "Traceback" not in process.log, process.log
