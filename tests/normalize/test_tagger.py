import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from arabiclab.data.m2 import read_m2
from arabiclab.data.sample import sample_sentences
from arabiclab.data.web_noise import add_web_errors
from arabiclab.errors import InputError
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.normalize.tagger import encoding, material
from arabiclab.normalize.tagger.decisions import Choices, choose, make_edits
from arabiclab.normalize.tagger.normalizer import Tagger
from arabiclab.normalize.tagger.quick import QuickTagger
from arabiclab.normalize.tagger.register import rewritten
from arabiclab.normalize.tagger.settings import BUNDLED, Confidence, TaggerSettings
from arabiclab.normalize.tagger.suggestions import suggest
from arabiclab.normalize.tagger.tags import (
    GAPS,
    KEEP,
    OTHER,
    apply_tags,
    is_mark,
    is_word,
    tag_characters,
    tag_sentence,
)
from arabiclab.normalize.tagger.typos import Typos
from arabiclab.normalize.typed import find_edits, normalize
from arabiclab.normalize.word_list import WordList
from arabiclab.scoring.maxmatch import maxmatch
from arabiclab.text.alignment import annotate
from arabiclab.text.arabic import LETTERS
from arabiclab.text.edits import apply_edits
from arabiclab.text.morphology.commands import is_command

SMALL = TaggerSettings(words=2000, word_width=8, feature_width=32, hidden_width=32, layers=1)
QUICK = TrainingSettings(epochs=1, batch_size=16, learning_rate=0.01, decay_share=0.5)
QALB_DEV = "data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2014/dev/QALB-2014-L1-Dev.m2"
words = st.text(LETTERS, min_size=1, max_size=9)
tokens = st.one_of(words, st.sampled_from([*"،.؟,(", "42", "web", "🙂", "كَتَبَ", "·", "*", "هـ"]))


@pytest.fixture(scope="module")
def bundled():
    return Tagger.load()


@pytest.fixture(scope="module")
def text():
    return [sentence.arabic for sentence in sample_sentences(1500, seed=0)]


def trained(text, size):
    pairs = list(material.made_up_pairs(text, size, add_web_errors, seed=1))
    tagger = Tagger.untrained(material.count_words(text), pairs, SMALL)
    tagger.train([], QUICK, seed=1, synthetic=pairs)
    return tagger


@pytest.mark.parametrize(
    ("word", "correction", "tags"),
    [
        ("الى", "إلى", ("إ", KEEP, KEEP)),
        ("قالو", "قالوا", (KEEP, KEEP, KEEP, "·ا")),
        ("لاكن", "لكن", (KEEP, "", KEEP, KEEP)),
        ("يااخي", "يا أخي", (KEEP, "· ", "أ", KEEP, KEEP)),
    ],
)
def test_tags_by_hand(word, correction, tags):
    assert tag_characters(word, correction) == tags


@given(words, st.lists(words, max_size=2).map(" ".join))
def test_tags_rebuild_any_correction(word, correction):
    assert apply_tags(word, tag_characters(word, correction)) == correction


def test_gold_tags_lead_back_to_the_target():
    source, target = "و قال انه لايعرف , ثم ذهــب", "وقال : إنه لا يعرف ، ثم ذهب ."
    changed, gaps = tag_sentence(annotate(source, target))
    tags = [KEEP, OTHER, *{tag for own in changed.values() for tag in own} - {KEEP}]
    choices = Choices(
        {position: list(map(tags.index, own)) for position, own in changed.items()},
        {position: GAPS.index(gap) for position, gap in gaps.items()},
        {},
        {},
    )
    assert (
        " ".join(apply_edits(source.split(), make_edits(source, choices, tags, is_word))) == target
    )


def test_an_unknown_word_is_never_written_but_a_waw_is_still_attached():
    choices = Choices({1: [2, 0, 0], 2: [2, 0, 0]}, {0: GAPS.index("")}, {1: 0.6, 2: 0.7}, {0: 0.8})
    edits = list(make_edits("و ازق اين", choices, [KEEP, OTHER, "أ"], {"أين"}.__contains__))
    assert [edit[:3] for edit in edits] == [(0, 2, "وازق"), (2, 3, "أين")]
    assert [edit.probability for edit in edits] == [0.8, 0.7]


def test_a_right_hamza_before_waw_and_a_full_stop_stay(bundled):
    line = "الناس يخطئون . وقد فوجئوا . ووصل اللاجئون ."
    assert bundled([line]) == [line]


