import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sacrebleu

from arabiclab import Transformer
from arabiclab.data.lines import read_lines, write_lines
from arabiclab.data.sample import sample_sentences
from arabiclab.errors import InputError
from arabiclab.experiments import (
    SCHEMES,
    Neural,
    Statistical,
    Supplied,
    Tokens,
    TransformerNMT,
    TranslationStudy,
    compute,
    load_profile,
    named,
)
from arabiclab.experiments.locations import project_folder
from arabiclab.experiments.records import LEDGER
from arabiclab.experiments.runs import lineage
from arabiclab.experiments.translation.study import METRICS
from arabiclab.experiments.translation.systems.trained import readable
from arabiclab.report.execute import read_notebook
from arabiclab.translate.smt.language_model import LanguageModel

TINY = Path(__file__).with_name("translation_tiny.yaml")


pytestmark = pytest.mark.usefixtures("own_cache")


def study_of(folder, changes="", base=TINY):
    write_lines(folder / "own.yaml", [f"extends: {base}", f"translation: {{{changes}}}"])
    return TranslationStudy(folder / "own.yaml")


def lines_of(file):
    return read_lines(compute([file.run])[0] / file.path)


def test_subsets_are_nested_and_every_scheme_has_the_same_pairs(tmp_path):
    data = study_of(tmp_path, "longest_sentence: 20").data
    small, middle, whole = (lines_of(data.training_target(share)) for share in (0.0625, 0.25, 1))
    assert set(small) < set(middle) < set(whole)
    assert len(middle) == round(len(whole) / 4)
    assert len(whole) < 160
    longest = {}
    for scheme in SCHEMES:
        lines = lines_of(data.training_source(Tokens(scheme)))
        assert len(lines) == len(whole)
        assert not set("أإآى") & set("".join(lines))
        longest[scheme] = max(len(line.split()) for line in lines)
    assert longest["Raw"] < longest["D3"] == 20 < longest["D3+BPE"]


def test_the_samples_test_sentences_are_never_trained_on(tmp_path):
    sets = "[{name: a, role: dev, sample: 1}, {name: b, role: in-domain, sample: 300}]"
    data = study_of(tmp_path, f"training: [{{sample: 3000}}], datasets: {sets}").data
    both = data.training[0], data.datasets["b"]
    training, test = (lines_of(each.folder / "reference-1.txt") for each in both)
    assert (len(training), len(test)) == (3000, 300)
    assert set(training).isdisjoint(test)


def test_systems_share_their_monolingual_models_but_not_their_bpe(tmp_path):
    data = study_of(tmp_path).data
    systems = [
        kind(scheme, share)
        for kind in (Statistical, Neural)
        for scheme in SCHEMES
        for share in (0.25, 1)
    ]
    distinct = {}
    for run in lineage(system.output(data, data.dev, 1) for system in systems):
        distinct.setdefault(run.name, set()).add(json.dumps(run.settings))
    counts = {
        name: len(distinct[name]) for name in ("language_model", "word_vectors", "bpe_merges")
    }
    assert counts == {"language_model": 1, "word_vectors": 1 + 6, "bpe_merges": 3 * 2}


def test_scores_are_sacrebleus_on_detokenized_text_and_a_function_can_stand_in(tmp_path):
    study, system = study_of(tmp_path), Statistical("ATB+BPE")
    test = study.data.datasets["test"]
    output = study.lines(system.output(study.data, test, 1))
    references = [study.lines(test.folder, "reference-1.txt")]
    assert not any("@@" in line or line.endswith(" .") for line in output)
    ours, function = study.evaluate({"SMT": system, "own": lambda _: output}, metrics=METRICS)
    assert np.array_equal(ours.statistics, function.statistics)
    expected = {"bleu": sacrebleu.BLEU(lowercase=True), "chrf": sacrebleu.CHRF(lowercase=True)}
    for name, metric in METRICS.items():
        score = expected[name].corpus_score(output, references).score
        assert metric(ours.statistics.sum(axis=(0, 1))) == pytest.approx(score)
        assert score > 5
    assert study.signatures == sorted(str(each.get_signature()) for each in expected.values())


