"""Discord's edge turns the bot's address away, with a web page."""

import pytest
from aiohttp import web

from tests.bot.hosting.test_run import failure
from tests.support.players import Duel, words
from tests.support.world import all_delivered, eventually

PAGE = "<!DOCTYPE html><html><title>Access denied</title></html>"


def edge(server, part, status, body=PAGE, kind="text/html", **headers):
    async def block(request, handler):
        if part not in request.path + "$":
            return await handler(request)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return web.Response(body=body, status=status, headers={"Content-Type": kind} | named)

    server.fault = block


@pytest.mark.parametrize("part", ["users/@me", "/commands", "/gateway$"])
@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ({"status": 429, "Retry_After": "3500"}, "(HTTP 429) for 59 more minutes."),
        ({"status": 429, "Retry_After": "9", "Via": "1.1 edge"}, "(HTTP 429) for 1 more minute."),
        ({"status": 429, "body": '{"code": 0}', "kind": "application/json"}, "(HTTP 429) and does"),
        ({"status": 403, "body": b"<p>\xe9", "Retry_After": "soon"}, "(HTTP 403) and does not say"),
    ],
)
async def test_doctor_names_the_block(server, doctor, part, answer, told):
    edge(server, part, **answer)
    report = await doctor()
    assert f"FAILED discord Discord has blocked the bot's IP address {told}" in report
    assert "<" not in report and "FAILED token" not in report


@pytest.mark.parametrize(("status", "told"), [(503, "503"), (404, "404"), (200, "a web page")])
async def test_no_other_page_is_quoted_either(server, doctor, status, told):
    edge(server, "users/@me", status)
    report = await doctor()
    assert f"FAILED discord Cannot reach Discord at 127.0.0.1: {told}" in report
    assert "<" not in report


async def test_a_start_says_so_in_one_line(server, new_process):
    edge(server, "gateway/bot", 429, Retry_After="3600")
    code, log = await failure(new_process(DISCORD_GATEWAY_URL=""))
    assert (code, len(log.splitlines())) == (1, 1)
    assert "blocked the bot's IP address (HTTP 429) for 60 more minutes" in log


async def test_so_does_the_log_and_a_blocked_post_is_not_given_up(
    server, bot_in_process, caplog, monkeypatch
):
    monkeypatch.setattr("bot.runtime.scheduler.RETRY_SECONDS", (0.05,))
    duel = await Duel.begin(server, format="single")

    async def block_the_winner(request, handler):
        if "callback" in request.path or "See the board" not in await request.text():
            return await handler(request)
        return web.Response(text=PAGE, status=403, content_type="text/html")

    server.fault = block_the_winner
    await duel.play_out()
    await eventually(lambda: caplog.text.count("blocked the bot's IP address (HTTP 403)") > 2)
    server.fault = None
    await all_delivered(bot_in_process.services)
    assert len([each for each in server.messages.values() if words(each).startswith("🏆")]) == 1
    assert "DOCTYPE" not in caplog.text
