"""The one way to show a ranking."""

import random
import re

from cogs.ui.names import width
from cogs.ui.ranking import ROW, Place, own_place, podium, rows
from data.records import Player

NAMES = ["Al", "Anne", "Cleo", "Maximiliane Schmidt", "W" * 32, "山田太郎", "Christopher", "Bo"]


def ranked(scores, names=NAMES):
    return [
        Place(1 + scores.index(score), Player(id, name), str(score))
        for id, (score, name) in enumerate(zip(scores, names, strict=False), 1)
    ]


def plain(lines):
    return [re.sub(r"[*\\]", "", line) for line in lines]


def test_equal_scores_share_a_medal_and_the_next_is_skipped():
    assert plain(podium(ranked([9, 9, 4, 2]))) == ["🥇 Al and Anne · 9", "🥉 Cleo · 4"]
    assert plain(rows(ranked([9, 9, 4]), reader=2)) == ["🥇 Al · 9", "🥇 Anne · 9 ◂", "🥉 Cleo · 4"]


def test_a_podium_names_as_many_as_fit_and_counts_the_rest():
    assert plain(podium(ranked([9] * 6))) == ["🥇 Al, Anne, Cleo and 3 more · 9"]
    assert plain(podium(ranked([9, 4]), unlisted=4)) == ["🥇 Al · 9", "🥈 Anne and 4 more · 4"]


def test_every_row_fits_a_line_and_a_podium_leaves_nobody_uncounted():
    rng = random.Random(654)
    for _ in range(300):
        scores = sorted(rng.choices((0, 7, 60), k=rng.randint(1, 8)), reverse=True)
        places = ranked(scores, rng.choices(NAMES, k=8))
        top = plain(podium(places))
        for line in top + plain(rows(places, reader=1)):
            assert width(line.partition(" ")[2]) <= ROW + 1e-9, line
        for line in top:
            names, _, score = line.rpartition(" · ")
            named, more = re.fullmatch(r"(.*?)(?: and (\d+) more)?", names).groups()
            assert len(re.split(", | and ", named)) + int(more or 0) == scores.count(int(score))


def test_a_place_has_a_medal_only_once_it_is_final_and_had_rivals():
    said = [own_place(1, 3, final=False), own_place(1, 1, final=True), own_place(2, 3, final=True)]
    assert plain(said) == ["Place 1 of 3 so far", "Place 1 of 1", "🥈 Place 2 of 3"]
