"""Names the text encoding of a file that someone saved."""

# No Windows code page: with one on offer, sound UTF-8 is often taken for it.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
BOM = "\ufeff"


def encoding_of(content: bytes) -> str | None:
    """One of `ENCODINGS`, or None if the content is text in none of them."""
    from charset_normalizer import from_bytes  # a bot with no file to read is spared its memory

    # Tokens and seeds do not look like prose, so no amount of "mess" rules an encoding out.
    best = from_bytes(content, cp_isolation=ENCODINGS, threshold=100).best()
    return best.encoding if best else None
