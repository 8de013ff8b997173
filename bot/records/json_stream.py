"""Reads JSON values from a file one at a time, in bounded memory."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

import ijson

from bot.encoding import BOM, encoding_of

CHUNK = 64 * 1024
# For one value. The longest matches, pretty-printed, come to 1.6 MB and 82,000 parts, 5 deep.
MAX_BYTES, MAX_PARTS, MAX_DEPTH = 8_000_000, 400_000, 20
DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class BadJson(Exception):
    """Why the next value cannot be read."""


def json_values(file: BinaryIO) -> Iterator[Any]:
    """Each value in the file. An array at the top gives its items instead."""
    size = parts = depth = 0
    builder = ijson.ObjectBuilder()

    def measured(chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Counts on the way in, because the parser says nothing until a string has ended."""
        nonlocal size
        for chunk in chunks:
            if size > MAX_BYTES:
                raise BadJson(f"one value is larger than {MAX_BYTES // 10**6} MB")
            size += len(chunk)
            yield chunk

    for event, value in _events(measured(_as_utf8(file))):
        if (parts := parts + 1) > MAX_PARTS:
            raise BadJson(f"one value has more than {MAX_PARTS:,} parts")
        if depth == 0 and event in ("start_array", "end_array"):
            continue
        if (depth := depth + DEPTH_CHANGE.get(event, 0)) > MAX_DEPTH:
            raise BadJson(f"one value is nested more than {MAX_DEPTH} deep")
        builder.event(event, value)
        if depth == 0:
            yield builder.value
            size, parts, builder = 0, 0, ijson.ObjectBuilder()


def _as_utf8(file: BinaryIO) -> Iterator[bytes]:
    if not (head := file.read(CHUNK)):
        raise BadJson("it is empty")
    if not (encoding := encoding_of(head)):
        raise BadJson("it is not UTF-8 or UTF-16 text")
    texts = codecs.iterdecode(chain([head], iter(partial(file.read, CHUNK), b"")), encoding)
    # The parser sees that a last string is unclosed only at a line's end.
    return filter(None, (text.replace(BOM, "").encode() for text in chain(texts, "\n")))


def _events(utf8: Iterator[bytes]) -> Iterator[tuple[str, Any]]:
    try:
        yield from ijson.basic_parse(ijson.from_iter(utf8), multiple_values=True, use_float=True)
    except UnicodeError:
        raise BadJson("it is not in one encoding throughout, UTF-8 or UTF-16") from None
    except ijson.JSONError as error:
        # Only its first words, because the rest quotes the file.
        why = re.search(r"[A-Za-z][\w ,:()-]{4,80}", str(error), re.ASCII)
        raise BadJson(f"it is not JSON ({why[0]})" if why else "it is not JSON") from None
