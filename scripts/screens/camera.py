"""Photographs messages in one browser page."""

import shutil
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from playwright.async_api import Page, async_playwright
from simcord import ChannelHandle, Env, MemberActor

from bot.demo import artwork
from bot.demo.internals import renew_menus

WIDTH, HEIGHT = 390, 1500
# From the page's start, since it greys out its buttons for a moment whenever its room changes.
HIDE_TOOLBARS = """
const sheet = new CSSStyleSheet();
sheet.replaceSync(`
    [data-workbench], .drawer-scrim, .preview-helper { display: none !important }
    html, body, .preview-app { min-width: 0 !important }
    .preview-workspace { display: flex !important }
    .preview-stage { overflow: hidden !important }
    * { transition: none !important }
`);
document.adoptedStyleSheets = [sheet];
"""


def chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)


@asynccontextmanager
async def browser_page() -> AsyncIterator[Page]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium())
        page = await browser.new_page(
            viewport={"width": WIDTH, "height": HEIGHT}, reduced_motion="reduce"
        )
        await page.add_init_script(HIDE_TOOLBARS)
        yield page


class Camera:
    """Steers a preview by its own controls, since SimCord's screenshots each load it anew."""

    def __init__(self, page: Page, env: Env, members: Sequence[MemberActor], locale: str) -> None:
        self._page, self._env, self._members, self._locale = page, env, members, locale
        renew_menus()
        self._preview = AsyncExitStack()
        self._showing: tuple[int, int] | None = None

    async def photograph(self, channel: ChannelHandle, id: int, viewer: MemberActor) -> bytes:
        """Return a PNG of one message, as the viewer sees it."""
        page = self._page
        if self._showing == (channel.id, len(self._members)):
            await self._use("#refresh", "click")
        else:
            await self._open(channel)
        if await page.evaluate("simcordPreview.viewerId") != str(viewer.id):
            await self._fill("#viewer-picker", viewer.id)
            await self._use("#viewer-picker", "change")
        if await page.evaluate("simcordPreview.targetId") != str(id):
            await self._fill("#message-exact-id", id)
            await self._use("#message-exact-form", "submit")
        if await page.evaluate("simcordPreview.targetId") != str(id):
            raise LookupError(f"{viewer.name} cannot see message {id}")
        clip = await page.locator("#focused-content").bounding_box()
        return await page.screenshot(clip=clip)

    async def close(self) -> None:
        await self._page.goto("about:blank")
        await self._preview.aclose()

    async def _open(self, channel: ChannelHandle) -> None:
        await self.close()
        preview = self._env.preview(
            channel,
            viewers=self._members,
            display="fixed",
            width=WIDTH,
            height=HEIGHT,
            locale=self._locale,
            assets=artwork(self._env),
        )
        await self._preview.enter_async_context(preview)
        await self._page.goto(preview.url)
        await self._ready()
        self._showing = channel.id, len(self._members)

    async def _fill(self, control: str, value: int) -> None:
        await self._page.eval_on_selector(control, "(c, value) => c.value = value", str(value))

    async def _use(self, control: str, event: str) -> None:
        await self._page.dispatch_event(control, event)
        await self._ready()

    async def _ready(self) -> None:
        await self._page.wait_for_function("() => window.simcordPreview?.ready")
