"""What `make` would run, without installing or computing anything."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from arabiclab.data.sources import SOURCES

CHECKOUT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")


def test_recomputing_keeps_the_timings_and_prunes_after_every_report():
    command = ["make", "--dry-run", "reports", "RECOMPUTE=1"]
    lines = subprocess.check_output(command, cwd=CHECKOUT, text=True).splitlines()
    computed, redrawn, _ = (line.split() for line in lines if "bin/arabiclab report" in line)
    notebooks = {path.stem for path in CHECKOUT.glob("notebooks/*.ipynb")}
    assert notebooks - set(computed) == {"speed"} and "--prune" not in computed
    assert {"speed", "--redraw", "--prune"} <= set(redrawn)


def make(*arguments):
    return subprocess.run(["make", *arguments], cwd=CHECKOUT, capture_output=True, text=True)


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("present", "consent", "allowed"),
    [([], "", False), (["qalb"], "", False), (["qalb", "madamira"], "", True), ([], "1", True)],
)
def test_recomputing_needs_qalb_before_any_work(tmp_path, monkeypatch, present, consent, allowed):
    """Only the listing of sources is real: other commands are noted, and not run."""
    monkeypatch.setenv("ARABICLAB_DATA", str(tmp_path))
    for name in present:
        for path in SOURCES[name].paths:
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).touch()
    listing = f"{sys.executable} -c 'from arabiclab import cli; cli.main()' data"
    noted = tmp_path / "noted"
    script(
        tmp_path / "arabiclab", f'if [ "$*" = data ]; then {listing}; else echo $1 >>{noted}; fi'
    )
    options = "RECOMPUTE=1", f"ACCEPT_LICENCE={consent}", f"BIN={tmp_path}"
    done = make("reports", *options, "--assume-old=.venv/installed")
    assert (done.returncode == 0, noted.exists()) == (allowed, allowed)
    assert ("ACCEPT_LICENCE=1" in done.stderr) != allowed


@pytest.mark.parametrize("minor", range(12, 17))
def test_make_accepts_the_pythons_that_the_package_does(tmp_path, minor):
    pretend = f"import sys; sys.version_info = (3, {minor}, 1)"
    checks = f'{sys.executable} -c "{pretend}; $2"'
    python = script(tmp_path / "python", f'if [ $1 = -c ]; then {checks}; else echo "$*"; fi')
    done = make("--silent", tmp_path / "python3.14", f"BIN={tmp_path}", f"PYTHON={python}")
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    if f"3.{minor}.1" in SpecifierSet(project["requires-python"]):
        assert done.stdout.startswith("-m venv")
        assert (CHECKOUT / ".python-version").read_text() == f"3.{minor}\n"
    else:
        assert done.returncode and "needs Python 3.14" in done.stderr and not done.stdout
