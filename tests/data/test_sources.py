import re

import pytest

from arabiclab.data.sources import SOURCES, data_folder, is_complete, is_present, require
from arabiclab.errors import InputError


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_every_source_is_pinned_and_every_wildcard_counted(source):
    assert re.fullmatch("[0-9a-f]{40}", source.commit)
    wildcards = {path for path in source.paths + source.extra_paths if "*" in path}
    assert wildcards == set(source.counts)


def test_only_qalb_and_its_derivative_need_consent():
    assert {name for name in SOURCES if SOURCES[name].licence_to_accept} == {"qalb", "madamira"}


@pytest.mark.parametrize("name", SOURCES)
def test_the_manifest_describes_the_real_files(name, real_data):
    assert real_data(name).samefile(require(name))


def test_the_folder_defaults_to_one_of_the_users(monkeypatch, tmp_path):
    monkeypatch.setenv("ARABICLAB_DATA", str(tmp_path))
    assert data_folder() == tmp_path
    monkeypatch.setenv("ARABICLAB_DATA", "")
    assert data_folder().is_absolute()
    assert "arabiclab" in data_folder().parts


def test_absent_data_names_the_command(monkeypatch, tmp_path):
    monkeypatch.setenv("ARABICLAB_DATA", str(tmp_path))
    with pytest.raises(InputError, match=r"run: arabiclab data ntrex$"):
        require("ntrex")
    with pytest.raises(InputError, match=r"run: arabiclab data qalb --accept-licence$"):
        require("qalb")
    with pytest.raises(InputError, match=r"unknown data source 'qlab'.*qalb"):
        is_present("qlab")


def test_qalb_dev_and_test_are_usable_but_not_complete(monkeypatch, tmp_path):
    monkeypatch.setenv("ARABICLAB_DATA", str(tmp_path))
    for path in SOURCES["qalb"].paths:
        assert not is_present("qalb")
        (tmp_path / "qalb" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "qalb" / path).touch()
    assert is_present("qalb")
    assert not is_complete("qalb")
