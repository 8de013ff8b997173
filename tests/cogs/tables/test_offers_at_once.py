"""Challenges that are accepted at the same moment, in a channel with room for one."""

import asyncio

from tests.support.players import buttons, command, press, reply_to
from tests.support.world import eventually


async def test_one_takes_the_channel_and_a_double_tap_opens_one_thread(server, bot_in_process):
    place, offers = server.new_place(), {}
    for _ in range(2):
        host, guest = server.new_id(), server.new_id()
        offers[guest] = await reply_to(await command(server, host, place, "ship", opponent=guest))

    async def accept(*guests):
        ids = {guest: buttons(offers[guest])["accept"] for guest in guests}
        calls = [await press(server, guest, offers[guest], ids[guest]) for guest in guests]
        assert None not in await asyncio.gather(*(call.seconds() for call in calls))

    def threads():
        return [each for each in server.places.values() if each.parent_id]

    def in_play():
        return [each.place for each in server.messages.values() if "roll" in buttons(each)]

    first, second = offers
    await accept(first, second, second)
    if "accept" in buttons(offers[second]) and not threads():
        await accept(second, second)
    await eventually(lambda: len(in_play()) == 2 and "accept" not in buttons(offers[second]))
    assert in_play() == [place, *threads()]
