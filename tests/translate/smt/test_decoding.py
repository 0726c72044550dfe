import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arabiclab.errors import InputError
from arabiclab.translate.smt.future import cover, future_score, future_table
from arabiclab.translate.smt.language_model import LanguageModel
from arabiclab.translate.smt.phrase_table import PhraseTable
from arabiclab.translate.smt.settings import SMTSettings
from arabiclab.translate.smt.system import SMT

words = st.sampled_from(["بيت", "قلم", "كبير", "قديم", "قرب", "<s>"])


def exhaustive(system, source):
    """The best score of every translation: the model's definition, without any of the search."""
    weight, limit, table = system.weights, system.settings.distortion_limit, system.table
    table_weights, spellings = list(weight.values())[:4], table.target.vocabulary.spellings()
    options, best = list(zip(*table.match(source), strict=True)), {}

    def step(last, start, end, before):
        last_start, last_end, after = last
        turn = 0 if start == last_end else 1 if end == last_start else 2
        name = ("monotone", "swap", "discontinuous")[turn]
        turning = weight[f"{name}_after"] * after[turn] + weight[f"{name}_before"] * before[turn]
        return turning + weight["distortion"] * abs(start - last_end)

    def extend(left, last, output, score):
        if not left:
            text = " ".join(output)
            score += step(last, len(source), len(source) + 1, [0, 0, 0])
            score += weight["language_model"] * system.language_model.logprob(text)
            best[text] = max(score, best.get(text, -np.inf))
        for start, end, pair in options:
            span = set(range(start, end))
            if not span <= left or abs(start - last[1]) > limit:
                continue
            if start == min(left) or end - min(left) <= limit:
                tokens = table.target.tokens[pair["target_start"] :][: pair["target_length"]]
                gain = pair["scores"] @ table_weights + step(last, start, end, pair["before"])
                gain += weight["words"] * len(tokens) + weight["phrases"]
                phrase = [spellings[token] for token in tokens]
                extend(left - span, (start, end, pair["after"]), output + phrase, score + gain)

    extend(set(range(len(source))), (0, 0, [0, 0, 0]), [], 0.0)
    return best


@given(st.lists(words, max_size=4), st.integers(0, 4), st.integers(0, 99))
def test_an_unpruned_search_finds_the_true_nbest(models, source, limit, seed):
    system = SMT(*models, SMTSettings(distortion_limit=limit, stack_size=10_000, pop_limit=10_000))
    noise = np.random.default_rng(seed).uniform(0.5, 1.5, len(system.weights))
    system.weights = dict(zip(system.weights, noise * list(system.weights.values()), strict=True))
    truth = exhaustive(system, source)
    (found,) = system.nbest([" ".join(source)], 5)
    expected = sorted(truth.values(), reverse=True)[:5]
    assert [translation.score for translation in found] == pytest.approx(expected, abs=1e-4)
    assert [truth[translation.text] for translation in found] == pytest.approx(expected, abs=1e-4)


@given(st.integers(0, 40), st.integers(0, 30), st.integers(1, 3), st.floats(-1, 1))
def test_any_beam_translates_every_word_once(models, size, limit, beam, distortion):
    system = SMT(*models, SMTSettings(distortion_limit=limit, stack_size=beam, pop_limit=beam))
    system.weights["distortion"] = distortion
    source = [f"w{number // 2}" for number in range(size)]
    (translation,) = system.translate([" ".join(source)])
    assert sorted(translation.text.split()) == sorted(source)
    assert translation.unknown_words == size


def test_the_future_score_takes_the_best_phrases_that_fit_each_hole():
    best = np.full((4, 3), -np.inf)
    best[:, 1], best[0, 2], best[2, 2] = [-1, -2, -4, -8], -2.5, -20
    future = future_table(best, 3)
    assert future_score(future, 0, 0) == -2.5 - 4 - 8
    assert future_score(future, *cover(0, 0, 1, 2)) == -1 - 4 - 8
    assert future_score(future, *cover(0, 0, 2, 3)) == -2.5 - 8
    assert cover(0, 0b0110, 0, 1) == (3, 0)


def test_learns_the_toy_language_with_its_bars_and_markers(models, toy):
    sources, targets = (side[360:] for side in toy)
    assert {"|", "</s>", "<unk>"} <= set(" ".join(targets).split())
    assert SMT(*models)(sources) == targets


def test_only_a_piece_that_does_not_end_its_word_may_be_silent(models):
    source = "قلم x@@ y@@ z"
    assert SMT(*models)([source]) == ["pen x@@ y@@ z"]
    system = SMT(*models, SMTSettings(silent_pieces=0.1))
    (found,) = system.nbest([source], 50)
    assert found[0].text == "pen z" and all("z" in each.text.split() for each in found)
    for each in found:
        assert each.unknown_words == sum(word in source.split()[1:] for word in each.text.split())
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)


def test_unknown_words_and_empty_lines_pass_through(models):
    system = SMT(*models)
    odd = ["</s>", "@@", "+", "a|b", "😀", "house"]
    assert system([f"قلم قرب {word}" for word in odd]) == [f"pen near {word}" for word in odd]
    assert system(["", "قلم", " "]) == ["", "pen", ""]
    assert system([]) == []


@pytest.mark.filterwarnings("ignore:the text is too small")
def test_a_system_trained_on_one_pair_still_runs():
    system = SMT(PhraseTable.train(["قلم"], ["pen"]), LanguageModel.train(["other words"]))
    assert system(["قلم", "باب"]) in (["pen", "باب"], ["قلم", "باب"])  # it may find no link


def test_a_very_long_sentence_is_translated_and_a_longer_one_refused(models):
    system = SMT(*models, SMTSettings(stack_size=10, pop_limit=50))
    assert system(["بيت كبير قرب " * 1666 + "نهر"]) == ["big house near " * 1666 + "river"]
    with pytest.raises(InputError, match="sentence 2 has 5001 tokens"):
        system(["بيت", "بيت " * 5001])
    with pytest.raises(InputError, match="list of strings"):
        system("بيت")


def test_threads_do_not_change_the_output(models, toy):
    one, three = (SMT(*models, SMTSettings(threads=n)).nbest(toy[0][:50]) for n in (1, 3))
    assert one == three


def test_a_saved_system_translates_alike(models, toy, tmp_path):
    system = SMT(*models, SMTSettings(distortion_limit=2))
    system.weights["words"] = 0.25
    for name, part in zip(("table", "lm", "weights"), (*models, system), strict=True):
        part.save(tmp_path / name)
    loaded = PhraseTable.load(tmp_path / "table"), LanguageModel.load(tmp_path / "lm")
    assert SMT.load(tmp_path / "weights", *loaded).nbest(toy[0][:9]) == system.nbest(toy[0][:9])


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [("weights 1", "weights 2", "format"), ('"words"', '"wordz"', "wordz"), ("{", "[", "JSON")],
)
def test_bad_weight_files_are_refused(models, tmp_path, good, bad, message):
    path = tmp_path / "weights.json"
    SMT(*models).save(path)
    path.write_text(path.read_text().replace(good, bad))
    with pytest.raises(InputError, match=f"weights.json .*{message}"):
        SMT.load(path, *models)
