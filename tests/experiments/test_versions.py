"""A stage's code is not in its key, so a pin must fail when its output changes but not its version.

To pin a stage, call the `pin` fixture of conftest.py in any test, as the tests below do.
"""

import ast
import hashlib
import importlib
import json
import pkgutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from arabiclab import experiments, load_vectors
from arabiclab.data.lines import write_lines
from arabiclab.data.sample import sample_sentences
from arabiclab.experiments import (
    Baseline,
    CharacterModel,
    Dataset,
    Neural,
    NormalizationStudy,
    Statistical,
    Tagged,
    Tokens,
    TransformerNMT,
    TranslationStudy,
    UserFile,
    numbers_file,
    shared_stages,
)
from arabiclab.experiments.normalization import data_stages, tagger_study
from arabiclab.experiments.normalization.systems import baseline, seq2seq
from arabiclab.experiments.runs import Run, lineage
from arabiclab.experiments.translation import data_stages as parallel
from arabiclab.experiments.translation import scoring_stages
from arabiclab.experiments.translation.systems import statistical
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.normalize.seq2seq.settings import Seq2SeqSettings
from arabiclab.normalize.tagger.settings import BUNDLED
from arabiclab.text.alignment import annotate
from arabiclab.translate.smt.settings import SMTSettings

PAIRS = [
    ("ذهب الولد الي المدرسه , ثم عاد", "ذهب الولد إلى المدرسة ، ثم عاد ."),
    ("هاذا كتاب جميييل ?", "هذا كتاب جميل ؟"),
    ("لااعرف اين ذهب 25 طالبا", "لا أعرف أين ذهب 25 طالبا ."),
]
NORMALIZATION, TRANSLATION = (
    Path(__file__).with_name(f"{paper}_tiny.yaml") for paper in ("normalization", "translation")
)
EXACT = Hardware(device="cpu", precision="float32")


