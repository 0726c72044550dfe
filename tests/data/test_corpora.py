import json

import pytest

from arabiclab.data.corpora import aquifer_paragraphs, hindawi_paragraphs, tokenize_prose

RIGHT_SEATS = "مئوية الرئوي فئوية اللاجئون يخطئون ناشئون ينشئون يهنئونه فوجئوا جاءوا"


def read_book(folder, words):
    (folder / "converted_mARkdownSimple").mkdir()
    text = f"#META#Header#End#\n\nكتب الطالب في دفتره هذه الكلمات كلها {words}.\n"
    (folder / "converted_mARkdownSimple" / "book").write_text(text, "utf-8")
    (paragraph,) = hindawi_paragraphs(folder)
    return " ".join(paragraph.split()[7:-1])


def test_no_hamza_of_a_users_text_is_moved():
    assert tokenize_prose(f"{RIGHT_SEATS} مسئول رءوس") == f"{RIGHT_SEATS} مسئول رءوس"


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        (RIGHT_SEATS, RIGHT_SEATS),
        ("المسئولية شئون وبشئونهم للشئون", "المسؤولية شؤون وبشؤونهم للشؤون"),
        ("رءوس كئوس دءوب مشئوم مئونة", "رؤوس كؤوس دؤوب مشؤوم مؤونة"),
    ],
)
def test_only_the_old_seats_of_a_book_are_modernized(tmp_path, printed, read):
    assert read_book(tmp_path, printed) == read


def test_marks_become_plain_but_not_inside_a_number_or_an_address():
    assert tokenize_prose("«دفع 1,500, ثم؟» a.org/?x=1…") == '" دفع 1,500 ، ثم ؟ " a.org/?x=1 . . .'


def test_study_notes_lose_their_markup_and_references(tmp_path):
    note = (
        '<p>كتب <em>الطالب</em> (وهو صغير) في دفتره هذه الكلمات (انظر <a href="x">3&nbsp;:1</a>).'
    )
    (folder := tmp_path / "arb" / "json").mkdir(parents=True)
    (folder / "01.content.json").write_text(json.dumps([{"content": f"{note}</p><p>قصير.</p>"}]))
    assert list(aquifer_paragraphs(tmp_path)) == ["كتب الطالب ( وهو صغير ) في دفتره هذه الكلمات ."]
