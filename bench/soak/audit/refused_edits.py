"""Shows whether a winner's message waits for the edit of its round's card."""

from aiohttp import web

from bench.soak.audit.promises import Fault
from bench.soak.scene import Scene, comes_true
from bench.soak.subjects import Kind
from tests.support.limits import too_many_edits
from tests.support.players import buttons, command, press, reply_to
from tests.support.wire import Handler

PATIENCE = 8  # seconds: fewer than the bot gives an edit before it gives up


async def end_with_edits_refused(scene: Scene) -> set[Fault]:
    """Play a round while nothing else goes wrong, and refuse its card's edits as it ends."""
    server, witness = scene.server, scene.witness
    user, place = server.new_id(), server.new_place()
    card = await reply_to(await command(server, user, place, "allhands", turns=1))
    id = int(buttons(card)["hands_turn"].split(":")[2])
    board = await reply_to(await press(server, user, card, buttons(card)["hands_turn"]))
    await comes_true(lambda: "roll" in buttons(board), PATIENCE)
    await reply_to(await press(server, user, board, buttons(board)["roll"]))

    async def refuse_edits(request: web.Request, handler: Handler) -> web.StreamResponse:
        named = request.match_info
        call = server.calls.get(named.get("token", ""))
        of_card = named.get("message") == str(card.id) or (call and call.original is card)
        return too_many_edits() if request.method == "PATCH" and of_card else await handler(request)

    server.fault = refuse_edits
    question = await reply_to(await press(server, user, card, buttons(card)["hands_close"]))
    await press(server, user, question, buttons(question)["hands_close_yes"])
    came = await comes_true(lambda: witness.standing(Kind.ROUND_WINNER, id), PATIENCE)
    server.fault = None
    return set() if came else {Fault("a winner's message waited for an edit", f"round {id}")}
