"""Fixtures for the engine's process-wide settings. Each puts back what it found."""

import pytest

import cvsvm


def pytest_generate_tests(metafunc):
    if "instruction_set" in metafunc.fixturenames:
        metafunc.parametrize("instruction_set", cvsvm._core.instruction_sets(), indirect=True)


@pytest.fixture
def instruction_set(request):
    """Run the test with each instruction set that this machine has."""
    before = cvsvm._core.instruction_set()
    cvsvm._core.set_instruction_set(request.param)
    yield request.param
    cvsvm._core.set_instruction_set(before)


@pytest.fixture
def restore_settings():
    """Let the test change the thread count and the cache size."""
    thread_count, megabytes = cvsvm.getNumThreads(), cvsvm.getCacheSize()
    yield
    cvsvm.setNumThreads(thread_count)
    cvsvm.setCacheSize(megabytes)


@pytest.fixture(params=[1, 2], ids=["1-thread", "2-threads"])
def threads(request, restore_settings):
    """Run the test with one thread and with two."""
    cvsvm.setNumThreads(request.param)
    return request.param
