"""The tuned CPU path against the plain network, which is its definition."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from arabiclab.neural.batches import Ragged
from arabiclab.neural.beam import beam_search
from arabiclab.neural.cpu.softmax import SoftmaxLoss, shortlist
from arabiclab.neural.hardware import dropout_mask
from arabiclab.translate.nmt.network import Dropout, Network
from arabiclab.translate.nmt.objective import Objective, sample_words
from arabiclab.translate.nmt.settings import NMTSettings
from arabiclab.translate.nmt.tuned import TunedSearch, shortlist_step, tuned_forward

PLAIN = NMTSettings(embedding_width=12, hidden_width=20)
EXTENDED = NMTSettings(
    embedding_width=20,
    hidden_width=20,
    bidirectional=True,
    tied_output=True,
    lexical_shortcut=True,
    embedding_scale=2,
)
LENGTHS = torch.tensor([7, 1, 4, 7])


def example(settings):
    torch.manual_seed(0)
    network = Network(30, 25, settings)
    for weight in network.parameters():
        weight.detach().mul_(4)  # away from zero, where every activation is nearly linear
    return network, torch.randint(1, 30, (7, 4)), torch.randint(25, (6, 4))


def distance(found, expected):
    return float((found.detach() - expected.detach()).norm() / expected.detach().norm())


@pytest.mark.parametrize("settings", [PLAIN, EXTENDED])
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.06)])
def test_outputs_and_gradients_equal_the_plain_networks(settings, dtype, tolerance):
    network, source, previous = example(settings)
    narrow, generator = settings.embedding_width, torch.Generator().manual_seed(0)
    shapes = [(7, 4, narrow), (7, 4, 20), (6, 4, narrow), (6, 4, 20), (6, 4, 20)]
    dropout = Dropout(*(dropout_mask(shape, 0.2, generator, dtype) for shape in shapes))
    directions = torch.randn(6, 4, 20), torch.randn(6, 4, 7)
    weights = [each for name, each in network.named_parameters() if not name.startswith("output")]

    def with_gradients(results):
        total = sum((each * way).sum() for each, way in zip(results, directions, strict=True))
        return [*results, *torch.autograd.grad(total, weights)]

    expected = with_gradients(network(source, LENGTHS, previous, dropout))
    found = with_gradients(tuned_forward(network, dtype, source, LENGTHS, previous, dropout))
    assert max(map(distance, found, expected, strict=True)) < tolerance


@pytest.mark.parametrize("settings", [PLAIN, EXTENDED])
@torch.no_grad()
def test_search_finds_what_the_plain_network_finds(settings):
    network, source, _ = example(settings)
    network.output.bias[0] += 1.5  # so that some outputs end before their limit

    def search(model, step):
        options = {"width": settings.beam_width, "start": 0, "end": 0, "length_penalty": 1}
        return beam_search(step, *model.encode(source, LENGTHS), LENGTHS + 3, **options)

    tuned = TunedSearch(network, torch.float32)
    step = shortlist_step(tuned.advance, network.output, torch.float32, settings.beam_width)
    found, expected = search(tuned, step), search(network, network.step)
    assert [each[:2] for each in found] == [each[:2] for each in expected]
    assert [each.score for each in found] == pytest.approx([e.score for e in expected], abs=1e-4)


def test_the_loss_is_the_plain_networks():
    extras = {"sampled_words": 5, "label_smoothing": 0.1, "word_dropout": 0.1, "guidance": 0.5}
    network, source, target = example(EXTENDED.model_copy(update=extras))
    sources = Ragged.of(source.numpy().ravel()[:19], LENGTHS.numpy())
    targets = Ragged.of(target.numpy().ravel()[:14], np.array([6, 2, 1, 5]))
    positions = np.array([6, -1, 2, 0, 1, 3, 0, -1, 3, *range(5)])

    def with_gradients(tuned):
        objective = Objective(network, tuned, torch.float32, sources, targets)
        objective.aligned = targets._replace(values=positions)
        loss = objective.loss(np.arange(4), torch.Generator().manual_seed(0))
        return [loss, *torch.autograd.grad(loss, list(network.parameters()))]

    assert (
        max(map(distance, with_gradients(tuned_forward), with_gradients(None), strict=True)) < 1e-4
    )


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_fused_loss_is_the_cross_entropy(smoothing):
    torch.manual_seed(0)
    inputs = [torch.randn(shape, requires_grad=True) for shape in [(9, 8), (70, 8), (70,)]]
    gold = torch.randint(70, (9,))
    losses = (
        SoftmaxLoss.apply(*inputs, gold, smoothing),
        F.cross_entropy(F.linear(*inputs), gold, reduction="sum", label_smoothing=smoothing),
    )
    found, expected = ([loss, *torch.autograd.grad(loss / 3, inputs)] for loss in losses)
    assert max(map(distance, found, expected, strict=True)) < 1e-5


@pytest.mark.parametrize("words", [2, 4, 300])
def test_shortlist_is_word_zero_and_the_best_others(words):
    torch.manual_seed(0)
    logits, bias = 5 * torch.randn(3, 2, words), torch.randn(words)
    everything = (logits + bias).log_softmax(-1)
    found, names = shortlist(logits, bias, 5)
    assert torch.equal(names[..., 1:], 1 + everything[..., 1:].topk(min(5, words - 1)).indices)
    assert not names[..., 0].any()
    assert torch.allclose(found, everything.gather(-1, names), atol=1e-4)


def test_sampled_words_estimate_a_sum_over_all_words():
    generator, counts = torch.Generator().manual_seed(0), 1000 / torch.arange(1.0, 201)
    terms, needed = torch.linspace(1, 3, 200), torch.tensor([150, 3, 150])
    samples = [sample_words(counts, needed, 30, generator) for _ in range(500)]
    assert all(len(words) == 32 and 150 in words and 3 in words for words, _ in samples)
    estimates = torch.stack([(terms[words] / chances).sum() for words, chances in samples])
    assert float(estimates.mean()) == pytest.approx(float(terms.sum()), rel=0.02)
