"""The demo in a browser, at a phone's width."""

import asyncio
import os
import re
import sys
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

from bot.demo.page import open_page
from bot.demo.visit import open_visit
from scripts.screens.camera import chromium
from tests.support.world import LoadedDice

EIGHT, TWELVE = (6, 5, 4, 4, 4), (6, 5, 4, 6, 6)


@pytest.fixture(autouse=True)
def needs_chromium():
    if not chromium():
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("no Chromium on PATH")


class Phone:
    def __init__(self, page):
        self.page = page
        self.messages = page.locator(".channel-message")
        self.send = page.locator("#send-message")

    def button(self, name):
        name = re.compile(f"^({name})$")
        return self.messages.get_by_role("button", name=name, disabled=False).last

    async def press(self, name):
        await in_view(self.button(name))
        await self.button(name).click()

    async def pick(self, way):
        await self.page.get_by_role("button", name="Ways to play").click()
        await self.press(way)

    async def type(self, command):
        await self.page.locator("#channel-composer-input").fill(f"/{command}")
        await self.page.get_by_role("option", name=f"/{command}").first.click()


async def in_view(part):
    await expect(part).to_be_in_viewport(ratio=0.95)


@asynccontextmanager
async def phone_at(url):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium())
        page = await browser.new_page(viewport={"width": 390, "height": 700})
        expect.set_options(timeout=20_000)
        await page.goto(url)
        yield Phone(page)


@asynccontextmanager
async def visiting(*rolls):
    dice = LoadedDice()
    async with open_visit(dice) as visit:
        dice.load(*rolls)
        async with open_page(visit) as preview, phone_at(preview.url) as phone:
            yield phone


@pytest.fixture
async def demo(tmp_path):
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


async def test_from_the_command_to_a_first_roll_and_a_stop(demo, tmp_path):
    said = await asyncio.wait_for(demo.stdout.readuntil(b"The demo is at "), 60)
    assert b"Reset Token" in said and b"shipbot demo" not in said
    async with phone_at((await demo.stdout.readline()).decode().strip()) as phone:
        await in_view(phone.messages.filter(has_text="Ahoy, Anne!"))
        await expect(phone.messages).to_have_count(1)
        for label in ("The computer", "Start", "Roll"):
            await phone.press(label)
        die = phone.messages.last.locator("img[alt*=die]").first
        await expect(die).to_have_js_property("naturalWidth", 128)

        await phone.pick("Daily voyage")  # which keeps the others busy
        await in_view(phone.messages.filter(has_text="Turn 1 of 5"))
        (database,) = tmp_path.glob("*/demo.db")
        demo.terminate()
        assert await demo.wait() == 0
    assert not database.parent.exists()
    assert (tmp_path / "stderr").read_text() == ""


async def test_send_is_on_the_screen_for_every_command():
    async with open_visit() as visit, open_page(visit) as preview, phone_at(preview.url) as phone:
        commands = visit.anne.available_commands(visit.channel)
        assert {"ship", "challenge", "allhands"} < set(commands)
        for command in commands:
            await phone.type(command)
            await in_view(phone.send)
            await phone.page.locator(".command-context-close").click()


async def test_annes_last_roll_is_seen_and_a_link_leads_to_its_message():
    async with visiting(TWELVE, EIGHT, EIGHT, EIGHT) as phone:
        await phone.press("A table of four")
        await in_view(phone.messages.filter(has_text="Dev are in"))
        for label in ("Start", "Roll", "Keep 12"):
            await phone.press(label)
        board = phone.messages.nth(1)
        await in_view(board.filter(has_text="Anne kept cargo 12").filter(has_text="@Ben"))
        link = phone.page.get_by_role("link", name="See the board")
        await in_view(link)
        await expect(phone.page.locator("a[href*='discord.com']")).to_have_count(0)

        await phone.pick("Leaderboard")
        await in_view(phone.messages.nth(3))
        await phone.pick("How to play")
        await in_view(phone.messages.nth(4))
        await expect(board).not_to_be_in_viewport()
        await link.dispatch_event("click")
        await in_view(board)
        assert len(phone.page.context.pages) == 1


async def test_a_press_on_a_board_that_has_just_changed_does_what_its_button_said():
    async with visiting(TWELVE, EIGHT) as phone:
        await phone.press("A duel")
        await in_view(phone.button("Roll"))
        for label in ("Roll", "Keep 12"):
            await phone.press(label)
        await in_view(phone.messages.filter(has_text="@Ben"))
        ben_rolled, pressed = asyncio.Event(), asyncio.Event()

        async def lag(route):
            while not (pressed.is_set() or ben_rolled.is_set()):
                if "Keep 8" in await (await route.fetch()).text():
                    ben_rolled.set()
            await pressed.wait()
            await route.continue_()

        await phone.page.route("**/api/state", lag)
        await asyncio.wait_for(ben_rolled.wait(), 20)
        await phone.press("More")  # where Keep 8 is by now
        pressed.set()
        await in_view(phone.button("Forfeit"))


async def test_a_long_round_closes_once_everyone_has_played():
    dice = LoadedDice()
    async with open_visit(dice) as visit:
        await visit.anne.slash(visit.channel, "allhands", turns=1, minutes=60)
        dice.load(EIGHT, EIGHT, EIGHT, TWELVE)
        await visit.others.catch_up()
        async with open_page(visit) as preview, phone_at(preview.url) as phone:
            for label in ("Take my turn", "Roll", "Keep 12"):
                await phone.press(label)
            await in_view(phone.messages.last.filter(has_text="Anne wins"))


async def test_ways_to_play_finds_the_card_behind_many_messages():
    async with open_visit() as visit:
        for number in range(60):
            await visit.anne.send(visit.channel, f"Message {number}")
        async with open_page(visit) as preview, phone_at(preview.url) as phone:
            await in_view(phone.messages.filter(has_text="Message 59"))
            await phone.pick("The computer")
            await in_view(phone.button("Start"))


async def test_an_admin_sets_up_with_a_search_for_a_zone():
    async with visiting() as phone:
        page, card = phone.page, phone.messages.last
        await phone.type("shipadmin")
        await phone.send.click()
        await phone.press("Set up")
        await phone.press("Find my time zone")
        await page.get_by_role("textbox", name="Your country").fill("India")
        await page.get_by_role("button", name="Submit").click()
        await expect(card).to_contain_text("Kolkata, India")
        await card.get_by_role("combobox").filter(has_text="Every Friday").click()
        await page.get_by_role("option", name="Every Monday").click()
        await expect(card.get_by_role("combobox").filter(has_text="Every Monday")).to_be_visible()
        await phone.press("Start")
        await expect(phone.messages.filter(has_text="All set")).to_contain_text("Jan 5, 2026")