def test_every_stage_has_a_pin():
    """A pin is known by its `("stage", version)`, written out somewhere in the tests."""
    pinned = {
        tuple(item.value for item in node.elts)
        for file in Path(__file__).parents[1].rglob("test_*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Tuple) and all(isinstance(x, ast.Constant) for x in node.elts)
    }
    stages = {
        (value.__name__, value.version)
        for module in pkgutil.walk_packages(experiments.__path__, f"{experiments.__name__}.")
        if not module.name.endswith("__main__")
        for value in vars(importlib.import_module(module.name)).values()
        if hasattr(value, "__wrapped__") and hasattr(value, "version")
    }
    assert len(stages) > 40
    assert sorted(stages - pinned) == []


@pytest.fixture
def file(tmp_path):
    def write(name, lines):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_lines(tmp_path / name, lines)
        return tmp_path / name

    return write


def test_pins_of_the_small_normalization_stages(pin, file):
    written, corrected = map(file, ("written", "corrected"), zip(*PAIRS, strict=True), strict=True)
    reading = {"encoding": "utf-8", "arabic_punctuation": True}
    pairs = data_stages.corrected_pairs(files=[written, corrected], **reading)
    examples = data_stages.example_pairs(pairs=PAIRS)
    from_m2 = data_stages.corrected_pairs(files=[examples / "pairs.m2"], **reading)
    supplied = shared_stages.supplied_lines(file=written, pairs=pairs, **reading)
    other = file("other/lines.txt", [target for _, target in PAIRS]).parent
    overlaid = baseline.overlaid_output(source=examples, first=supplied, second=other)
    phases = [file(f"{n}/losses.json", [f"[[10, {n}.5], [25, {n}]]"]).parent for n in (2, 1)]
    vectors = [(file("words.vec", ["2 1", "ذهب 1", "هاذا 2"]), "word2vec")]
    pin(pairs, ("corrected_pairs", 2), "b98da515")
    pin(from_m2, ("corrected_pairs", 2), "b98da515")
    pin(examples, ("example_pairs", 1), "d0404d57")
    pin(supplied, ("supplied_lines", 2), "7e65eb3b")
    pin(overlaid, ("overlaid_output", 1), "da6e32b1")
    pin(shared_stages.example_lines(text=examples / "lines.txt"), ("example_lines", 1), "fecc6491")
    pin(shared_stages.text_size(text=examples / "lines.txt"), ("text_size", 1), "4a28bc0f")
    pin(shared_stages.network_size(model=BUNDLED), ("network_size", 1), "b60a9052")
    held_out = data_stages.split_pairs(pairs=examples, every=2, held_out=True)
    pin(held_out, ("split_pairs", 1), "f0bffad3")
    pin(seq2seq.loss_curve(phases=phases), ("loss_curve", 1), "0bed6e4b")
    pin(
        seq2seq.vector_coverage(vectors=vectors, pairs=examples), ("vector_coverage", 1), "beb3234b"
    )


def test_pins_of_decoding_with_a_network(pin, tmp_path):
    """It learns the pairs by heart, so that no choice is close enough for rounding to decide."""
    from arabiclab.normalize.seq2seq.encoding import Alphabet
    from arabiclab.normalize.seq2seq.normalizer import Seq2Seq

    settings = Seq2SeqSettings(
        character_width=16, hidden_width=32, dropout=0, sampling=0, guidance=1
    )
    model = Seq2Seq(Alphabet.of(np.ravel(PAIRS * 100).tolist()), settings, hardware=EXACT)
    # The safeguards must undo the wrong number that it is taught.
    taught = [annotate(source, target.replace("25", "52")) for source, target in PAIRS]
    model.train(taught, TrainingSettings(epochs=100, learning_rate=0.01, decay_share=0.5))
    model.save(tmp_path / "model" / shared_stages.MODEL)
    given = {"model": tmp_path / "model", "vectors": [], "hardware": EXACT}
    given["lines"] = data_stages.example_pairs(pairs=PAIRS)

    def mean_positions(folder):
        maps, _ = numbers_file.read(folder / "numbers.npz")
        return [float((each @ np.arange(each.shape[1])).mean()) for each in maps.values()]

    pin(seq2seq.seq2seq_output(**given), ("seq2seq_output", 2), "da6e32b1")
    expected = approx([15.404, 8.334, 11.463], abs=0.05)
    pin(seq2seq.attention_maps(**given), ("attention_maps", 1), expected, mean_positions)


def test_pins_of_the_statistical_models(pin, file, tmp_path):
    from arabiclab.translate.smt.language_model import LanguageModel
    from arabiclab.translate.smt.phrase_table import PhraseTable

    _, english, arabic, _ = zip(*sample_sentences(200, seed=1), strict=True)
    source, target = file("arabic", arabic), file("english", english)
    LanguageModel.train(english[:50], 2).write_arpa(tmp_path / "model.arpa")

    def logprobs(folder):
        return list(map(LanguageModel.load(folder / shared_stages.MODEL).logprob, english[49:51]))

    def best_scores(folder):
        found = PhraseTable.load(folder / shared_stages.MODEL).translations("في")
        return list(found["in"][:4])

    trained = statistical.language_model(text=[target], order=3)
    read = statistical.arpa_model(file=tmp_path / "model.arpa")
    table = statistical.phrase_table(source=source, target=target, settings=SMTSettings(), seed=1)
    pin(trained, ("language_model", 1), approx([-19.716, -29.125], abs=0.01), logprobs)
    pin(read, ("arpa_model", 2), approx([-26.294, -67.131], abs=0.01), logprobs)
    pin(table, ("phrase_table", 1), approx([0.814, 0.639, 0.621, 0.83], abs=0.05), best_scores)


def behind(*runs):
    """The last run of each stage that these rest on, by the stage's name."""
    return {run.name: run for run in lineage(runs) if isinstance(run, Run)}


def figures(file, part=slice(-4, None)):
    def read(folder):
        content = json.loads((folder / file).read_bytes())
        return np.ravel(content["losses"] if isinstance(content, dict) else content)[part].tolist()

    return read


def test_pins_of_the_normalization_systems(pin):
    study = NormalizationStudy(NORMALIZATION)
    data, dev = study.data, study.data.datasets["sample-dev"]
    network = CharacterModel("narrow", "word2vec", preprocess=True).phases(data, seed=1)[-1]
    runs = behind(network, *study.counts(Baseline(("morphology", "mle")).output(data, dev), dev))
    pin(runs["clean_text"], ("clean_text", 2), "22d833e7")
    pin(runs["sample_pairs"], ("sample_pairs", 1), "bbb2b47f")
    pin(runs["synthetic_pairs"], ("synthetic_pairs", 1), "73d59b95")
    pin(runs["unused_text"], ("unused_text", 1), "71e86b27")
    pin(runs["speller"], ("speller", 1), "266b7053")
    pin(runs["speller_output"], ("speller_output", 2), "3dc52bfb")
    pin(runs["mle"], ("mle", 1), "ea46d16f")
    pin(runs["mle_output"], ("mle_output", 2), "3bc555d5")
    pin(runs["mle_held_out_output"], ("mle_held_out_output", 2), "a769b408")
    pin(runs["edit_counts"], ("edit_counts", 2), "d1778dcc")
    losses = figures("losses.json", slice(1, None, 2))
    pin(network, ("seq2seq", 1), approx([3.5575, 3.5341], abs=2e-3), losses)

    def vector(folder):
        return load_vectors(folder / "vectors.bin", "word2vec").vector("في")[:3].tolist()

    pin(
        runs["word_vectors"], ("word_vectors", 1), approx([0.045, -0.001, -0.114], abs=0.01), vector
    )


def test_pins_of_the_tagger(pin, file):
    data, losses = NormalizationStudy(NORMALIZATION).data, figures("losses.json", slice(1, 6, 2))
    runs = behind(Tagged(short=True, fine_tuned=True).model(data, seed=1).run)
    pin(runs["careful_text"], ("careful_text", 3), "22d833e7")
    pin(runs["tagger"], ("tagger", 2), approx([16.638, 12.731, 8.379], abs=0.01), losses)
    pin(runs["tuned_tagger"], ("tuned_tagger", 1), approx([2.735, 2.408, 2.590], abs=0.01), losses)

    def counts(folder):
        return numbers_file.read(folder / "numbers.npz")[0]["counts"].tolist()

    line, bundled = "ذهبت الى المدرسه و لكن الباب لايفتح", Tagged(weights="bundled")
    pairs = data_stages.example_pairs(pairs=[(line, line)])
    model, text = bundled.model(data, 1), UserFile(file("text.txt", [f"{line}, Mr 7.", ""]))
    harm = tagger_study.changes_to_edited_text(model=model, hardware=EXACT, text=text)
    pin(model.run, ("bundled_tagger", 1), hashlib.sha256(BUNDLED.read_bytes()).hexdigest()[:8])
    pin(bundled.output(data, Dataset("", pairs), 1), ("tagger_output", 2), "5c2a3cf8")
    pin(harm, ("changes_to_edited_text", 3), [[5, 1, 7], [0, 0, 0]], counts)
    pin(tagger_study.preparation(models=[], lines=pairs), ("preparation", 2), "66f8918c")


def test_pins_of_preparing_and_scoring_translations(pin, file):
    arabic, english, atb, _ = zip(*sample_sentences(5, seed=1), strict=True)
    source, target = file("ar", arabic), file("en", english)
    files = parallel.parallel_files(file=source, references=[target], encoding="utf-8")
    tool = parallel.supplied_tokens(
        file=file("atb", atb), encoding="utf-8", text=source, whole=True
    )
    output = shared_stages.supplied_lines(file=file("out", (x[4:] for x in english)), pairs=files)
    data, tokens = TranslationStudy(TRANSLATION).data, Tokens("ATB+BPE")
    dev, training = data.source(data.dev, tokens), data.training_source(tokens)
    sizes = scoring_stages.vocabulary_counts(training=training, tests={"dev": dev}, merges=None)
    vectors, _ = Neural("ATB").vectors(data)[0]
    about = Statistical("ATB").files(data, 1)["smt-atb/translator.json"]
    runs = behind(vectors.run, sizes)
    pin(files, ("parallel_files", 2), "fb385778")
    pin(tool, ("supplied_tokens", 2), "07661a97")
    pin(
        parallel.parallel_examples(pairs=[(arabic[0], english[0])]),
        ("parallel_examples", 1),
        "922ea7cf",
    )
    pin(runs["parallel_sample"], ("parallel_sample", 1), "e41d98c2")
    pin(runs["monolingual_text"], ("monolingual_text", 2), "db9e4468")
    pin(runs["arabic_tokens"], ("arabic_tokens", 2), "c276dc84")
    pin(runs["english_tokens"], ("english_tokens", 1), "f13e50ec")
    pin(runs["training_order"], ("training_order", 1), "a599a5c6")
    pin(runs["training_side"], ("training_side", 1), "c276dc84")
    pin(runs["bpe_merges"], ("bpe_merges", 1), "240fe436")
    pin(runs["bpe_pieces"], ("bpe_pieces", 1), "61713b41")
    pin(runs["joined_text"], ("joined_text", 1), "120b1024")
    pin(about.run, ("translator_description", 1), "cf6ac08b")
    pin(sizes, ("vocabulary_counts", 1), "08563755")
    pin(shared_stages.token_counts(text=dev), ("token_counts", 1), "f6bd74a1")
    pin(scoring_stages.selection_features(output=output), ("selection_features", 1), "457b8fe0")
    scored = {"output": output, "pairs": files}
    seen, new = file("seen", ["a b c d e"]), file("new", ["a b c d f", "b c d", "b c d e"])
    overlap = scoring_stages.training_overlap(training=UserFile(seen), text=UserFile(new))

    def counts(folder):
        return numbers_file.read(folder / "numbers.npz")[0]["counts"].tolist()

    pin(overlap, ("training_overlap", 1), [[1, 2], [0, 0], [1, 1]], counts)
    pin(scoring_stages.looping_sentences(**scored), ("looping_sentences", 1), "6236aea0")
    pin(scoring_stages.ngram_counts(**scored, metric="bleu"), ("ngram_counts", 2), "6a5f4993")
    pin(scoring_stages.ngram_counts(**scored, metric="chrf"), ("ngram_counts", 2), "27fe82e8")


def test_pins_of_the_translators(pin):
    data = TranslationStudy(TRANSLATION).data
    systems = (
        Statistical("ATB+BPE"),
        Neural("ATB", extra="tgt++"),
        TransformerNMT("ATB", extra=None),
    )
    smt, nmt, transformer = (behind(each.output(data, data.dev, 1)) for each in systems)
    history, confidence = figures("history.json"), figures("confidence.json")
    close = partial(approx, abs=0.02)
    pin(smt["smt_weights"], ("smt_weights", 2), close([22.474, 24.436]), history)
    pin(
        smt["smt_translation"],
        ("smt_translation", 1),
        close([0.018, -4.135, 0, -2.778]),
        confidence,
    )
    pin(nmt["nmt_model"], ("nmt_model", 1), close([1406, 4.524, 1775, 4.596]), history)
    pin(
        nmt["nmt_translation"],
        ("nmt_translation", 1),
        close([0.333, -2.064, 0.25, -2.102]),
        confidence,
    )
    pin(transformer["nmt_model"], ("nmt_model", 1), close([1406, 4.563, 1775, 4.717]), history)


def test_pins_of_the_stages_that_read_real_data(pin, real_data, monkeypatch):
    folders = [real_data(source) for source in ("un", "opus", "geneval", "ntrex")]
    monkeypatch.setenv("ARABICLAB_DATA", str(folders[0].parent))
    data = TranslationStudy("open").data
    pin(data.training[0].folder, ("parallel_source", 2), "d3f0ef06")
    pin(data.datasets["un-test"].folder, ("parallel_source", 2), "754fc5b4")
    pin(data.datasets["ntrex"].folder, ("parallel_source", 2), "b36dae79")
    pin(data.dev.outputs["DeepL"], ("un_translation", 1), "ebd4b1b5")
