import csv

import pytest

from arabiclab.data.lines import read_lines
from arabiclab.data.open_parallel import (
    UN_ROWS,
    UN_SYSTEMS,
    fingerprint,
    monolingual_english,
    ntrex_set,
    training_set,
    un_set,
    un_system_outputs,
)
from arabiclab.data.sources import SOURCES
from arabiclab.errors import InputError
from arabiclab.text.english import tokenize_english


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_column(folder, name, pattern, rows=UN_ROWS):
    path = folder / f"data/text/bin/{name}_binary.csv"
    write(path, "")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([n, pattern.format(n), 1] for n in range(rows + 1))


@pytest.fixture
def un(tmp_path):
    write_column(tmp_path, "ar", "إلى {}")
    write_column(tmp_path, "en", 'Row, "{}"')
    return tmp_path


def test_dev_and_test_go_by_row_number(un):
    assert un_set(un, "dev").sources[:2] == ["إلى 5", "إلى 25"]
    assert un_set(un, "test").references[0][:2] == ['Row, "10"', 'Row, "20"']
    with pytest.raises(InputError, match="dev, test"):
        un_set(un, "train")
    write_column(un, "en", "{}", rows=100)
    with pytest.raises(InputError, match=r"en_binary\.csv is damaged"):
        un_set(un, "dev")


def test_training_pairs_are_distinct_and_share_no_side_with_dev_or_test(un):
    for path in SOURCES["opus"].paths + SOURCES["geneval"].paths:
        if path.endswith("labels"):
            write(un / path, "ara\nara\nara\narz")
        elif "tatoeba" not in path:
            write(un / path, "other")
        elif path.endswith("ara"):
            write(un / path, "الَى 10\nنعم\nباب\nازيك")
        else:
            write(un / path, 'to ten\nROW , "5"\ndoor\nhello')
    train = training_set(un, un, un)
    from_un = [f"إلى {n}" for n in range(1, UN_ROWS + 1) if n % 10 and n % 20 != 5]
    assert train.sources == [*from_un, "باب", "other"]
    assert train.references[0][-2] == "door"


def test_twice_encoded_system_outputs_are_repaired(un):
    for column in UN_SYSTEMS.values():
        write_column(un, f"ar_en_{column}", "“é” " + "“é” {}".encode().decode("latin-1"))
    assert un_system_outputs(un, "test")["Google"][0] == "“é” “é” 10"


def test_speeches_are_cut_into_sentences_without_page_headings(tmp_path):
    speech = "I thank Mr. J. Amin of the\n15-12345 3/34\n\n\fA/70/PV.1 28/09/2015\nUN. “Why?” Rain."
    write(tmp_path / "data/data_original/TXT/Session 70 - 2015/ABC.txt", speech)
    assert monolingual_english(tmp_path) == ["I thank Mr. J. Amin of the UN.", "“Why?”", "Rain."]


@pytest.fixture(scope="module")
def held_out(real_data):
    un = real_data("un")
    return un_set(un, "dev"), un_set(un, "test"), ntrex_set(real_data("ntrex"))


def test_the_real_references_are_those_that_moses_was_scored_on(held_out, real_data):
    brackets = str.maketrans("[]", "()")  # Moses reserves the square ones
    for name, part in zip(("dev", "test", "news"), held_out, strict=True):
        lines = read_lines(real_data("oracles") / "moses" / f"{name}.en")
        ours = [tokenize_english(line).translate(brackets).split() for line in part.references[0]]
        assert ours == [line.split() for line in lines]


def test_no_real_training_text_is_in_a_dev_or_test_set(held_out, real_data):
    train = training_set(*map(real_data, ("un", "opus", "geneval")))
    english = monolingual_english(real_data("ungdc"))
    assert [len(part) for part in (train, *held_out)] == [22_619, 567, 1132, 1997]
    assert sum(len(sentence.split()) for sentence in english) == pytest.approx(3.94e6, rel=0.01)
    unseen = {fingerprint(line) for part in held_out for line in part.sources + part.references[0]}
    assert unseen.isdisjoint(map(fingerprint, train.sources + train.references[0] + english))
