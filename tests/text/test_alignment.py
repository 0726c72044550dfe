import pytest
from hypothesis import given
from hypothesis import strategies as st

from arabiclab.data.m2 import read_m2
from arabiclab.text.alignment import annotate
from arabiclab.text.edits import Edit

lines = st.text("اأهةو ،a \t\u2028", max_size=40)


@pytest.mark.parametrize(
    ("source", "target", "edits"),
    [
        ("زرع احمد شجره", "زرع أحمد شجرة .", [(1, 2, "أحمد"), (2, 3, "شجرة"), (3, 3, ".")]),
        ("قلم و اوراق", "قلم ، وأوراق", [(1, 1, "،"), (1, 3, "وأوراق")]),
        ("لااحب الضلام", "لا أحب الظلام", [(0, 1, "لا أحب"), (1, 2, "الظلام")]),
        ("نام نام الطفل ,", "نام الطفل .", [(1, 2, ""), (3, 4, ".")]),
        ("ذهب السوك", "ذهب إلى السوق", [(1, 1, "إلى"), (1, 2, "السوق")]),
        ("نعم . . .", "نعم ...", [(1, 4, "...")]),
        ("", "نعم", [(0, 0, "نعم")]),
        ("نعم", "نعم", []),
    ],
)
def test_edits_are_as_an_annotator_would_write_them(source, target, edits):
    assert annotate(source, target).edits == tuple(Edit(*edit) for edit in edits)


@given(lines, lines)
def test_the_edits_lead_to_the_target(source, target):
    assert annotate(source, target).target == " ".join(target.split())


def test_long_unrelated_lines_round_trip():
    target = " ".join(f"b{number}" for number in range(5000))
    assert annotate("a " * 4000, target).target == target


def test_nearly_all_of_qalbs_own_edits_are_found(real_data):
    gold = read_m2(next(real_data("qalb").rglob("QALB-2014-L1-Dev.m2")))
    found = sum(len({*annotate(each.source, each.target).edits} & {*each.edits}) for each in gold)
    assert found > 0.97 * sum(len(each.edits) for each in gold)
