"""Translation options: all the ways to translate each span of one sentence, scored in advance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arabiclab.compiled import compiled
from arabiclab.text.bpe import MARK
from arabiclab.translate.smt import features
from arabiclab.translate.smt.language_model import LanguageModel, score_words
from arabiclab.translate.smt.ngrams import EMPTY
from arabiclab.translate.smt.phrase_scores import PAIR
from arabiclab.translate.smt.phrase_table import PhraseTable
from arabiclab.translate.smt.vocabulary import END, MARKERS, UNKNOWN

COPY_ORIENTATIONS = np.log([0.6, 0.15, 0.25])  # a fixed guess: a copied word was never observed

# What the search needs of an option. Every score here is already weighted.
OPTION = np.dtype(
    [
        ("start", "i4"),
        ("end", "i4"),
        ("length", "i4"),  # in target words
        ("has_next", "?"),  # whether the next option is for the same span
        ("score", "f8"),  # of the features that need no context
        ("estimate", "f8"),  # the same, plus the language model's score of the phrase by itself
        ("before", "f8", 3),
        ("after", "f8", 3),
    ],
    align=True,
)


class Options(NamedTuple):
    """A sentence's translation options, sorted by span and then best first.

    The first option is the empty beginning of every translation. The last translates one more
    position after the source words into END, so that finishing is a step like any other.
    """

    scored: np.ndarray  # [options] of OPTION
    features: np.ndarray  # [options, features], unweighted, with all six reordering scores
    words: np.ndarray  # [options, longest], padded with UNKNOWN
    lm_words: np.ndarray  # the same words, as the language model numbers them
    new_words: dict[str, int]  # numbers for the copied words that the target vocabulary lacks


class OptionFinder:
    def __init__(
        self, table: PhraseTable, language_model: LanguageModel, silent_pieces: float = 0
    ) -> None:
        self.table, self.language_model, self.silent_pieces = table, language_model, silent_pieces
        known = language_model.vocabulary.encode(table.target.vocabulary.ids)
        self.lm_word = np.append(np.arange(MARKERS, dtype=np.int32), known)

    def __call__(self, source: Sequence[str], weights: np.ndarray) -> Options:
        starts, ends, pairs = self.table.match(source)
        # A word with no translation of its own is copied, so every sentence can be translated.
        copied = np.setdiff1d(np.arange(len(source)), starts[ends - starts == 1])
        if self.silent_pieces:
            starts, ends, pairs = self._with_silence(source, starts, ends, pairs)
        found, copies = len(pairs), slice(len(pairs), -2)

        # Until they are sorted, the rows are: the table's pairs, the copies, the beginning, END.
        starts = np.concatenate([starts, copied, [0, len(source)]])
        ends = np.concatenate([ends, copied + 1, [0, len(source) + 1]])
        pairs = np.append(pairs, np.zeros(len(copied) + 2, PAIR))
        lengths = pairs["target_length"]
        lengths[found:] = (ends - starts)[found:]

        columns = np.arange(lengths.max())
        words = self.table.target.tokens.take(pairs["target_start"][:, None] + columns, mode="clip")
        words[columns >= lengths[:, None]] = UNKNOWN
        words[-1, 0] = END
        lm_words = self.lm_word[words]
        copied_words = [source[position] for position in copied]
        words[copies, 0], new_words = self._number(copied_words)
        lm_words[copies, 0] = self.language_model.vocabulary.encode(copied_words)

        values = _feature_values(pairs, copies)
        scored = np.empty(len(pairs), OPTION)
        scored["start"], scored["end"], scored["length"] = starts, ends, lengths
        self._weigh(scored, values, lm_words, weights)

        order = np.lexsort((-scored["estimate"], ends, starts))
        scored = scored.take(order)
        scored["has_next"] = np.append((np.diff(starts[order]) | np.diff(ends[order])) == 0, False)
        return Options(scored, values[order], words[order], lm_words[order], new_words)

    def _with_silence(
        self, source: Sequence[str], starts: np.ndarray, ends: np.ndarray, pairs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Add an empty translation for each BPE piece that does not end its word.

        Otherwise a rare word of four pieces would become at least four words.
        """
        pieces = np.flatnonzero([token.endswith(MARK) for token in source])
        empty = np.zeros(len(pieces), PAIR)
        empty["scores"] = np.log(self.silent_pieces)
        empty["before"] = empty["after"] = COPY_ORIENTATIONS
        return np.append(starts, pieces), np.append(ends, pieces + 1), np.append(pairs, empty)

    def _weigh(
        self, scored: np.ndarray, values: np.ndarray, lm_words: np.ndarray, weights: np.ndarray
    ) -> None:
        weighted = values * weights
        scored["score"] = weighted[:, features.PHRASE].sum(axis=1)
        scored["before"] = weighted[:, features.BEFORE]
        scored["after"] = weighted[:, features.AFTER]
        model = self.language_model
        alone = _score_alone(model.nodes, model.last_words, lm_words, scored)
        scored["estimate"] = scored["score"] + weights[features.LANGUAGE_MODEL] * alone

    def _number(self, words: list[str]) -> tuple[list[int], dict[str, int]]:
        vocabulary = self.table.target.vocabulary
        new_words: dict[str, int] = {}
        numbers = [
            vocabulary.ids.get(word) or new_words.setdefault(word, len(vocabulary) + len(new_words))
            for word in words
        ]
        return numbers, new_words


def _feature_values(pairs: np.ndarray, copies: slice) -> np.ndarray:
    values = np.zeros((len(pairs), len(features.DEFAULT_WEIGHTS)))
    values[:, features.TABLE_SCORES] = pairs["scores"]
    values[:-2, features.WORDS] = pairs["target_length"][:-2]
    values[:-2, features.PHRASES] = 1
    values[:, features.BEFORE], values[:, features.AFTER] = pairs["before"], pairs["after"]
    values[copies, features.BEFORE] = values[copies, features.AFTER] = COPY_ORIENTATIONS
    values[copies, features.UNKNOWN_WORDS] = 1
    return values


@compiled(nogil=True)
def _score_alone(
    nodes: np.ndarray, last_words: np.ndarray, lm_words: np.ndarray, options: np.ndarray
) -> np.ndarray:
    scores = np.empty(len(options))
    for number, option in enumerate(options):
        words = lm_words[number, : option.length]
        scores[number] = score_words(nodes, last_words, np.int64(EMPTY), words)[0]
    return scores
