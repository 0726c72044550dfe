"""The tagger's training data: clean text, filtered, cut into passages and given errors."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched, chain, count, islice

from arabiclab.data.noise import add_emphasis
from arabiclab.normalize.tagger.register import rewritten
from arabiclab.normalize.tagger.tags import is_word
from arabiclab.normalize.word_list import WordList
from arabiclab.text.alignment import annotate
from arabiclab.text.edits import Annotated

Errors = Callable[[Iterable[str], int], Iterator[str]]
LONGEST_SENTENCE = 100  # tokens; anything longer was hardly punctuated
PASSAGE_TOKENS = 60  # a passage ends with the first sentence to pass a random share of these
STRETCH = 20  # paragraphs, taken to be by one writer
CAREFUL = 0.002  # the share of doubtful spellings in a careful stretch; half the text is such
TRUSTED = 0.25  # a real word has at least this share of its uses there

_JOINED = ("يا", "ما", "لا", "ويا", "وما", "ولا", "فلا")
_CONVERSATION = re.compile("[؟!]| يا |كم |^.{,60}$")
_SENTENCE_END = re.compile(r'(?<=[.؟!]) (?![.؟!")])')


def count_words(lines: Iterable[str]) -> dict[str, int]:
    counts = Counter(chain.from_iterable(map(str.split, lines)))
    return {word: total for word, total in counts.items() if is_word(word)}


def careful_paragraphs(paragraphs: Sequence[str]) -> Iterator[str]:
    """The paragraphs without repeated sentences or sentences that have a slip."""
    slips = find_slips(paragraphs)
    seen: set[str] = set()
    for paragraph in paragraphs:
        kept = []
        for sentence in _SENTENCE_END.split(paragraph):
            tokens = sentence.split()
            if len(tokens) <= LONGEST_SENTENCE and slips.isdisjoint(tokens):
                if sentence not in seen:
                    kept.append(sentence)
                seen.add(sentence)
        if kept:
            yield " ".join(kept)


def find_slips(paragraphs: Sequence[str]) -> set[str]:
    """The doubtful spellings that careful writers avoid.

    The lexicon disputes اكتب and واهم just as it does الى. But slips keep each other company,
    while a real word is as common in a stretch of text that has few of them.
    """
    counts = count_words(paragraphs)
    doubtful = set(_doubtful_spellings(WordList(counts)))
    in_careful_text: Counter[str] = Counter()
    for stretch in batched(paragraphs, STRETCH, strict=False):
        tokens = " ".join(stretch).split()
        if len(found := list(filter(doubtful.__contains__, tokens))) <= CAREFUL * len(tokens):
            in_careful_text.update(found)
    return {word for word in doubtful if in_careful_text[word] < TRUSTED * counts[word]}


def _doubtful_spellings(words: WordList) -> Iterator[str]:
    """Those that the lexicon disputes, and that have a commoner twin or begin with a particle."""
    for spellings in words.variants.values():
        commonest = max(spellings, key=words.counts.__getitem__)
        for word in spellings:
            rests = (word.removeprefix(particle) for particle in _JOINED)
            is_joined = any(words.counts.get(rest, 0) > words.counts[word] for rest in rests)
            if (word != commonest or is_joined) and not words.spellings(word)[1]:
                yield word


def made_up_pairs(
    paragraphs: Sequence[str], tokens: int, errors: Errors, seed: int
) -> Iterator[Annotated]:
    """Synthetic pairs of about `tokens` in all. Each pass over the text has new cuts and errors."""
    passages = _passages(paragraphs, tokens, random.Random(seed))
    for block in count(seed << 20):
        if not (targets := list(add_emphasis(islice(passages, 10_000), 2 * block))):
            return
        yield from map(annotate, errors(targets, 2 * block + 1), targets, strict=True)


def _passages(paragraphs: Sequence[str], tokens: int, rng: random.Random) -> Iterator[str]:
    """Half the paragraphs run on into an unrelated one, as a comment's sentences may."""
    paragraphs = [*paragraphs, *filter(_CONVERSATION.search, paragraphs)]  # those are read twice
    passage: list[str] = []
    size = rng.random() * PASSAGE_TOKENS
    while paragraphs:
        for paragraph in rng.sample(paragraphs, len(paragraphs)):
            sentences = _SENTENCE_END.split(paragraph)[::-1]
            while sentences:
                passage += rewritten(sentences.pop(), rng).split()
                if len(passage) > size or (not sentences and rng.random() < 0.5):
                    yield " ".join(passage)
                    if (tokens := tokens - len(passage)) <= 0:
                        return
                    passage, size = [], rng.random() * PASSAGE_TOKENS
