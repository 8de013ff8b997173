"""Draws the dice emoji into bot/artwork. Run it with `make artwork`."""

from PIL import Image, ImageDraw

from bot.platform.emoji import ARTWORK

SIZE, SCALE = 128, 4  # drawn large and scaled down, for smooth edges
WHITE, GOLD, SKY, NAVY, GREY = "#f7f7f2", "#f6b92b", "#8fd0ff", "#16263d", "#8a919c"

CORNERS, SIDES, CENTRE = [(0, 0), (2, 2), (0, 2), (2, 0)], [(0, 1), (2, 1)], [(1, 1)]
PIPS = {
    0: [],
    1: CENTRE,
    2: CORNERS[2:],
    3: CORNERS[2:] + CENTRE,
    4: CORNERS,
    5: CORNERS + CENTRE,
    6: CORNERS + SIDES,
}

Shape = list[tuple[int, int]]
SHIP: list[Shape] = [
    [(24, 84), (104, 84), (90, 102), (38, 102)],
    [(68, 22), (68, 78), (100, 78)],
    [(60, 34), (60, 78), (32, 78)],
]
CAPTAINS_HAT: list[Shape] = [
    [(22, 50), (64, 30), (106, 50), (94, 66), (34, 66)],
    [(34, 71), (94, 71), (94, 80), (34, 80)],
    [(34, 84), (94, 84), (82, 98), (46, 98)],
]


class Die:
    def __init__(self, fill: str | None, edge: str) -> None:
        self._image = Image.new("RGBA", (SIZE * SCALE,) * 2)
        self._draw = ImageDraw.Draw(self._image)
        frame = [SCALE * n for n in (5, 5, SIZE - 5, SIZE - 5)]
        self._draw.rounded_rectangle(frame, 24 * SCALE, fill, edge, 5 * SCALE)

    def dot(self, x: int, y: int, radius: int, colour: str) -> "Die":
        self._draw.circle((x * SCALE, y * SCALE), radius * SCALE, colour)
        return self

    def pips(self, face: int) -> "Die":
        for column, row in PIPS[face]:
            self.dot(35 + 29 * column, 34 + 30 * row, 12, NAVY)
        return self

    def shapes(self, shapes: list[Shape]) -> "Die":
        for shape in shapes:
            self._draw.polygon([(x * SCALE, y * SCALE) for x, y in shape], GREY)
        return self

    def sailor(self, x: int) -> "Die":
        body = [(x - 19, 98), (x - 16, 74), (x - 8, 68), (x + 8, 68), (x + 16, 74), (x + 19, 98)]
        return self.dot(x, 48, 14, GREY).shapes([body])

    def save(self, name: str) -> None:
        small = self._image.resize((SIZE, SIZE), Image.Resampling.LANCZOS)
        small.save(ARTWORK / f"{name}.png", optimize=True)


def main() -> None:
    ARTWORK.mkdir(exist_ok=True)
    for face in PIPS:
        Die(WHITE, GREY).pips(face).save(f"die{face}")
    for face in range(1, 7):
        Die(SKY, "#2f7fc1").pips(face).save(f"stay{face}")
    for face in (6, 5, 4):
        Die(GOLD, "#a8720a").pips(face).save(f"held{face}")
    Die(None, GREY).shapes(SHIP).save("slot6")
    Die(None, GREY).shapes(CAPTAINS_HAT).save("slot5")
    Die(None, GREY).sailor(42).sailor(86).save("slot4")


if __name__ == "__main__":
    main()
