"""Keeps one language's photographs, and lays them out on contact sheets."""

import io
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from scripts.screens.camera import WIDTH

ACROSS, PER_SHEET = 4, 8
GAP, LABEL = 16, 28


class Shot(NamedTuple):
    path: Path
    image: Image.Image
    most: int

    @property
    def too_tall(self) -> bool:
        return self.image.height > self.most

    @property
    def caption(self) -> str:
        return f"{self.path.stem}: {self.image.height} px of {self.most}"


class Album:
    """Replaces the pictures in its folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.shots: list[Shot] = []
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob("*.png"):
            old.unlink()

    def add(self, name: str, png: bytes, most: int) -> None:
        path = self.folder / f"{len(self.shots) + 1:02}-{name}.png"
        path.write_bytes(png)
        self.shots.append(Shot(path, Image.open(io.BytesIO(png)), most))

    def write_sheets(self) -> None:
        for number, shots in enumerate(_groups(self.shots, PER_SHEET), 1):
            _sheet(shots).save(self.folder / f"sheet-{number}.png")


def _groups(shots: list[Shot], size: int) -> list[list[Shot]]:
    return [shots[start : start + size] for start in range(0, len(shots), size)]


def _sheet(shots: list[Shot]) -> Image.Image:
    rows = _groups(shots, ACROSS)
    heights = [LABEL + max(shot.image.height for shot in row) + GAP for row in rows]
    sheet = Image.new("RGB", (GAP + ACROSS * (WIDTH + GAP), GAP + sum(heights)), "#111214")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(18)
    for down, row in enumerate(rows):
        for across, shot in enumerate(row):
            x, y = GAP + across * (WIDTH + GAP), GAP + sum(heights[:down])
            pen.text((x, y), shot.caption, "tomato" if shot.too_tall else "white", font)
            sheet.paste(shot.image, (x, y + LABEL))
    return sheet
