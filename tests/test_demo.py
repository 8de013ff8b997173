import asyncio
import os
import sys

import pytest
from playwright.async_api import async_playwright, expect

from scripts.screens.camera import chromium


async def test_a_turn_in_the_demo_in_a_real_browser(tmp_path):
    if not chromium():
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("no Chromium on PATH")
    demo = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bot", "demo", cwd=tmp_path, stdout=asyncio.subprocess.PIPE
    )
    try:
        url = (await asyncio.wait_for(demo.stdout.readline(), 60)).split()[-1].decode()
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=chromium())
            page = await browser.new_page()
            await page.goto(url)
            channel = page.locator("#channel-message-list")

            def button(label):
                return channel.get_by_role("button", name=label, exact=True)

            expect.set_options(timeout=20_000)
            await expect(channel).to_contain_text("Welcome to the demo")
            await button("Play the computer").click()
            keep = channel.get_by_role("button", name="Keep")
            for rolls_left in ("3 rolls left", "2 rolls left", "1 roll left"):
                await expect(channel).to_contain_text(rolls_left)
                if await keep.is_enabled():
                    await keep.click()
                    break
                await button("Roll").click()
            await expect(channel).to_contain_text("Round 2 of 5")
            die = channel.locator("img[alt*=die]").first
            await expect(die).to_have_js_property("naturalWidth", 128)
    finally:
        demo.kill()
        await demo.wait()
