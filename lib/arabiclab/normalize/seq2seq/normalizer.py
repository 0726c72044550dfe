"""The normalizer that users call: train, correct sentences, save and load."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, islice, starmap
from pathlib import Path

import numpy as np
import torch

from arabiclab.embeddings import WordVectors
from arabiclab.errors import InputError, require_sentences
from arabiclab.neural.attention import guided
from arabiclab.neural.batches import decoding_batches
from arabiclab.neural.beam import beam_search
from arabiclab.neural.hardware import choose_device, choose_dtype, choose_threads, is_tuned, seeded
from arabiclab.neural.settings import Hardware, TrainingSettings
from arabiclab.neural.trainer import History, train
from arabiclab.normalize.seq2seq.encoding import STAND_IN, Alphabet, Sources, aligned_positions
from arabiclab.normalize.seq2seq.network import (
    END,
    START,
    Network,
    attention_loss,
    cross_entropy,
    draw_noise,
)
from arabiclab.normalize.seq2seq.safeguards import is_foreign, keep_text, limit_repeats
from arabiclab.normalize.seq2seq.settings import Seq2SeqSettings
from arabiclab.normalize.seq2seq.tuned import tuned_forward
from arabiclab.normalize.seq2seq.windows import even_spans, training_windows, window_text
from arabiclab.tensor_files import load_tensors, save_tensors
from arabiclab.text.arabic import standard_letters
from arabiclab.text.edits import Annotated, apply_edits

FORMAT = ("seq2seq normalizer", 1)
DECODING_BATCH = 5000  # characters
LINES_AT_ONCE = 2000
PROBE_WORDS = ["في", "من", "على", "."]  # their vectors tell one embedding from another


class Seq2Seq:
    """The paper's character model. Call it on tokenized sentences to correct them."""

    def __init__(
        self,
        alphabet: Alphabet,
        settings: Seq2SeqSettings,
        vectors: WordVectors | None = None,
        hardware: Hardware = Hardware(),  # noqa: B008
        seed: int = 1,
    ) -> None:
        self.alphabet, self.settings, self.vectors = alphabet, settings, vectors
        self.hardware, self.device = hardware, choose_device(hardware)
        with seeded(seed):
            network = Network(len(alphabet), vectors.width if vectors else 0, settings)
        self.network = network.to(self.device)

    def train(
        self,
        sentences: Iterable[Annotated],
        training: TrainingSettings,
        seed: int = 1,
        checkpoint: Path | None = None,
        validate: Callable[[], float] | None = None,
    ) -> History:
        """Train from the present weights, so that a second call fine-tunes.

        With `validate`, which scores this model, the epoch with the highest score is kept.
        """
        pairs = self._training_pairs(sentences, seed)
        if not pairs:
            raise InputError(f"no training pair has 1 to {self.settings.longest_line} characters")
        sources = Sources([source for source, _ in pairs], self.alphabet, self.vectors)
        targets = self.alphabet.encode([target for _, target in pairs], end=True)
        dtype, tuned = choose_dtype(self.hardware), is_tuned(self.hardware)
        forward = partial(tuned_forward, self.network) if tuned else self.network
        guidance = self.settings.guidance
        positions = chain.from_iterable(starmap(aligned_positions, pairs))
        alignments = targets._replace(values=np.fromiter(positions, np.int32))

        def loss(rows: np.ndarray, generator: torch.Generator) -> torch.Tensor:
            source = sources.batch(rows, self.device)
            target, aligned = (
                torch.from_numpy(each.padded(rows)).to(self.device)
                for each in (targets, alignments)
            )
            noise = draw_noise(self.settings, source, target, generator, dtype)
            predictions, weights = forward(source, target, noise)
            extra = guidance * attention_loss(weights, aligned, target)
            return guided(cross_entropy(predictions, target), extra)

        return train(
            self.network,
            loss,
            np.column_stack([sources.characters.lengths, targets.lengths]),
            training,
            seed=seed,
            threads=choose_threads(self.hardware),
            validate=validate,
            checkpoint=checkpoint,
        )

    def _training_pairs(self, sentences: Iterable[Annotated], seed: int) -> list[tuple[str, str]]:
        size, longest, rng = self.settings.window, self.settings.longest_line, random.Random(seed)
        pairs: list[tuple[str, str]] = []
        for sentence in sentences:
            if size:
                pairs += training_windows(sentence, size, rng)
            else:
                pairs.append((" ".join(sentence.source.split()), sentence.target))
        return [(old, new) for old, new in pairs if old and max(len(old), len(new)) <= longest]

    def __call__(self, sentences: Sequence[str]) -> list[str]:
        require_sentences(sentences)
        return [
            line
            for first in range(0, len(sentences), LINES_AT_ONCE)
            for line in self._correct(sentences[first : first + LINES_AT_ONCE])
        ]

    def _correct(self, sentences: Sequence[str]) -> list[str]:
        size = self.settings.window or self.settings.longest_line
        lines = [[self._read(token, size) for token in line.split()] for line in sentences]
        windows, texts, counts = [], [], []
        for line in lines:
            spans = even_spans([seen for seen, _ in line], size)
            counts.append(len(spans))
            for start, end in spans:
                windows.append(line[start:end])
                texts.append(
                    window_text([seen for seen, _ in windows[-1]], not start, end == len(line))
                )
        outputs = map(self._guard, windows, self.decode(texts), strict=True)
        return [
            " ".join(word for window in islice(outputs, count) for word in window)
            for count in counts
        ]

    def _read(self, token: str, size: int) -> tuple[str, str | None]:
        """The token as the network reads it, and the original if it must not be changed."""
        seen = standard_letters(token)
        if not seen or " " in seen or len(seen) > size:
            return STAND_IN, token
        known = set(seen).issubset(self.alphabet.characters)
        return seen, None if known and not is_foreign(seen) else token

    @staticmethod
    def _guard(window: list[tuple[str, str | None]], output: str) -> list[str]:
        tokens = [seen for seen, _ in window]
        output = limit_repeats(output, " ".join(tokens))
        edits = keep_text(tokens, output, [original is not None for _, original in window])
        edits = [edit for edit in edits if STAND_IN not in edit.correction]
        return apply_edits([original or seen for seen, original in window], edits)

    @torch.no_grad()
    def decode(self, texts: Sequence[str]) -> list[str]:
        """The beam search's own output for short, non-empty texts, with no safeguard."""
        outputs = [""] * len(texts)
        if not texts:
            return outputs
        sources = Sources(texts, self.alphabet, self.vectors)
        for rows in decoding_batches(sources.characters.lengths, DECODING_BATCH):
            source = sources.batch(rows, self.device)
            encoded = self.network.encode(source)
            found = beam_search(
                self.network.step,
                self.network.begin(encoded[0]),
                encoded,
                limits=source.lengths * 3 // 2 + 10,
                width=self.settings.beam_width,
                start=START,
                end=END,
            )
            for row, hypothesis in zip(rows, found, strict=True):
                outputs[row] = self.alphabet.decode(hypothesis.symbols)
        return outputs

    @torch.no_grad()
    def attention(self, text: str) -> tuple[str, np.ndarray]:
        """A short text's decoding, and the weights [output characters, source characters]."""
        [output] = self.decode([text])
        source = Sources([text], self.alphabet, self.vectors).batch(np.array([0]), self.device)
        encoded = self.network.encode(source)
        state, rows = self.network.begin(encoded[0]), []
        for symbol in [START, *self.alphabet.encode([output]).values.tolist()]:
            previous = torch.tensor([[symbol]], device=self.device)
            _, state, weights = self.network.step(previous, state, encoded)
            rows.append(weights[0, 0])
        return output, torch.stack(rows)[:-1].cpu().numpy()

    def save(self, path: str | Path) -> None:
        """Write the model to one file. The word vectors are large, and stay in their own."""
        save_tensors(
            path,
            self.network.state_dict(),
            *FORMAT,
            alphabet=self.alphabet.characters,
            settings=self.settings.model_dump(),
            probe=_probe(self.vectors).tolist(),
        )

    @classmethod
    def load(
        cls,
        path: str | Path,
        vectors: WordVectors | None = None,
        hardware: Hardware = Hardware(),  # noqa: B008
    ) -> Seq2Seq:
        weights, saved = load_tensors(path, *FORMAT)
        probe = _probe(vectors)
        if len(probe) != len(saved["probe"]) or not np.allclose(probe, saved["probe"], atol=1e-4):
            raise InputError(f"{path} needs the word vectors that it was trained with")
        model = cls(
            Alphabet(saved["alphabet"]), Seq2SeqSettings(**saved["settings"]), vectors, hardware
        )
        model.network.load_state_dict(weights)
        return model


def _probe(vectors: WordVectors | None) -> np.ndarray:
    return vectors.lookup(PROBE_WORDS)[0].sum(0) if vectors else np.zeros(0)
