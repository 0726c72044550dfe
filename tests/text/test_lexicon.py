from arabiclab.text.morphology.lexicon import load_lexicon
from arabiclab.text.morphology.tables import Memo


def spellings(word):
    return {analysis.spelling for analysis in load_lexicon().analyses(word)}


def test_a_word_is_a_prefix_a_stem_and_a_suffix():
    readings = {
        (prefix.clitics, prefix.spelling, stem.spelling, stem.kind, suffix.spelling, suffix.clitics)
        for prefix, stem, suffix in load_lexicon().analyses("وسيكتبونها")
    }
    assert readings == {("وس", "وسي", "كتب", "IV", "ونها", "ها")}


def test_parts_must_be_compatible():
    assert spellings("الكتاب") and spellings("كتابهم")
    assert not spellings("الكتابهم")  # the article excludes a possessive


def test_a_careless_spelling_leads_to_the_standard_ones():
    assert spellings("الإستقلال") == {"الاستقلال"}
    assert spellings("ان") >= {"أن", "إن", "آن"}


def test_a_memo_computes_once_and_stays_small():
    asked = []
    memo = Memo(lambda word: asked.append(word) or len(word), capacity=3)
    assert [memo[word] for word in ("a", "bb", "a", "x" * 100)] == [1, 2, 1, 100]
    assert asked.count("a") == 1 and set(memo) == {"a", "bb"}
    assert [memo[str(number)] for number in range(10)] == [1] * 10 and len(memo) <= 3
