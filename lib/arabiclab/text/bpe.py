"""Byte-pair encoding (Sennrich et al. 2016) of tokenized text, on the `tokenizers` library.

A piece that does not end its word carries `@@`, as in `المست@@ شفيات`.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from arabiclab.atomic import write_atomically
from arabiclab.errors import InputError, require_sentences
from arabiclab.text.arabic import LETTERS

FORMAT_VERSION = 1
MARK = "@@"

# No token holds white space, so these two symbols cannot be mistaken for text.
_END_OF_WORD, _UNSEEN = " ", "\n"
_CLITIC = re.compile(rf"[{LETTERS}]{{1,2}}\+|\+[{LETTERS}]{{1,3}}")


class BPE:
    """An ordered list of merges. Called on tokenized lines, it splits their words into pieces."""

    def __init__(self, merges: Sequence[tuple[str, str]]) -> None:
        self.merges = list(merges)
        symbols = {_UNSEEN}.union(*({left, right, left + right} for left, right in merges))
        vocabulary = {symbol: index for index, symbol in enumerate(sorted(symbols))}
        self._model = models.BPE(vocabulary, self.merges, unk_token=_UNSEEN)

    @classmethod
    def train(cls, sentences: Sequence[str], vocabulary_size: int) -> Self:
        """Merge the commonest pair until characters and merges together fill the vocabulary.

        A pair must occur twice, so a small corpus may stop short: see `merge_count`.
        """
        require_sentences(sentences)
        if vocabulary_size < 1:
            raise InputError(f"the BPE vocabulary size must be positive, not {vocabulary_size}")
        tokenizer = Tokenizer(models.BPE())
        # The library's own end-of-word suffix would break ties differently on each run.
        tokenizer.pre_tokenizer = pre_tokenizers.Split(_END_OF_WORD, "merged_with_previous")
        trainer = trainers.BpeTrainer(
            # The trainer reserves memory for the size asked for, whether or not it can be filled.
            vocab_size=min(vocabulary_size, 2 * sum(map(len, sentences)) + 1),
            min_frequency=2,
            show_progress=False,
        )
        lines = (_END_OF_WORD.join([*sentence.split(), ""]) for sentence in sentences)
        tokenizer.train_from_iterator(lines, trainer)
        merges = json.loads(tokenizer.to_str())["model"]["merges"]
        return cls([(left, right) for left, right in merges])

    @property
    def merge_count(self) -> int:
        return len(self.merges)

    def __call__(self, sentences: Sequence[str]) -> list[str]:
        require_sentences(sentences)
        words = {word for sentence in sentences for word in sentence.split()}
        marked = {word: f"{MARK} ".join(self.pieces(word)) for word in words}
        return [" ".join([marked[word] for word in sentence.split()]) for sentence in sentences]

    def pieces(self, word: str) -> list[str]:
        """Split a word. A marked clitic stays whole, and an unseen character is a piece alone."""
        if _CLITIC.fullmatch(word):
            return [word]
        encoded = word.encode()
        spans = (token.offsets for token in self._model.tokenize(word + _END_OF_WORD))
        pieces = [encoded[start:end].decode() for start, end in spans if start < len(encoded)]
        if pieces[-1].endswith(MARK):  # it would be read as continuing into the next word
            pieces[-1:] = [pieces[-1][:-1], pieces[-1][-1]]
        return pieces

    def save(self, path: str | Path) -> None:
        content = {"version": FORMAT_VERSION, "merges": self.merges}
        write_atomically(path, json.dumps(content, ensure_ascii=False).encode())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            content = json.loads(Path(path).read_text(encoding="utf-8"))
            if content["version"] == FORMAT_VERSION:
                return cls([(left, right) for left, right in content["merges"]])
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except ValueError, KeyError, TypeError:
            pass
        raise InputError(f"{path} is not a file of BPE merges in format {FORMAT_VERSION}")


def join_pieces(line: str) -> str:
    """Undo BPE. A mark left hanging at the end, as a translator may write, is dropped."""
    return f"{line} ".replace(f"{MARK} ", "").rstrip(" ")
