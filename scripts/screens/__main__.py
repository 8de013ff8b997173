"""Plays scenes, and writes their photographs to screens/<language>/."""

import asyncio
import sys
import traceback
from pathlib import Path

import click

from bot.i18n import ENGLISH, LANGUAGES
from scripts.screens.album import Album
from scripts.screens.camera import browser_page
from scripts.screens.scenes import Scene, all_scenes
from scripts.screens.tour import Studio, fresh_tour


async def play(scenes: dict[str, Scene], albums: dict[str, Album]) -> list[str]:
    """Play each scene in each language, and name those that broke."""
    broken = []
    async with browser_page() as page:
        for language, album in albums.items():
            for name, scene in scenes.items():
                try:
                    async with fresh_tour(language, Studio(page, album)) as tour:
                        await scene(tour)
                except Exception:
                    traceback.print_exc()
                    broken.append(f"Broken: {name} in {language}")
            album.write_sheets()
    return broken


def named(names: tuple[str, ...]) -> dict[str, Scene]:
    scenes = all_scenes()
    chosen = {}
    for name in names:
        found = {key: scene for key, scene in scenes.items() if name in (key, *key.split("."))}
        if not found:
            raise click.UsageError(f"There is no scene {name}. Choose from {', '.join(scenes)}.")
        chosen.update(found)
    return chosen or scenes


@click.command()
@click.option(
    "--language", "languages", type=click.Choice(LANGUAGES), multiple=True, default=[ENGLISH]
)
@click.argument("scenes", nargs=-1)
def main(languages: tuple[str, ...], scenes: tuple[str, ...]) -> None:
    """Photograph the SCENES, each named by its function or its module, or else all of them."""
    chosen = named(scenes)
    albums = {language: Album(Path("screens", language)) for language in languages}
    faults = asyncio.run(play(chosen, albums))
    for language, album in albums.items():
        for shot in album.shots:
            click.echo(line := f"{language}/{shot.caption}")
            if shot.too_tall:
                faults.append(f"Too tall: {line}")
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
