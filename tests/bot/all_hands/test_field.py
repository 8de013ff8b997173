from hypothesis import given
from hypothesis import strategies as st

from bot.all_hands.field import Field
from data.records import EntryRow, Player

MEMBERS, STAGES = range(1, 7), range(3)
members = st.sampled_from(MEMBERS)
# A member alone is forgotten. A score of None is an entry that is unfinished or void.
changes = members | st.tuples(members, st.sampled_from((0, *STAGES)), st.none() | st.integers(0, 2))


@given(st.lists(changes, min_size=10, max_size=40))
def test_a_field_agrees_with_a_plain_sort(changes):
    field, scores = Field(), {}
    for change in changes:
        if isinstance(change, int):
            field.drop(change)
            scores.pop(change, None)
        else:
            id, stage, score = change
            field.put(EntryRow(0, id, Player(id, ""), stage, False, score))
            scores.setdefault(id, {})[stage] = score

        lines = {
            id: [-1 if theirs.get(stage) is None else theirs[stage] for stage in STAGES]
            for id, theirs in scores.items()
            if theirs.get(0) is not None
        }
        order = sorted(lines, key=lines.get, reverse=True)
        ranks = {id: 1 + sum(other > lines[id] for other in lines.values()) for id in lines}
        assert [(rank, player.id, score) for rank, player, score, _ in field.ranking()] == [
            (ranks[id], id, lines[id][0]) for id in order
        ]
        assert [field.rank(id) for id in MEMBERS] == [ranks.get(id) for id in MEMBERS]
        assert (len(field), field.ranked) == (len(scores), len(lines))
        for stage in STAGES:
            made = [line[stage] for line in lines.values() if line[stage] >= 0]
            assert field.best(stage) == max(made, default=None)
            level = [id for id in lines if lines[id][: stage + 1] == lines[order[0]][: stage + 1]]
            assert [player.id for player in field.leaders(stage + 1)] == level
