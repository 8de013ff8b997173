"""Brings the translations in line with the source. `python -m scripts.strings it` adds Italian."""

import sys
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from bot.i18n import LANGUAGES, LOCALES

ROOT = Path(__file__).parent.parent


def source_strings() -> Catalog:
    template = Catalog()
    for package in ("bot", "cogs"):
        for _file, _line, message, _comments, _context in extract_from_dir(ROOT / package):
            template.add(message)
    return template


def read_language(code: str) -> Catalog:
    path = LOCALES / f"{code}.po"
    if not path.exists():
        return Catalog(code, header_comment="", project="ship-captain-crew", fuzzy=False)
    with path.open("rb") as file:
        return read_po(file)


def main() -> None:
    template = source_strings()
    for code in {*LANGUAGES[1:], *sys.argv[1:]}:
        catalogue = read_language(code)
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with (LOCALES / f"{code}.po").open("wb") as file:
            write_po(file, catalogue, width=0, ignore_obsolete=True)


if __name__ == "__main__":
    main()
