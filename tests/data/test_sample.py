import re
from collections import Counter

import pytest

from arabiclab.data.sample import DOMAINS, sample_sentences
from arabiclab.data.sample.inflection import attach_clitics, conjugate, decline
from arabiclab.data.sample.lexicon import load_lexicon
from arabiclab.errors import InputError
from arabiclab.text.arabic import simple_tokenize
from arabiclab.text.schemes import detokenize


@pytest.fixture(scope="module")
def sentences():
    return sample_sentences(4000, seed=1) + sample_sentences(1000, seed=1, domain="culture")


def words_of(sentences):
    return [word for sentence in sentences for word in sentence.arabic.split()]


@pytest.mark.parametrize(
    ("segmented", "written"),
    [
        ("و+ ل+ ال+ وزير", "وللوزير"),
        ("ل+ ال+ لاجئين", "للاجئين"),
        ("ب+ ال+ خطة", "بالخطة"),
        ("خطة +هم", "خطتهم"),
        ("ألغى +ها", "ألغاها"),
        ("رفضوا +ه", "رفضوه"),
        ("وافق على +ها", "وافق عليها"),
        ("رحب ب +ه", "رحب به"),
    ],
)
def test_clitics_are_spelt_as_arabic_joins_them(segmented, written):
    assert attach_clitics(segmented) == written


@pytest.mark.parametrize(
    ("verb", "forms"),
    [
        ("درس يدرس", "درست, درسوا, يدرسون, لم تدرس, لن يدرسوا"),
        ("زار يزور", "زارت, زاروا, يزورون, لم تزر, لن يزوروا"),
        ("دعا يدعو", "دعت, دعوا, يدعون, لم تدع, لن يدعوا"),
        ("التقى يلتقي", "التقت, التقوا, يلتقون, لم تلتق, لن يلتقوا"),
    ],
)
def test_sound_hollow_and_defective_verbs(verb, forms):
    table = conjugate(*verb.split())
    cells = [("past", "f"), ("past", "p"), ("present", "p"), ("did not", "f"), ("will not", "p")]
    assert ", ".join(table[cell] for cell in cells) == forms


def test_case_endings():
    assert decline("معلمون", "p", "genitive", definite=True) == "معلمين"
    assert decline("قانون", "m", "genitive", definite=True) == "قانون"
    words = ["قانون", "جريء", "خطة", "ميناء", "مستشفى"]
    declined = [decline(word, "m", "accusative", definite=False) for word in words]
    assert declined == ["قانونا", "جريئا", "خطة", "ميناء", "مستشفى"]


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_lexicon_asks_only_for_what_the_grammar_can_do(domain):
    lexicon = load_lexicon(domain)
    for event in lexicon.events.items:
        classes = event.subjects + [name for part in event.complements for name in part.classes]
        assert set(classes) <= set(lexicon.nouns)
        assert all(lexicon.nouns[name].possessed < 1 for name in event.subjects)
    assert set(lexicon.speakers) <= set(lexicon.events_by_subject)
    for kind in lexicon.nouns.values():
        assert set(kind.adjectives) <= set(lexicon.adjectives)
        if kind.possessed or kind.of:  # a final hamza or ون would have to change its spelling
            forms = [form for word in kind.words.items for form in (word.singular, word.plural)]
            endings = ("ون", "ء") if kind.possessed else ("ون",)
            assert not [form for form in forms if form.endswith(endings) and form != "قانون"]


def test_a_seed_names_one_stream():
    assert sample_sentences(50, seed=3)[:20] == sample_sentences(20, seed=3)
    assert sample_sentences(20, seed=3) != sample_sentences(20, seed=4)


def test_sentences_are_tokenized_and_their_segmentations_agree(sentences):
    for arabic, english, atb, d3 in sentences:
        assert " ".join(simple_tokenize(arabic)) == arabic
        assert detokenize(d3) == arabic
        assert "ال+" not in atb.split()
        assert d3.replace("ال+ ", "ال") == atb
        assert re.fullmatch(r"[A-Z][\w.,-]*( [\w.,-]+)+[.?]", english, re.ASCII)
        assert arabic.endswith("؟") == english.endswith("?")
        assert not re.search(r"[ةى]\w|\bو\b|\bلال", arabic)


def test_a_verb_agrees_in_number_only_after_its_subject(sentences):
    assert not [s for s in sentences if s.arabic.split()[0].endswith("وا")]
    after_they = [m for s in sentences for m in re.findall(r"لكنهم ل[من] (\w+)", s.arabic)]
    assert len(after_they) > 50
    assert all(verb.endswith("وا") for verb in after_they)


def test_lengths_vary_and_frequencies_have_a_long_tail(sentences):
    lengths = [len(sentence.arabic.split()) for sentence in sentences]
    assert min(lengths) == 4
    assert 36 <= max(lengths) <= 40
    counts = sorted(Counter(words_of(sentences)).values(), reverse=True)
    assert counts[10] > 100 * counts[len(counts) * 2 // 3]
    assert counts.count(1) > len(counts) / 10


def test_the_second_domain_has_more_unseen_words(sentences):
    known = set(words_of(sentences[:4000]))

    def unseen_share(domain):
        words = words_of(sample_sentences(500, seed=2, domain=domain))
        return sum(word not in known for word in words) / len(words)

    assert 0 < unseen_share("news") < 0.02 < 0.1 < unseen_share("culture")


def test_bad_requests_are_refused():
    with pytest.raises(InputError, match="news, culture"):
        sample_sentences(1, seed=1, domain="sport")
    with pytest.raises(InputError, match="from 0 to"):
        sample_sentences(10**9, seed=1)
