"""An n-gram language model, queried as an automaton: a state and a word give the next state."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from arabiclab.compiled import compiled
from arabiclab.errors import InputError, require_sentences
from arabiclab.tensor_files import load_arrays, save_arrays
from arabiclab.translate.smt import arpa, kneser_ney
from arabiclab.translate.smt.kneser_ney import NGrams
from arabiclab.translate.smt.ngrams import EMPTY, last_word_of, pack, prefix_of
from arabiclab.translate.smt.vocabulary import END, START, Corpus, Vocabulary

FORMAT = "arabiclab language model 1"
MAX_ORDER = 10

# One record for each n-gram, so that a query finds all it needs in one cache line.
# The n-grams that continue it run from its `first_child` to that of the next record.
NODE = np.dtype([("logprob", "f4"), ("backoff", "f4"), ("shorter", "i4"), ("first_child", "i4")])


@dataclass(frozen=True, eq=False, repr=False)
class LanguageModel:
    vocabulary: Vocabulary
    nodes: np.ndarray  # [n-grams + 1] of NODE
    last_words: np.ndarray  # [n-grams]
    bounds: np.ndarray  # order n fills bounds[n - 1] : bounds[n]

    @classmethod
    def train(cls, sentences: Sequence[str], order: int = 5) -> LanguageModel:
        require_sentences(sentences)
        if not 1 <= order <= MAX_ORDER:
            raise InputError(f"a language model's order is from 1 to {MAX_ORDER}, not {order}")
        corpus = Corpus.encode(sentences)
        if not corpus.vocabulary.ids:
            raise InputError("there are no words to train a language model on")
        return cls._from_ngrams(corpus.vocabulary, kneser_ney.estimate(corpus, order))

    def logprob(self, sentence: str) -> float:
        """The natural log of the probability of the sentence, its end included."""
        words = np.append(self.vocabulary.encode(sentence.split()), np.int32(END))
        return score_words(self.nodes, self.last_words, START, words)[0]

    def perplexity(self, sentences: Sequence[str]) -> float:
        """Perplexity per word, counting unknown words and the end of each sentence."""
        require_sentences(sentences)
        if not sentences:
            raise InputError("perplexity needs at least one sentence")
        predictions = sum(len(sentence.split()) + 1 for sentence in sentences)
        return math.exp(-sum(map(self.logprob, sentences)) / predictions)

    def save(self, path: str | Path) -> None:
        arrays = {"nodes": self.nodes, "last_words": self.last_words, "bounds": self.bounds}
        save_arrays(path, FORMAT, {"vocabulary": self.vocabulary.to_bytes(), **arrays})

    @classmethod
    def load(cls, path: str | Path) -> LanguageModel:
        raw = load_arrays(path, FORMAT)
        return cls(
            Vocabulary.from_bytes(raw["vocabulary"]),
            raw["nodes"].view(NODE),
            raw["last_words"].view(np.int32),
            raw["bounds"].view(np.int64),
        )

    def write_arpa(self, path: str | Path) -> None:
        nodes = self.nodes[:-1]
        children = np.diff(self.nodes["first_child"], prepend=0)
        keys = pack(np.repeat(np.arange(EMPTY, len(nodes)), children), self.last_words)
        ngrams = NGrams(keys, nodes["logprob"], nodes["backoff"], nodes["shorter"], self.bounds)
        arpa.write(path, self.vocabulary, ngrams)

    @classmethod
    def read_arpa(cls, path: str | Path, encoding: str = "utf-8") -> LanguageModel:
        return cls._from_ngrams(*arpa.read(path, encoding))

    @classmethod
    def _from_ngrams(cls, vocabulary: Vocabulary, ngrams: NGrams) -> LanguageModel:
        nodes = np.zeros(len(ngrams.keys) + 1, NODE)
        for field in ("logprob", "backoff", "shorter"):
            nodes[field][:-1] = getattr(ngrams, field)
        children = np.bincount(prefix_of(ngrams.keys) - EMPTY, minlength=len(nodes))
        nodes["first_child"] = children.cumsum(out=children)
        return cls(vocabulary, nodes, last_word_of(ngrams.keys), ngrams.bounds)


@compiled(nogil=True)
def score_words(
    nodes: np.ndarray, last_words: np.ndarray, state: Any, words: np.ndarray
) -> tuple[float, int]:
    """The log probability of `words` after `state`, and the state that they lead to.

    A state is the longest n-gram at the end of the text that can still affect a later word.
    """
    total = 0.0
    for word in words:
        ngram = word
        while state != EMPTY:
            low, stop = nodes[state].first_child, nodes[state + 1].first_child
            size = stop - low
            while size > 1:  # binary search among the continuations
                half = size >> 1
                low += half * (last_words[low + half] <= word)
                size -= half
            if size and last_words[low] == word:
                ngram = low
                break
            total += nodes[state].backoff
            state = nodes[state].shorter
        total += nodes[ngram].logprob
        state = EMPTY if word == END else ngram
        while (
            state != EMPTY
            and nodes[state].backoff == 0
            and nodes[state].first_child == nodes[state + 1].first_child
        ):
            state = nodes[state].shorter
    return total, state
