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