def test_a_wrapped_line_is_not_read_as_a_finished_sentence(bundled):
    text = "وقد اعتمد الباحثون في عملهم على\nوثائق قديمة، ثم ذهبوا الى\nالمدرسه"
    expected = text.replace("الى", "إلى").replace("المدرسه", "المدرسة")
    assert normalize(text, bundled) == expected


def test_the_bundled_tagger_leaves_valid_words_of_careful_text(bundled):
    careful = "اشرب الماء قبل النوم.\nنشر تدوينة جديدة على موقعه."
    assert normalize(careful, bundled) == careful
    [edit] = find_edits("سوف اشرب الماء.", bundled)
    assert edit.replacement == "أشرب" and 0.7 < edit.probability < 1


def test_half_a_correction_is_not_made():
    tags = np.array([[0.1, 0, 0.9], [0.2, 0.8, 0], [0.1, 0, 0.9], [1, 0, 0]])
    gaps = np.eye(len(GAPS))[[0, 0]]
    assert choose(tags, gaps, np.array([0, 0, 1, 1]), ["", ""], Confidence()).tags == {1: [2, 0]}


def test_suggestions_mend_a_typo_a_hamza_and_a_lost_space():
    known = WordList({"الإنسانية": 500, "يا": 900, "صديقي": 300, "في": 9000})
    assert suggest("الانسنيه", known, Typos(known))[1][0][0] == "الإنسانية"
    assert suggest("ياصديقي", known, Typos(known))[1][0][0] == "يا صديقي"


@given(
    st.lists(st.text("بتر", min_size=1, max_size=5), max_size=40),
    st.text("بتر", min_size=1, max_size=4),
)
def test_typos_are_the_known_words_one_edit_away(known, word):
    found = {spelling for spelling, _ in Typos(WordList(dict.fromkeys(known, 5)))(word)}
    assert found - {word} == {each for each in known if OSA.distance(word, each) == 1}


def test_careful_text_drops_slips_and_repeats_and_keeps_a_right_seat():
    text = ["ذهب إلى البيت . عاد إلى أهله .", "سافر الى مصر . ذهب إلى البيت . نسبة مئوية ."]
    assert list(material.careful_paragraphs(text)) == [text[0], "نسبة مئوية ."]


def test_a_word_that_the_lexicon_lacks_is_a_slip_only_in_careless_company():
    filler = "وصل الوفد إلى المدينة في الصباح ، وأنا أكتب عن ذلك ، يا رب ."
    careful = [f"{filler} " * 3] * 39 + ["اكتب اسمك ."]
    careless = [filler, "سافر الى مصر يارب ."] * 10
    assert material.find_slips(careful + careless) == {"الى", "يارب"}


@pytest.mark.parametrize(
    ("sentence", "other"),
    [
        ("وكان الجو باردا .", "كان الجو باردا ."),
        ("زار مصر والعراق والأردن أمس .", "زار مصر ، والعراق ، والأردن أمس ."),
        ("وصل الوزير ، الذي غاب طويلا .", "وصل الوزير الذي غاب طويلا ."),
        ("يجب أن تغسل يديك .", "اغسل يديك ."),
        ("وصل الوزير ، ولكنه سافر .", None),  # its first letter is no "and"
        ("زار مصر والعراق .", None),
        ("لا تعرف هند ذلك .", None),  # "Hind does not know", and not "do not know"
        ("يجب أن تشارك إخوتك .", None),  # that command has no alif
    ],
)
def test_rewritings_towards_comments(sentence, other):
    made = {rewritten(sentence, random.Random(seed)) for seed in range(60)}
    assert made == {sentence, other or sentence}


def test_commands():
    assert all(map(is_command, ["اكتب", "واجلسوا", "اشربي", "استمع", "اكتبه"]))
    assert not any(map(is_command, ["إكتب", "اكتبون", "الكتاب", "ارسلناه", "امام"]))


def test_numpy_and_torch_give_the_same_probabilities(text):
    quick = QuickTagger()
    lines = list(add_web_errors(text[:20], seed=1))
    batch = encoding.make_batch([w for x in lines for w in encoding.windows(x, quick.features)])
    for ours, theirs in zip(quick.in_numpy(batch), quick.in_torch(batch), strict=True):
        assert ours.dtype == theirs.dtype and np.allclose(ours, theirs, atol=1e-5)


