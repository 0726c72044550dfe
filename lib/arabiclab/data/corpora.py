"""Arabic prose from books, Wikipedia, newspapers and other sources, as tokenized paragraphs."""

import html
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from arabiclab.data.open_parallel import tatoeba_pairs
from arabiclab.text.arabic import (
    LETTERS,
    simple_tokenize,
    standard_letters,
    strip_diacritics,
)

MINIMUM_WORDS = 8
MINIMUM_ARABIC_SHARE = 0.9
LONGEST_CLAUSE = 14  # words
FEWEST_COMMAS = 0.06  # for each token
LONGEST_PASSAGE = 600  # characters

_PLAIN_PUNCTUATION = dict(zip("«»“”—–,;?…", [*'""""--،؛؟', ". . ."], strict=True))
_NOT_ARABIC = re.compile(f"[^{LETTERS} ،.]")
_CLAUSE_END = re.compile("[،؛.؟!:]")
_PASSAGE = re.compile(r'.{160,}?[.؟!](?= [^.؟!")]|$)|.+')
_TAG = re.compile("<[^<>]*>")
_REFERENCE = re.compile(r"\([^()\d]*+\d[^()]*+\)")
_FOOTNOTE_NUMBER = re.compile(r"\n[٠-٩]+\n")
# Nouns whose hamza the books seat the old Egyptian way, as in مسئول and رءوس. No rule on letters
# alone tells them from مئوية and يخطئون, whose seat is right.
_OLD_HAMZA_SEAT = re.compile(
    r"(?<=مس)ئ(?=ول)|(?<=[كف])ئ(?=وس)|(?<=مش)ئ(?=وم)|(?<=م)ئ(?=ون[ةت])|(?<=ر)ء(?=و[سفم])"
    r"|(?<=د)ء(?=وب)|(?:(?<=\bش)|(?<=\b[وفبكل]ش)|(?<=[الوف][لب]ش))ئ(?=ون)"
)
_DETACHED_AND = re.compile(f"(?<!\\S)و (?=[{LETTERS}])")
# Spellings that no careful writer leaves in: a word with no hamza on its alif, a ha for a ta
# marbuta, a swapped final ya. One of them marks a passage as unedited.
_CARELESS = re.compile(
    r"(?<!\S)(?:فى|الي|احد|لان|و?(?:الى|ان|انه|انها|او|اي|اى|أى|اذا|اذ|اما|ايضا|اكثر|اكبر|اول"
    r"|اخرى|اخري|أخري|اصبح|اصبحت|اثناء|لانه|الا|اليه|التى|الذى|حتي|هى|الاول|الاولى|الان|الاخرى"
    r"|الارض|الاسلام|الاسلامية|الامريكية|الامريكي|امريكا|اهم|اعلى|مدينه|المدينه|العربيه|إسم"
    r"|الإسم|بإسم|إبن|إستخدام|بالاضافة|اضافة|انتاج|انشاء))(?!\S)"
)


@lru_cache(maxsize=1 << 20)
def _tokenize_chunk(chunk: str) -> str:
    tokens = simple_tokenize(strip_diacritics(standard_letters(chunk)))
    return " ".join(_PLAIN_PUNCTUATION.get(token, token) for token in tokens)


def tokenize_prose(text: str) -> str:
    """Without diacritics, and with one form of each letter and mark."""
    return " ".join(filter(None, map(_tokenize_chunk, text.split())))


def _prose(paragraphs: Iterable[str]) -> Iterator[str]:
    """Tokenize; leave out headings, verse, lists and passages that are largely not Arabic."""
    for paragraph in paragraphs:
        if len(paragraph.split(maxsplit=MINIMUM_WORDS)) < MINIMUM_WORDS:
            continue
        line = tokenize_prose(paragraph)
        foreign = len(_NOT_ARABIC.findall(line))
        is_arabic = foreign <= (1 - MINIMUM_ARABIC_SHARE) * len(line)
        if is_arabic and line.endswith((".", "؟", "!", '"')):
            line = _DETACHED_AND.sub("و", line.replace(" ( )", ""))
            yield _OLD_HAMZA_SEAT.sub("ؤ", line) if "ئو" in line or "ءو" in line else line


def hindawi_paragraphs(folder: Path) -> Iterator[str]:
    for book in sorted(folder.glob("converted_mARkdownSimple/*")):
        body = book.read_text(encoding="utf-8").partition("#META#Header#End#")[2]
        yield from _prose(_FOOTNOTE_NUMBER.sub("\n", body).split("\n\n"))


def wikipedia_paragraphs(folder: Path) -> Iterator[str]:
    for article in sorted(folder.glob("ar-arz/20170120/ar/*.txt")):
        lines = article.read_text(encoding="utf-8").split("\n")
        yield from _prose(line for line in lines if not line.startswith("<"))


def saudinews_paragraphs(folder: Path) -> Iterator[str]:
    """Each paragraph once, though an article may have been collected on several days."""
    days = (zipfile.Path(day, f"{day.stem}.json") for day in sorted(folder.glob("dataset/*.zip")))
    articles = (article["content"] for day in days for article in json.loads(day.read_bytes()))
    return _prose(dict.fromkeys(line for text in articles for line in text.split("\n")))


def aquifer_paragraphs(folder: Path) -> Iterator[str]:
    """The Arabic study notes, without their references to verses."""
    books = sorted(folder.glob("arb/json/*.content.json"))
    notes = (note["content"] for book in books for note in json.loads(book.read_bytes()))
    texts = (html.unescape(_TAG.sub("", text)) for note in notes for text in note.split("</p>"))
    return _prose(_REFERENCE.sub("", text) for text in texts)


def tatoeba_sentences(opus: Path) -> Iterator[str]:
    """Short, everyday sentences: the only text here with many commands and first persons."""
    lines = (tokenize_prose(arabic) for arabic, _ in tatoeba_pairs(opus))
    return (line for line in dict.fromkeys(lines) if line.endswith((".", "؟", "!")))


READERS = {
    "hindawi": hindawi_paragraphs,
    "wikipedia": wikipedia_paragraphs,
    "saudinews": saudinews_paragraphs,
    "aquifer": aquifer_paragraphs,
    "opus": tatoeba_sentences,
}


def passages(paragraphs: Iterable[str]) -> Iterator[str]:
    """Tokenized paragraphs cut into runs of whole sentences, as long as a reader's comment."""
    return (passage.strip() for line in paragraphs for passage in _PASSAGE.findall(line))


def is_fit_target(passage: str) -> bool:
    """Whether a passage is spelt and punctuated with enough care to count as correct.

    A corrector learns to restore only the commas that its targets have.
    """
    longest = max(clause.count(" ") - 1 for clause in _CLAUSE_END.split(passage))
    return (
        longest <= LONGEST_CLAUSE
        and passage.count("،") >= FEWEST_COMMAS * passage.count(" ")
        and len(passage) <= LONGEST_PASSAGE
        and not _CARELESS.search(passage)
    )
