from tests.support.players import buttons, command, press, reply_to, words
from tests.support.world import eventually


async def test_a_double_tap_shares_once(server, bot_in_process):
    board = await reply_to(await command(server, 1, server.new_place(), "daily"))
    await eventually(lambda: "roll" in buttons(board))
    while "share" not in (offered := buttons(board)):
        await reply_to(await press(server, 1, board, offered.get("keep") or offered["roll"]))
    taps = [await press(server, 1, board, offered["share"]) for _ in range(2)]
    answers = [words(await reply_to(tap)) for tap in taps]
    assert sorted("already shared" in answer for answer in answers) == [False, True]
