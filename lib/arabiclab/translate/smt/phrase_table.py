"""The translation model: for each source phrase, its best translations with their scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from arabiclab.errors import InputError, require_sentences
from arabiclab.tensor_files import load_arrays, save_arrays
from arabiclab.translate.smt.alignment import MAX_TRAINING_WORDS, align
from arabiclab.translate.smt.ngrams import EMPTY, find
from arabiclab.translate.smt.phrase_scores import PAIR, score_phrases
from arabiclab.translate.smt.settings import SMTSettings
from arabiclab.translate.smt.vocabulary import Corpus, Vocabulary

FORMAT = "arabiclab phrase table 2"


@dataclass(frozen=True, eq=False, repr=False)
class PhraseTable:
    source_vocabulary: Vocabulary
    source_keys: np.ndarray  # the n-grams of the source corpus
    first_pair: np.ndarray  # n-gram i is translated by pairs[first_pair[i] : first_pair[i + 1]]
    pairs: np.ndarray  # of PAIR
    target: Corpus

    @classmethod
    def train(
        cls,
        sources: Sequence[str],
        targets: Sequence[str],
        settings: SMTSettings | None = None,
        seed: int = 1,
    ) -> PhraseTable:
        """Align the pairs, and extract and score phrases. Pairs with an empty side are skipped."""
        settings = settings or SMTSettings()
        source, target = _encode_pairs(sources, targets)
        return cls.from_links(source, target, align(source, target, settings, seed), settings)

    @classmethod
    def from_links(
        cls, source: Corpus, target: Corpus, links: np.ndarray, settings: SMTSettings
    ) -> PhraseTable:
        """Build a table from word links [links, 2] of int32: source and target positions."""
        all_keys, all_ngrams, all_pairs = [], [], []
        for keys, ngrams, pairs in score_phrases(source, target, links, settings.max_phrase_length):
            best_first = np.lexsort((-pairs["scores"].sum(axis=1, dtype=np.float32), ngrams))
            rank = np.arange(len(ngrams)) - ngrams.searchsorted(ngrams)  # `ngrams` is sorted
            kept = best_first[rank < settings.translations_per_phrase]
            all_keys.append(keys)
            all_ngrams.append(ngrams[kept])
            all_pairs.append(pairs[kept])
        keys = np.concatenate(all_keys)
        first_pair = np.bincount(np.concatenate(all_ngrams) + 1, minlength=len(keys) + 1)
        first_pair.cumsum(out=first_pair)
        return cls(source.vocabulary, keys, first_pair, np.concatenate(all_pairs), target)

    def match(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every pair that translates a span of `words`: its start, its end and its PAIR."""
        tokens = self.source_vocabulary.encode(words)
        starts, ngrams = np.arange(len(tokens)), np.full(len(tokens), EMPTY)
        spans, length = [np.empty((3, 0), np.int64)], 0
        while (inside := starts + length < len(tokens)).any():
            starts = starts[inside]
            ngrams, known = find(self.source_keys, ngrams[inside], tokens[starts + length])
            starts, ngrams, length = starts[known], ngrams[known], length + 1
            spans.append(np.array([starts, starts + length, ngrams]))
        starts, ends, ngrams = np.concatenate(spans, axis=1)
        first, stop = self.first_pair[ngrams], self.first_pair[ngrams + 1]
        sizes = stop - first
        rows = np.repeat(stop - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        return starts.repeat(sizes), ends.repeat(sizes), self.pairs.take(rows)

    def translations(self, phrase: str) -> dict[str, list[float]]:
        """A phrase's translations, best first, with inverse then direct phrase, lexical scores."""
        words, spellings = phrase.split(), self.target.vocabulary.spellings()
        starts, ends, pairs = self.match(words)
        found = {}
        for pair in pairs[ends - starts == len(words)]:
            tokens = self.target.tokens[pair["target_start"] :][: pair["target_length"]]
            found[" ".join(spellings[token] for token in tokens)] = np.exp(
                pair["scores"], dtype=float
            ).tolist()
        return found

    def save(self, path: str | Path) -> None:
        arrays = {
            "source_vocabulary": self.source_vocabulary.to_bytes(),
            "source_keys": self.source_keys,
            "first_pair": self.first_pair,
            "pairs": self.pairs,
            "target_tokens": self.target.tokens,
            "target_vocabulary": self.target.vocabulary.to_bytes(),
        }
        save_arrays(path, FORMAT, arrays)

    @classmethod
    def load(cls, path: str | Path) -> PhraseTable:
        raw = load_arrays(path, FORMAT)
        target_vocabulary = Vocabulary.from_bytes(raw["target_vocabulary"])
        return cls(
            Vocabulary.from_bytes(raw["source_vocabulary"]),
            raw["source_keys"].view(np.int64),
            raw["first_pair"].view(np.int64),
            raw["pairs"].view(PAIR),
            Corpus(raw["target_tokens"].view(np.int32), target_vocabulary),
        )


def _encode_pairs(sources: Sequence[str], targets: Sequence[str]) -> tuple[Corpus, Corpus]:
    require_sentences(sources, "sources")
    require_sentences(targets, "targets")
    if len(sources) != len(targets):
        raise InputError(f"there are {len(sources)} sources but {len(targets)} targets")
    usable = []
    for index, pair in enumerate(zip(sources, targets, strict=True)):
        shorter, longer = sorted(len(sentence.split()) for sentence in pair)
        if longer > MAX_TRAINING_WORDS:
            raise InputError(
                f"training pair {index + 1} has a sentence of {longer} tokens: "
                f"the limit is {MAX_TRAINING_WORDS}"
            )
        if shorter:
            usable.append(index)
    if not usable:
        raise InputError("there is no sentence pair with words on both sides to train on")
    return Corpus.encode(sources[i] for i in usable), Corpus.encode(targets[i] for i in usable)