def test_selection_is_made_anew_for_each_seed(tmp_path):
    study, systems = study_of(tmp_path), {"SMT": Statistical("ATB+BPE"), "NMT": Neural("ATB")}
    both = study.pairing(systems, "test", "ATB", seeds=2)
    second = TranslationStudy(study.profile, seed=2).pairing(systems, "test", "ATB")
    chosen, alone = (each.results({"": each.by_length()})[-1].statistics for each in (both, second))
    assert np.array_equal(chosen[1:], alone) and not np.array_equal(chosen[:1], alone)


def test_the_transformer_is_a_system_with_a_model_of_its_own(tmp_path):
    study = study_of(tmp_path)
    systems = named([Neural("ATB", extra=None), TransformerNMT("ATB", extra=None)])
    results = study.evaluate(systems, seeds=2)
    assert [each.system for each in results] == ["NMT plain, ATB", "Transformer plain, ATB"]
    assert {each.statistics.shape for each in results} == {(2, 12, 10)}
    model = systems["Transformer plain, ATB"].model(study.data, 1)
    loaded = Transformer.load(compute([model.run])[0] / model.path)
    assert loaded.settings == study.profile.translation.transformer


def test_the_best_system_is_chosen_on_dev(tmp_path):
    study = study_of(tmp_path)
    dev, test = (study.data.datasets[name].folder for name in ("dev", "test"))

    def knowing(pairs):
        known = dict(
            zip(*(lines_of(pairs / f) for f in ("lines.txt", "reference-1.txt")), strict=True)
        )
        return lambda sentences: [known.get(sentence, "") for sentence in sentences]

    assert study.best({"test": knowing(test), "dev": knowing(dev)}) == "dev"


def test_copied_pieces_rejoin_only_their_own_word():
    source = "زار Ge@@ neva مع@@ هد"
    assert readable("he saw Ge@@ neva مع@@ today .", source) == "he saw Geneva مع today."


@pytest.mark.parametrize(
    ("line", "tokens"),
    [("و+ إلى كِتاب +ه", "و+ الي كتاب +ه"), ("و+_كتاب_+ه", "و+ كتاب +ه"), ("و+كتاب+ه", "و كتاب ه")],
)
def test_another_tools_tokens_replace_ours(tmp_path, line, tokens):
    for name, text in {"ar": "وكتابه", "en": "and his book", "tool": line}.items():
        write_lines(tmp_path / name, [text])
    training = "training: [{file: ar, references: [en], atb: tool, d3: tool}]"
    study = study_of(tmp_path, f"segmenter: Farasa, {training}")
    assert lines_of(study.data.training_source(Tokens("ATB"))) == [tokens]
    assert "Farasa" in study.note
    assert "stand-in" in study_of(tmp_path).note
    with pytest.raises(InputError, match="needs its output for dev as `atb`"):
        study.evaluate(named([Statistical("ATB")]))
    write_lines(tmp_path / "tool", [line, line])
    with pytest.raises(InputError, match=r"tool has 2 lines, but .* has 1"):
        lines_of(study.data.training_source(Tokens("ATB")))


def test_any_two_files_can_be_selected_between(tmp_path):
    sets = "{name: dev, role: dev, sample: 8}, "
    sets += "{name: test, role: in-domain, sample: 12, outputs: {Theirs: odd}}"
    study = study_of(tmp_path, f"datasets: [{sets}]")
    references = lines_of(study.data.datasets["test"].folder / "reference-1.txt")
    for parity, name in enumerate(("even", "odd")):
        lines = (line * (row % 2 == parity) for row, line in enumerate(references))
        write_lines(tmp_path / name, lines)
    systems = {x: study.outside_system(x, "test") for x in ("Theirs", str(tmp_path / "even"))}
    pair = study.pairing(systems, "test", "ATB")
    chosen = pair.results({"length": pair.by_length()})[-1]
    assert METRICS["bleu"](chosen.statistics.sum(axis=(0, 1))) == pytest.approx(100)

    with pytest.raises(InputError, match=r"does not exist; .* or one of Theirs"):
        study.outside_system("Thiers", "test")
    with pytest.raises(InputError, match="Theirs has no output for dev"):
        study.evaluate({"Theirs": Supplied("Theirs")}, ["dev"])
    write_lines(tmp_path / "even", references[:5])
    with pytest.raises(InputError, match="even has 5 lines, but its dataset has 12"):
        study.outside_system(str(tmp_path / "even"), "test")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Neural("atb"), "`scheme` is one of Raw, Raw"),
        (lambda: Neural("ATB", 25), "at most 1"),
        (lambda: Statistical("ATB", bpe_size=100), "no BPE"),
        (lambda: Statistical("ATB", extra="src/tgt++"), r"`extra` is one of None, tgt\+\+,"),
    ],
)
def test_a_system_that_does_not_exist_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_profile_needs_a_dev_set_and_a_test_set(tmp_path):
    with pytest.raises(InputError, match=r"own\.yaml, line 2: .*role in-domain"):
        study_of(tmp_path, "datasets: [{name: a, role: dev, sample: 1}]")


