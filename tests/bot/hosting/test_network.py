"""The way to Discord: through a forward proxy, and what is said when there is none."""

import asyncio
import base64
from contextlib import closing, suppress

import pytest

from bot.client import ShipBot
from bot.hosting.connection import choose_gateway
from bot.platform import failures
from bot.settings import load_settings
from data.errors import reason
from tests.support.loopback import TOKEN
from tests.support.world import eventually

PASSWORD = "Tide/R@pé#9"


class ForwardProxy:
    """Asks for a password, and leads to the loopback server alone."""

    def __init__(self, server):
        self.host, self.port = server.address.split(":")
        self.own_ports = set()

    async def serve(self, reader, writer):
        with closing(writer):
            head = await reader.readuntil(b"\r\n\r\n")
            if base64.b64encode(f"anne:{PASSWORD}".encode()) not in head:
                writer.write(b"HTTP/1.1 407 Who?\r\nContent-Length: 0\r\n\r\n")
                return
            answers, onward = await asyncio.open_connection(self.host, self.port)
            self.own_ports.add(onward.get_extra_info("sockname")[1])
            onward.write(head)
            await asyncio.gather(self.pipe(reader, onward), self.pipe(answers, writer))

    async def pipe(self, reader, writer):
        with closing(writer), suppress(ConnectionError):
            while chunk := await reader.read(1 << 16):
                writer.write(chunk)


@pytest.fixture
async def proxy(server):
    proxy = ForwardProxy(server)
    with closing(await asyncio.start_server(proxy.serve, "127.0.0.1", 0)) as listener:
        proxy.address = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        yield proxy


async def test_everything_goes_through_the_proxy(server, proxy, doctor):
    ports = set()

    async def watch(request, handler):
        ports.add(request.transport.get_extra_info("peername")[1])
        return await handler(request)

    async def on_interaction(interaction):
        await interaction.response.defer(thinking=True)
        await interaction.edit_original_response(content="Ahoy")
        await interaction.followup.send("Again")

    server.fault = watch
    report = await doctor(DISCORD_PROXY_URL=f"http://anne:{PASSWORD}@{proxy.address}")
    assert f"ok gateway answers through http://{proxy.address}\n" in report
    async with ShipBot(load_settings()[0]) as bot:
        bot.add_listener(on_interaction)
        await bot.login(TOKEN)
        await choose_gateway(bot)
        running = asyncio.create_task(bot.connect())
        await eventually(lambda: bot.all_connected)
        press = {"custom_id": "other", "component_type": 2}
        source = server._create(server.new_place(), {})
        call = await server.interact(5, source.place, press, source)
        await eventually(lambda: call.follow_ups)
    running.cancel()
    assert ports and ports <= proxy.own_ports


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("http://anne:Wrong/Rope@{}", "wants a user name and password"),
        ("socks5://anne:Wrong/Rope@{}", "write an HTTP proxy as"),
        ("http://anne:Wrong/Rope", "write an HTTP proxy as"),
    ],
)
async def test_a_proxy_that_fails_is_named_without_its_credentials(proxy, doctor, url, words):
    report = await doctor(DISCORD_PROXY_URL=url.format(proxy.address))
    assert words in report and "DISCORD_PROXY_URL" in report
    assert [part for part in ("anne", "Wrong", "Rope") if part in report] == []


async def test_a_refused_tunnel_keeps_the_credentials_too(server, proxy, doctor):
    report = await doctor(
        DISCORD_API_URL=f"https://{server.address}/api/v10",
        DISCORD_PROXY_URL=f"http://anne:Wrong@{proxy.address}",
    )
    assert f"the proxy at http://{proxy.address}: the proxy wants a user name" in report
    assert "Wrong" not in report


async def test_a_silent_gateway_has_a_reason(server, doctor, monkeypatch):
    async def silence(request, handler):
        if request.path == "/gateway":
            await asyncio.Event().wait()
        return await handler(request)

    server.fault = silence
    monkeypatch.setattr(failures, "REQUEST_SECONDS", 0.05)
    assert "gateway at 127.0.0.1: no answer in time. " in await doctor()


def test_an_error_with_no_message_has_a_reason():
    assert reason(ConnectionResetError()) == "ConnectionResetError"
