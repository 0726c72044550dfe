import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """`real_data("qalb")` is that source's folder; the test is skipped when it is absent."""
    root = os.environ.get("ARABICLAB_DATA")

    def folder(source):
        if not root or not (Path(root) / source).is_dir():
            pytest.skip(f"$ARABICLAB_DATA does not hold {source}")
        return Path(root) / source

    return folder


@pytest.fixture(scope="module")
def module_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def own_cache(module_cache, tmp_path, monkeypatch):
    """A run cache that a module's tests share, no data, and no worker processes."""
    monkeypatch.setenv("ARABICLAB_CACHE", str(module_cache))
    monkeypatch.setenv("ARABICLAB_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("ARABICLAB_WORKERS", "0")
