"""Reads JSON values from a file one at a time."""

import codecs
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

import ijson

from bot.encoding import BOM, encoding_of

CHUNK = 64 * 1024
DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class BadJson(Exception):
    """Why the next value cannot be read."""


def json_values(file: BinaryIO) -> Iterator[Any]:
    """Each value in the file. An array at the top gives its items instead."""
    depth, builder = 0, ijson.ObjectBuilder()
    for event, value in _events(file):
        if depth == 0 and event in ("start_array", "end_array"):
            continue
        depth += DEPTH_CHANGE.get(event, 0)
        builder.event(event, value)
        if depth == 0:
            yield builder.value
            builder = ijson.ObjectBuilder()


def _events(file: BinaryIO) -> Iterator[tuple[str, Any]]:
    if not (head := file.read(CHUNK)):
        return
    if not (encoding := encoding_of(head)):
        raise BadJson("it is not UTF-8 or UTF-16 text")
    texts = codecs.iterdecode(chain([head], iter(partial(file.read, CHUNK), b"")), encoding)
    # The parser takes plain UTF-8, and sees that a last string is unclosed only at a line's end.
    utf8 = filter(None, (text.replace(BOM, "").encode() for text in chain(texts, "\n")))
    try:
        yield from ijson.basic_parse(ijson.from_iter(utf8), multiple_values=True, use_float=True)
    except UnicodeError:
        raise BadJson("it is not in one encoding throughout, UTF-8 or UTF-16") from None
    except ijson.JSONError as error:
        raise BadJson(f"it is not JSON ({str(error).splitlines()[0]})") from None
