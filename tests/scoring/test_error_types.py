import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arabiclab.scoring.error_types import ERROR_TYPES, counts_by_type, error_type
from arabiclab.scoring.maxmatch import maxmatch
from arabiclab.text.alignment import annotate
from arabiclab.text.edits import Annotated, Edit

EXAMPLES = {
    "hamza": ["احمد>أحمد", "إستلم>استلم", "مسئول>مسؤول", "شئ>شيء", "اصدقائه>أصدقاءه", "شاطى>شاطئ"],
    "ta marbuta": ["حديقه>حديقة", "كتابة>كتابه", "اسره>أسرة"],
    "alif maqsura": ["مستشفي>مستشفى", "كرسى>كرسي", "الي>إلى"],
    "punctuation": [">،", ".>", ",>،", "قلم>قلم ."],
    "merge": ["و قلم>وقلم", "و احمد>وأحمد"],
    "split": ["لاأعرف>لا أعرف", "قلمو دفتر>قلم ودفتر"],
    "consonant switch": ["ضلام>ظلام", "تلاته>ثلاثة"],
    "mood and case": ["معلمين>معلمون", "قلم>قلما", "يكتبون>يكتبوا", "اخو>أخي", "قاضي>قاض"],
    "dialect or word choice": ["ليش>لماذا", "واللي>والذي", "شباك>نافذة"],
    "other": ["مكتية>مكتبة", "جمييييل>جميل", ">في", "كتبو>كتبوا", "قلمه>قلمها", "أ ب>ب أ", "a>b"],
}
lines = st.lists(st.sampled_from(["ان", "أن", "و", "وأن", "،", "ً", "ء"]), max_size=8).map(" ".join)


@pytest.mark.parametrize("expected", ERROR_TYPES)
def test_examples_of_each_type(expected):
    found = {example: error_type(*example.split(">")) for example in EXAMPLES[expected]}
    assert found == dict.fromkeys(EXAMPLES[expected], expected)


def test_a_correct_edit_is_filed_with_its_gold_edit():
    edits = (Edit(0, 1, "أحمد", ("سمير",)), Edit(4, 5, "حديقة"))
    gold = [Annotated("احمد يلعب مع أخيه حديقه", (edits,))]
    counts = counts_by_type(maxmatch(["سمير يلعب مع أخيه حديقه ."], gold), gold)[0]
    found = {name: row for name, row in zip(ERROR_TYPES, counts.tolist(), strict=True) if any(row)}
    assert found == {"hamza": [1, 1, 1], "ta marbuta": [0, 0, 1], "punctuation": [0, 1, 0]}


@given(lines, lines, lines)
def test_types_sum_to_the_counts(source, target, output):
    gold = [annotate(source, target)]
    score = maxmatch([output], gold)
    assert np.array_equal(counts_by_type(score, gold).sum(axis=1), score.counts)
