"""Saving replaces a file all at once or not at all."""

import os
import stat
import subprocess
import sys
from dataclasses import replace

import pytest

import cvsvm
from cvsvm.constants import KernelTypes
from cvsvm.storage import load_model, model_to_string, model_writer, save_model
from support.stored import assert_same, random_model

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")
OLD = random_model(seed=1)
NEW = random_model(vectors=200, features=50)


@pytest.fixture
def path(tmp_path):
    save_model(OLD, tmp_path / "model.xml")
    return tmp_path / "model.xml"


def assert_untouched(path):
    assert list(path.parent.iterdir()) == [path]
    assert_same(load_model(path), OLD)


def test_a_custom_kernel_is_refused(path):
    parameters = replace(NEW.parameters, kernel_type=KernelTypes.CUSTOM, custom_kernel=max)
    with pytest.raises(cvsvm.error, match=r"custom kernel.*pickle"):
        save_model(replace(NEW, parameters=parameters), path)
    assert_untouched(path)


def test_an_interrupt(path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt  # Not by a signal, which a shell's background job ignores.

    monkeypatch.setattr(model_writer, "_functions", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save_model(NEW, path)
    assert_untouched(path)


@posix
def test_a_full_disk(path):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        with pytest.raises(cvsvm.error, match=r"model\.xml: cannot write the file: File too large"):
            save_model(NEW, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_untouched(path)


@posix
def test_a_kill(path):
    script = """if True:
        import os, sys
        from cvsvm.storage import load_model, model_writer, save_model
        model_writer._functions = lambda *_, **__: os.kill(os.getpid(), 9)
        save_model(load_model(sys.argv[1]), sys.argv[1])"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -9
    assert_same(load_model(path), OLD)


@pytest.mark.parametrize("name", ["absent/model.xml", "absent/", "."])
def test_a_place_that_cannot_hold_a_file(name, path):
    with pytest.raises(cvsvm.error, match="cannot write the file"):
        save_model(NEW, f"{path.parent}/{name}")
    assert_untouched(path)


def test_a_read_only_file_is_kept(path):
    path.chmod(0o444)
    if os.access(path, os.W_OK):
        pytest.skip("this user may write to any file")
    with pytest.raises(cvsvm.error, match="Permission denied"):
        save_model(NEW, path)
    assert_untouched(path)


@posix
def test_links_and_permissions_survive(path):
    link = path.with_name("latest.xml")
    link.symlink_to(path.name)
    path.chmod(0o640)
    save_model(NEW, link)
    assert link.is_symlink()
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert_same(load_model(path), NEW)


def test_a_new_file_has_the_usual_permissions(path):
    path.with_name("other").touch()
    assert path.stat().st_mode == path.with_name("other").stat().st_mode


@posix
def test_a_pipe_is_written_through(tmp_path):
    pipe = tmp_path / "pipe.json"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        save_model(OLD, pipe)
        assert reader.read() == model_to_string(OLD, "json")
