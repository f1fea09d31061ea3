"""Installed outside the checkout, gen-tune has all that its main job needs."""

import shutil
import sys

import pytest

from support.tools import contents, need, run
from support.vendoring import ROOT, main_isas

UNTRACKED = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "build", "out")


def wheel(repository, python):
    run(python, "-m", "pip", "wheel", "--no-deps", "-w", repository.parent / "dist", repository)
    (built,) = (repository.parent / "dist").glob("*.whl")
    return built


def git_url(repository, python):
    git = (need("git"), "-C", repository, "-c", "user.name=Test", "-c", "user.email=t@example.org")
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run(*git, *step)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("package", [wheel, pytest.param(git_url, marks=pytest.mark.full)])
def test_an_installed_copy_tunes_b233(tmp_path, monkeypatch, package):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    repository = shutil.copytree(ROOT, tmp_path / "repository", ignore=UNTRACKED)
    run(sys.executable, "-m", "venv", "venv")
    python = tmp_path / "venv" / "bin" / "python"
    run(python, "-m", "pip", "install", "--no-compile", package(repository, python))
    shutil.rmtree(repository)

    done = run(
        python.with_name("gen-tune"), "tune", "B-233", "-o", "out", "--budget=5", main_isas()
    )
    assert "the self-test passed" in done.stdout
    assert {"sect233r1.h", "plan.json", "ranking.csv", "CMakeLists.txt"} <= set(
        contents(tmp_path / "out")
    )