def test_an_arpa_file_can_be_the_language_model_of_tgt(tmp_path):
    system = Statistical("ATB+BPE")
    data = study_of(tmp_path).data
    [trained] = compute([system.language_model(data)])
    LanguageModel.load(trained / "model.safetensors").write_arpa(tmp_path / "lm.arpa")
    other = study_of(tmp_path, "arpa: lm.arpa, english: [{file: absent}]").data
    ours, read = (
        lines_of(system.output(each, each.dev, 1) / "lines.txt") for each in (data, other)
    )
    assert read == ours


@pytest.mark.parametrize(
    ("name", "claims"),
    [
        ("mt_figure1_tokenization", []),
        ("mt_figure2_learning_curves", ["T1a", "T1b"]),
        ("mt_table1_preprocessing", ["T2", "T3a", "T3b", "T4a", "T4b", "T5a", "T5b"]),
        ("mt_table2_system_selection", ["T6", "T7a", "T7b", "T8"]),
    ],
)
def test_each_notebook_runs_to_its_verdicts(monkeypatch, name, claims):
    """In this process, since a kernel would import torch and load numba's code once more."""
    namespace, shown = {}, []
    monkeypatch.setattr("arabiclab.report.claims_table", lambda found, _: shown.extend(found))
    for cell in read_notebook(project_folder("notebooks") / f"{name}.ipynb").cells:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
            namespace["profile"] = str(TINY)
    assert [claim.id for claim in shown if claim.evidence] == claims
    assert all("the language is generated" in claim.obstacles for claim in shown)


REDRAW = """
import sys
import arabiclab.report.translation_figures
from pathlib import Path
from arabiclab.experiments import Neural, Statistical, TranslationStudy
from arabiclab.experiments.records import LEDGER
LEDGER.folder = Path(sys.argv[1]).with_name("runs")
study = TranslationStudy(sys.argv[1], redraw=True)
pair = study.pairing({"SMT": Statistical("ATB+BPE"), "NMT": Neural("ATB")}, "test", "ATB")
print(pair.fitted_on(pair).tolist(), {"torch", "numba"} & set(sys.modules))
"""


def test_a_redraw_needs_no_cache_torch_or_numba_and_records_hold_no_text(tmp_path, monkeypatch):
    monkeypatch.setattr(LEDGER, "folder", tmp_path / "runs")
    study = study_of(tmp_path)
    pair = study.pairing({"SMT": Statistical("ATB+BPE"), "NMT": Neural("ATB")}, "test", "ATB")
    LEDGER.write()
    assert {key for each in study.fetched for key in each.info} == {"signature"}
    assert all(a.dtype.kind in "if" for each in study.fetched for a in each.arrays.values())
    monkeypatch.setenv("ARABICLAB_CACHE", str(tmp_path / "empty"))
    printed = subprocess.check_output([sys.executable, "-c", REDRAW, tmp_path / "own.yaml"])
    assert printed.decode().strip() == f"{pair.fitted_on(pair).tolist()} set()"


