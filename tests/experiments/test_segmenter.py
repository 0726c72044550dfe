import pytest

from arabiclab.data.treebanks import read_padt, read_wikinews
from arabiclab.experiments.segmenter import accuracy, train
from arabiclab.text.arabic import normalize_alif_ya
from arabiclab.text.morphology.clitics import Segmentation
from arabiclab.text.morphology.segmenter import bundled_segmenter

ROSES, AND_REPLIED = Segmentation("", False, "ورد", ""), Segmentation("و", False, "رد", "")


@pytest.mark.parametrize(("usual", "rare"), [(ROSES, AND_REPLIED), (AND_REPLIED, ROSES)])
def test_training_learns_the_usual_reading(usual, rare):
    gold = [usual] * 9 + [rare]
    assert accuracy(train(gold), gold, split_article=False) == 90


def test_the_bundled_weights_are_what_wikinews_gives(real_data):
    trained = train(read_wikinews(real_data("wikinews") / "WikiNews.pos.ref"))
    bundled = bundled_segmenter()
    assert trained.stem_counts == bundled.stem_counts
    for name in trained.weights | bundled.weights:
        assert abs(trained.weights.get(name, 0) - bundled.weights.get(name, 0)) < 0.05


@pytest.mark.parametrize("spell", [str, normalize_alif_ya])
def test_accuracy_on_a_treebank_that_it_never_saw(real_data, spell):
    gold = read_padt(real_data("padt") / "ar-ud-dev.conllu")
    assert len(gold) > 15_000
    assert accuracy(bundled_segmenter(), gold, split_article=True, spell=spell) > 99.2
