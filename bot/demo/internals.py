"""What the demo needs of SimCord and its preview, which offer no hook for it.

pyproject.toml holds SimCord to one minor version for this, and tests/bot/demo covers it.
"""

import zlib
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from functools import cache
from pathlib import Path
from typing import Any

from aiohttp import web
from simcord.preview import _action_plans, _component_projection

from bot.demo.reading import walk

DRAWINGS_KEPT = 64
RELATIVE = "'style': 'R'"  # in a timestamp that SimCord has parsed


def wrap_actions(preview: Any, around: Callable[[], AbstractAsyncContextManager[None]]) -> None:
    """Run whatever is done on a preview's page inside `around`, before the page is answered."""
    act = preview._action

    async def wrapped(*arguments: Any) -> Any:
        async with around():
            return await act(*arguments)

    preview._action = wrapped


def add_controls(preview: Any, controls: Mapping[str, Callable[[], Awaitable[object]]]) -> None:
    """Take more kinds of action from a preview's page, which SimCord authorises like its own."""
    act = preview._action

    async def with_controls(page_id: str, body: Any) -> Any:
        if not (isinstance(body, dict) and (control := controls.get(str(body.get("kind"))))):
            return await act(page_id, body)
        await control()
        return {}

    preview._action = with_controls


def add_to_drawings(preview: Any, status: Callable[[], Mapping[str, object]]) -> None:
    """Send the page a status with each drawing, and have it keep its timestamps true.

    SimCord draws a message anew only when it differs, so it would say "in 9 hours" for ever.
    """
    payload = preview._page_payload

    def extended(page: Any) -> Any:
        drawing = payload(page)
        messages = {}
        for id, message in drawing["messages"].items():
            now = preview.capture_time.timestamp() // 60 if RELATIVE in repr(message) else None
            messages[id] = {**message, "drawn_for": [preview.timezone, now]}
        return {**drawing, "messages": messages, "demo": status()}

    preview._page_payload = extended


def accept_late_actions(preview: Any) -> None:
    """Take a command or a press that was made just before a redraw, as Discord would.

    SimCord drops it, as it knows a button by its place, where another may stand by now.
    """
    publish, act = preview._publish, preview._action
    drawings: deque[tuple[str, int, dict[str, str]]] = deque(maxlen=DRAWINGS_KEPT)

    def remember(page: Any, **options: Any) -> None:
        publish(page, **options)
        drawings.append((page.id, page.revision, _controls(page)))

    async def act_on_latest(page_id: str, body: Any) -> Any:
        page = preview._get_page(page_id)
        if isinstance(body, dict):
            latest = {**body, "published_revision": page.revision}
            if body.get("kind") not in ("click", "select"):
                body = latest
            else:
                drawn = page_id, body.get("published_revision")
                seen = next((each[2] for each in drawings if each[:2] == drawn), {})
                meant = seen.get(body.get("control_key", ""))
                for place, control in _controls(page).items():
                    if control == meant:
                        body = {**latest, "control_key": place}
        return await act(page_id, body)

    preview._publish, preview._action = remember, act_on_latest


def _controls(page: Any) -> dict[str, str]:
    """Which button or menu is in each place."""
    return {
        each["control_key"]: f"{id}/{each['custom_id']}"
        for id, message in page.snapshot["messages"].items()
        for each in walk(message["components"])
        if "custom_id" in each
    }


@cache
def renew_menus() -> None:
    """Have every preview show what the bot says is picked in a menu, as Discord does.

    SimCord knows a menu by its place, and goes on showing the first choice that it saw there.
    """

    def with_choice(key: str | None, part: Mapping[str, Any]) -> str | None:
        picked = [each["value"] for each in part.get("options", ()) if each.get("default")]
        picked += [str(each["id"]) for each in part.get("default_values", ())]
        return f"{key}-{zlib.crc32(repr(picked).encode())}" if key and picked else key

    drawing: Any = _component_projection
    acting: Any = _action_plans
    drawn, found = drawing._control_key, acting._component_key
    drawing._control_key = lambda scope, part, path: with_choice(drawn(scope, part, path), part)
    acting._component_key = lambda part, path, id: with_choice(found(part, path, id), part)


def extend_files(preview: Any, additions: Mapping[str, str]) -> None:
    """Add text to the end of the page's own files, by their paths. Call it before it is served."""
    serve = preview._server._static

    async def extended(request: Any) -> Any:
        response = await serve(request)
        if request.path in additions:
            response.text += additions[request.path]
        return response

    preview._server._static = extended


def add_pictures(preview: Any, pictures: Mapping[str, Path]) -> None:
    """Serve more files, by their paths. Call it before the page is served."""
    server = preview._server
    serve = server._static

    async def with_pictures(request: Any) -> Any:
        if picture := pictures.get(request.path):
            return web.FileResponse(picture, headers={"Cache-Control": "max-age=3600"})
        return await serve(request)

    server._STATIC_FILES = {**server._STATIC_FILES, **dict.fromkeys(pictures)}
    server._static = with_pictures


def redraw(preview: Any) -> None:
    """Unlike `refresh`, this does not wait, so no page can fetch the drawing that it replaces."""
    preview._advance_presentation_time()
    for page in list(preview._pages.values()):
        if page is not preview._python:  # which nobody looks at
            preview._publish(page, reason="refresh")


def scroll_to(preview: Any, message_id: int) -> None:
    """Have a preview's pages bring a message into view when they are next drawn."""
    for page in preview._pages.values():
        page.target_id, page.window_end_id = message_id, None