def write_ldc_files(folder):
    def sgml(translators, lines):
        segments = "".join(f"<seg id={n}>{line}</seg>\n" for n, line in enumerate(lines))
        return [f'<doc docid="d" sysid="{name}">\n{segments}</doc>' for name in translators]

    folder.mkdir(parents=True)
    sizes = dict.fromkeys(["LDC2004T18", "LDC2004T14", "LDC2007T08"], 6) | {"arabic-gigaword": 60}
    for seed, (name, size) in enumerate((sizes | {"mt04": 2, "mt05": 2, "mt12": 2}).items()):
        arabic, english, atb, d3 = zip(*sample_sentences(size, seed), strict=True)
        files = {f"{name}.atb": atb, f"{name}.d3": d3}
        if name.startswith("LDC"):
            files |= {f"{name}.ar": arabic, f"{name}.en": english}
        elif name.startswith("mt"):
            files[f"{name}-source.sgm"] = sgml("s", arabic)
            files[f"{name}-references.sgm"] = sgml("abcd", english)
        else:
            files |= {f"{name}.txt": arabic, "english-gigaword.txt": english}
        for file, lines in files.items():
            write_lines(folder / file, lines)


def test_the_paper_profile_runs_on_files_in_the_ldc_folder(tmp_path):
    steps = "schedule: {maximum_steps: 2}, smt: {alignment_effort: 0.01, tuning_rounds: 1}"
    study = study_of(tmp_path, steps + ", arabic_vectors: {buckets: 500}", base="paper")
    systems = named([Statistical("ATB+BPE"), Neural("ATB")])
    with pytest.raises(
        InputError, match=r"ldc.LDC2004T18\.\w+ does not exist; .*paper\.yaml, line"
    ) as refusal:
        study.evaluate(systems)
    assert all(name in str(refusal.value) for name in ("LDC2007T08.d3", "mt05.atb", "english-giga"))
    write_ldc_files(tmp_path / "data" / "ldc")
    shapes = [
        (each.dataset, each.statistics.shape) for each in study.evaluate(systems, study.tests)
    ]
    assert shapes == [("mt05", (1, 2, 10))] * 2 + [("mt12", (1, 2, 10))] * 2
    assert study.signatures[0].startswith("nrefs:4|case:lc")


def test_english_of_gigawords_size_is_refused_before_anything_is_read(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(10**9 + 1)  # a sparse file
    with pytest.raises(InputError, match=r"over 1 GB.*`arpa`"):
        study_of(tmp_path, "english: [{file: huge.txt}]").evaluate(named([Statistical("Raw")]))


def test_loops_are_counted_and_twice_the_training_is_another_model(tmp_path):
    study = study_of(tmp_path, "schedule: {epochs: 1, maximum_steps: null}")
    systems = {"Stuck": lambda lines: ["of the law " * 5, *lines[1:]], "Copy": list}
    assert study.loops(study.evaluate(systems)) == {("Stuck", "test"): 1 / 12, ("Copy", "test"): 0}
    longer = Neural("ATB", longer=2).model(study.data, 1).run
    assert longer.settings["schedule"]["epochs"] == 2


def test_the_paper_profile_has_the_published_settings():
    paper = load_profile("paper").translation
    assert (paper.longest_sentence, paper.bpe_size, paper.smt.max_phrase_length) == (100, 20000, 8)
    assert [subset.share for subset in paper.subsets] == [0.0625, 0.25]
    assert paper.nmt == type(paper.nmt)(embedding_width=300, hidden_width=500)
    english = paper.english_vectors
    assert (english.dimensions, english.window, english.minimum_count) == (300, 8, 5)
    assert (english.method, paper.arabic_vectors.method) == ("word2vec", "fasttext")


def test_the_unfamiliar_half_shares_less_with_the_training_text():
    study = TranslationStudy(TINY)
    [whole] = study.evaluate({"Copy": lambda lines: lines})
    [half], seen = study.unfamiliar([whole])
    assert half.statistics.shape[1] == (whole.statistics.shape[1] + 1) // 2
    assert seen[half.dataset] < seen[whole.dataset]


def test_silent_pieces_change_the_runs_of_bpe_systems_alone():
    def settings(study, scheme):
        return Statistical(scheme).model(study.data, 1)[-1].run.settings["settings"]

    study = TranslationStudy("open", redraw=True)
    assert [settings(study, x)["silent_pieces"] for x in ("ATB", "ATB+BPE")] == [0, 0.1]
