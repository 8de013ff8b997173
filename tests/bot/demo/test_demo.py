import asyncio
import os
import re
import sys
from asyncio.subprocess import PIPE

import pytest
from playwright.async_api import async_playwright, expect

from scripts.screens.camera import chromium


@pytest.fixture
async def demo(tmp_path):
    if not chromium():
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("no Chromium on PATH")
    env = {name: value for name, value in os.environ.items() if name != "DISCORD_TOKEN"}
    env["TMPDIR"] = str(tmp_path)
    command = sys.executable, "-m", "bot", "run", "--or-demo"
    with (tmp_path / "stderr").open("w") as errors:
        process = await asyncio.create_subprocess_exec(
            *command, cwd=tmp_path, env=env, stdout=PIPE, stderr=errors
        )
    yield process
    if process.returncode is None:
        process.kill()
        await process.wait()


async def test_the_demo_on_a_phone(demo, tmp_path):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium())
        page = await browser.new_page(viewport={"width": 390, "height": 750})
        said = await asyncio.wait_for(demo.stdout.readuntil(b"The demo is at "), 60)
        assert b"Reset Token" in said and b"shipbot demo" not in said
        await page.goto((await demo.stdout.readline()).decode().strip())
        expect.set_options(timeout=20_000)
        messages = page.locator(".channel-message")
        reply = messages.last

        def button(name):
            return reply.get_by_role("button", name=re.compile(f"^({name})$"), disabled=False)

        async def in_view(part):
            await expect(part).to_be_in_viewport(ratio=0.95)

        async def command(name, member=None):
            await page.locator("#channel-composer-input").fill(f"/{name}")
            await page.get_by_role("option", name=f"/{name}").click()
            if member:
                await page.get_by_role("option", name=member).click()
            await page.locator("#send-message").click()

        await in_view(reply.filter(has_text="Ahoy, Anne!"))
        await expect(messages.get_by_role("button", name="Play")).to_have_count(1)
        await expect(messages).to_have_count(1)

        await command("challenge", "Ben (simulated)")
        await in_view(reply.get_by_text("your turn"))
        await in_view(button("Roll"))
        await expect(reply.locator("img[alt*=die]").first).to_have_js_property("naturalWidth", 128)

        await command("allhands")
        await in_view(button("Take my turn"))
        move = button(r"Take my turn|Quick roll|Keep \d+|Again")
        while await move.inner_text() != "Again":
            await move.click()
            await in_view(move)
        await in_view(reply.filter(has_text="wins"))

        await command("leaderboard")
        await in_view(reply.filter(has_text="Wins").get_by_text("(simulated)").first)

    (database,) = tmp_path.glob("*/demo.db")
    demo.terminate()
    assert await demo.wait() == 0
    assert not database.parent.exists()
    assert (tmp_path / "stderr").read_text() == ""
