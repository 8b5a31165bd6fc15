"""Running out of memory, and leaks. Each is watched in a process of its own."""

import json
import os
import platform
from pathlib import Path

import pytest

from support.processes import ROOT, python

pytestmark = [
    pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="measures glibc's memory"),
    pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer has its own allocator"),
]

ROUNDS = int(os.environ.get("CVSVM_LEAK_ROUNDS", "300"))


def outcome_of(program, *arguments, cwd):
    result = python(Path(__file__).with_name(program), *arguments, cwd=cwd, path=ROOT / "tests")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("job", ["train", "pairs", "linear", "steps", "search", "predict", "load"])
def test_running_out_of_memory_raises_and_leaves_the_old_model(job, tmp_path):
    endings = outcome_of("starve.py", job, cwd=tmp_path)
    assert set(endings.values()) == {"MemoryError", "done"}, endings


def test_rounds_of_training_predicting_and_loading_leak_nothing(tmp_path, monkeypatch):
    # Freed blocks in glibc's cache would count as in use, and it takes long to fill.
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")
    growth = outcome_of("churn.py", ROUNDS, cwd=tmp_path)
    # The smallest leak would be one block, of 32 bytes, in each round.
    assert growth["heap bytes"] < 16 * ROUNDS, growth
    assert growth["objects"] < ROUNDS / 2, growth
    assert growth["references"] == growth["files"] == 0, growth