def test_only_a_long_text_imports_torch():
    script = """import sys, arabiclab
short = arabiclab.correct("ذهب الى المدرسه")
before = "torch" in sys.modules
print(before, set(arabiclab.correct(["ذهب الى المدرسه"] * 9000)) == {short}, "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False True True\n"


def test_settings_of_an_earlier_release_still_open():
    assert TaggerSettings(styles=False, layers=1) == TaggerSettings(layers=1)


def test_some_writers_of_web_errors_make_none(text):
    written = list(add_web_errors(text, seed=3))
    assert written == list(add_web_errors(text, seed=3))
    assert 0.1 < np.mean([a == b for a, b in zip(text, written, strict=True)]) < 0.4


def test_it_learns_and_survives_saving(text, tmp_path):
    tagger = trained(text[:1400], 50_000)
    held_out = list(material.made_up_pairs(text[1400:], 1500, add_web_errors, seed=2))
    sources = [sentence.source for sentence in held_out]
    tagger.save(tmp_path / "tagger.safetensors")
    loaded = Tagger.load(tmp_path / "tagger.safetensors")
    before, after = (maxmatch(model(sources), held_out).f1 for model in (tagger, loaded))
    assert before > 60
    assert after == pytest.approx(before, abs=1)  # the weights were rounded


def test_the_same_seed_gives_the_same_weights(text):
    first, second = (trained(text[:200], 1500).network.state_dict() for _ in range(2))
    assert all(first[name].equal(second[name]) for name in first)


def test_a_damaged_file_is_refused(tmp_path):
    path = tmp_path / "tagger.safetensors"
    path.write_bytes(BUNDLED.read_bytes()[:-1000] + bytes(1000))
    with pytest.raises(InputError, match=r"tagger\.safetensors"):
        Tagger.load(path)


def test_the_bundled_tagger_corrects_common_slips(bundled):
    [output] = bundled(["ذهبت الى المدرسه مع اخي و لكن الباب لايفتح"])
    assert output.replace(" ،", "") == "ذهبت إلى المدرسة مع أخي ولكن الباب لا يفتح ."
    assert BUNDLED.stat().st_size <= 15_000_000


@given(st.lists(tokens, max_size=12))
def test_only_arabic_words_and_marks_are_edited(bundled, line):
    position = 0
    for start, end, correction, _ in bundled.edits([" ".join(line)])[0]:
        touched = line[start:end] + correction.split()
        assert start >= position
        assert all(map(is_mark, touched)) or (correction and all(map(is_word, touched)))
        position = end


def test_a_line_does_not_depend_on_its_neighbours_or_on_threads(bundled, text):
    lines = ["", *add_web_errors(text[:40], seed=1), " "]
    together = bundled(lines)
    assert together == [bundled([line])[0] for line in lines]
    assert together == Tagger.load(hardware=Hardware(threads=2))(lines)


@pytest.mark.parametrize("length", [127, 128, 129, 193, 1000])
def test_each_word_of_a_long_line_is_decided_once(bundled, length):
    line = " ".join((["ثم", "ذهب", "الولد", "الى", "بيته"] * 200)[-length:])
    windows = list(encoding.windows(line, bundled.features))
    assert [position for window in windows for position in window.own] == list(range(length))
    [output] = bundled([line])
    assert [word for word in output.split() if not is_mark(word)] == line.replace(
        "الى", "إلى"
    ).split()


def test_the_bundled_tagger_on_qalb(bundled, real_data):
    gold = read_m2(real_data("qalb") / QALB_DEV)
    assert maxmatch(bundled([sentence.source for sentence in gold]), gold).f1 > 68


def test_a_tagger_keeps_its_thresholds_and_one_of_version_1_has_the_old_ones(tmp_path):
    old = Tagger.load(Path(__file__).parents[1] / "stored/0.2.0/tagger.safetensors")
    old.save(tmp_path / "again")
    expected = Confidence(words=0.36, marks=0.5, marks_before_conjunctions=0.27)
    assert Tagger.load(tmp_path / "again").confidence == expected != Confidence()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("ياأخي ساعدني.", "يا أخي ساعدني."),
        ("هذه نتايج الامتحان.", "هذه نتائج الامتحان."),
        ("سافر الوفدإلى مصر.", "سافر الوفد إلى مصر."),
        ("لم افهم السؤال.", "لم أفهم السؤال."),
        ("هذا أنسان طيب.", "هذا إنسان طيب."),
        ("إربط حزام الأمان.", "اربط حزام الأمان."),
        ("ارفع يدك إذا عرفت الجواب.", None),
        ("ناقش الوزراء الخطة الاستراتيجية.", None),
    ],
)
def test_typed_text_by_kind_of_slip(typed, expected):
    assert normalize(typed) == (expected or typed)
