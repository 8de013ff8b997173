"""Finds the messages that stand for nothing that is stored: pings, offers and strays."""

import re
from collections.abc import Iterator

from bench.soak.audit.promises import Fault
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bot.tables.table import Table
from tests.support.players import buttons, words

# These name nothing, if they are posted only once all is over.
NAMELESS_ENDS = re.compile("Table closed|Nobody played|expired before|moved to a thread")


def leftover_faults(scene: Scene, tables: list[Table]) -> Iterator[Fault]:
    witness, judged = scene.witness, {table.id for table in tables if table.match or table.due_at}
    for message in list(scene.server.messages.values()):
        if message.private or not scene.is_sure(message.place):
            continue
        where = f"channel {message.place.channel_id}: {words(message)[:60]!r}"
        match witness.subjects.get(message.id):
            case None if not NAMELESS_ENDS.search(words(message)):
                yield Fault("a message stands that belongs to nothing", where)
            case Kind.PING, _:
                yield Fault("a ping still stands", where)
            case Kind.WELCOME, channel if len(witness.standing(Kind.WELCOME, channel)) > 1:
                yield Fault("a welcome stands more than once", where)
            case Kind.BOARD, id if id not in judged:
                if len(witness.standing(Kind.BOARD, id)) > 1:
                    yield Fault("an offer stands more than once", where)
                elif {"accept", "join"} & buttons(message).keys():
                    yield Fault("an offer that is over can still be taken up", where)
