"""Save tiny files with an earlier release's own code, and note what each gave then.

    git archive COMMIT | tar -x -C OLD
    PYTHONPATH=OLD/lib python tests/stored/make.py OLD VERSION

All text is of the generated sample language. The imports are those of 0.1.0 and 0.2.0.
"""

import json
import shutil
import sys
from pathlib import Path

from arabiclab.data.noise import add_errors
from arabiclab.data.sample import sample_sentences
from arabiclab.experiments import numbers_file
from arabiclab.experiments.profile import load_profile
from arabiclab.neural import trainer
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.normalize.mle import MLE
from arabiclab.normalize.seq2seq.encoding import Alphabet
from arabiclab.normalize.seq2seq.normalizer import Seq2Seq
from arabiclab.normalize.seq2seq.settings import Seq2SeqSettings
from arabiclab.normalize.speller import Speller
from arabiclab.text.alignment import annotate
from arabiclab.text.arabic import normalize_alif_ya
from arabiclab.text.bpe import BPE
from arabiclab.translate.nmt.settings import NMTSettings
from arabiclab.translate.nmt.translator import NMT
from arabiclab.translate.smt.language_model import LanguageModel
from arabiclab.translate.smt.phrase_table import PhraseTable
from arabiclab.translate.smt.settings import SMTSettings
from arabiclab.translate.smt.system import SMT

old, version = Path(sys.argv[1]), sys.argv[2]
out = Path(__file__).with_name(version)
for folder in "smt", "nmt", "params", "runs":
    (out / folder).mkdir(parents=True)
cpu = Hardware(device="cpu", precision="float32")
sample = sorted(sample_sentences(300, seed=1), key=lambda each: len(each.arabic))[:10]
clean = [each.arabic for each in sample]
noisy = list(add_errors(clean * 20, seed=1))
pairs = [annotate(*pair) for pair in zip(noisy, clean * 20, strict=True)]
written = [pair.source for pair in pairs if pair.source != pair.target][:8]
english = [each.english.lower().replace(".", " .") for each in sample]
then = {"clean": clean, "written": written, "english": english}


def schedule(epochs):
    return TrainingSettings(epochs=epochs, batch_size=20, learning_rate=0.02, decay_share=0.5)


def keep(name, model, file, lines, **options):
    model.save(out / file)
    then[name] = type(model).load(out / file, **options)(lines)


keep("speller", Speller.train(clean * 5), "speller.json", written)
keep("mle", MLE.train(pairs), "mle.json", written)
sizes = Seq2SeqSettings(
    character_width=8, hidden_width=16, beam_width=2, guidance=1, dropout=0, sampling=0
)
seq2seq = Seq2Seq(Alphabet.of(noisy + clean), sizes, hardware=cpu)
seq2seq.train(pairs, schedule(100))
keep("seq2seq", seq2seq, "seq2seq.safetensors", written, hardware=cpu)

words = then["words"] = list(map(normalize_alif_ya, clean))
keep("pieces", BPE.train(words, 70), "smt/merges.json", words)
search = SMTSettings(max_phrase_length=2, tuning_rounds=1, tuning_nbest=10)
PhraseTable.train(then["pieces"], english, search, seed=1).save(out / "smt/phrases.safetensors")
LanguageModel.train(english, order=3).save(out / "smt/language.safetensors")
language = LanguageModel.load(out / "smt/language.safetensors")
smt = SMT(PhraseTable.load(out / "smt/phrases.safetensors"), language, search)
smt.tune(then["pieces"], english)
smt.save(out / "smt/weights.json")
then["smt"] = [[each.text, each.score] for each in smt.translate(then["pieces"])]

widths = NMTSettings(embedding_width=8, hidden_width=8, beam_width=2, dropout=0)
nmt = NMT.create(words, english, widths, hardware=cpu)
nmt.train(words, english, schedule(1200))
keep("nmt", nmt, "nmt/model.safetensors", words, hardware=cpu)

# A checkpoint of step 3, and the losses of a training that goes on from it to step 6.
trainer.CHECKPOINT_SECONDS = -1
nmt = NMT.create(words, english, NMTSettings(embedding_width=2, hidden_width=2), hardware=cpu)
nmt.train(words, english, schedule(3), checkpoint=out / "checkpoint.safetensors")
trainer.CHECKPOINT_SECONDS = 60
resumed = nmt.train(words, english, schedule(6), checkpoint=out / "checkpoint.safetensors")
then["losses"] = [loss for _, loss in resumed.losses]

if version != "0.1.0":
    from arabiclab.experiments.own.translator import Description, load_translator
    from arabiclab.normalize.tagger.material import count_words
    from arabiclab.normalize.tagger.normalizer import Tagger
    from arabiclab.normalize.tagger.settings import TaggerSettings

    shape = TaggerSettings(word_width=4, feature_width=2, hidden_width=8, layers=1, dropout=0)
    tagger = Tagger.untrained(count_words(clean * 5), pairs, shape, cpu)
    tagger.train(pairs, schedule(30), seed=1)
    keep("tagger", tagger, "tagger.safetensors", written, hardware=cpu)
    for family, scheme in ("SMT", "Raw+BPE"), ("NMT", "Raw"):
        folder = out / family.lower()
        about = Description(family=family, scheme=scheme).model_dump_json()
        (folder / "translator.json").write_text(f"{about}\n")
        then[f"{folder.name} translator"] = load_translator(folder, cpu)(clean)

# `open` and `paper` are the same in both releases.
for name in ["sample"] if version == "0.1.0" else ["sample", "open", "paper"]:
    profile = load_profile(shutil.copy(old / f"params/{name}.yaml", out / "params"))
    text = json.dumps(profile.model_dump(), default=lambda path: path.name)
    then[name] = json.loads(text, object_hook=lambda d: {k: d[k] for k in d if k != "hint"})

# The release's own committed results, which hold numbers alone.
shutil.copy(old / "reports/open/table3_ablation.json", out)
then["records"] = {}
for stage in "edit_counts", "timing":
    for record in sorted(old.glob(f"reports/open/runs/{stage}-*"), key=lambda f: f.stat().st_size)[
        :1
    ]:
        arrays, about = numbers_file.read(shutil.copy(record, out / "runs"))
        sums = {name: [array.dtype.str, int(array.sum())] for name, array in arrays.items()}
        then["records"][record.name] = [sums, about]
lines = (f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in then.items())
(out / "then.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
