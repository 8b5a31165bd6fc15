"""The optional packages stay unloaded, and threadpoolctl limits the engine."""

import subprocess
import sys

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import cvsvm


def run(program):
    return subprocess.run(
        [sys.executable, "-c", program], check=True, capture_output=True, text=True
    ).stdout.split()


def test_importing_loads_no_optional_package():
    loaded = run("import sys, cvsvm; print(*sys.modules)")
    optional = {"cv2", "dask", "joblib", "matplotlib", "scipy", "sklearn", "threadpoolctl", "tqdm"}
    assert "cvsvm" in loaded
    assert not optional & set(loaded)


@pytest.mark.parametrize(
    "imports",
    [
        "import cvsvm, threadpoolctl",
        "import threadpoolctl, cvsvm",
        "import cvsvm, importlib.util as u; u.find_spec('threadpoolctl'); import threadpoolctl",
    ],
)
def test_a_limit_applies_in_any_order_of_imports(imports):
    program = f"""{imports}
cvsvm.setNumThreads(3)
with threadpoolctl.threadpool_limits(1):
    print(cvsvm.getNumThreads())
print(cvsvm.getNumThreads(), type(threadpoolctl.__loader__).__name__)"""
    assert run(program) == ["1", "3", "SourceFileLoader"]


def test_limits_nest_and_can_name_the_engine(restore_settings):
    cvsvm.setNumThreads(7)
    assert [p["num_threads"] for p in threadpool_info() if p["user_api"] == "cvsvm"] == [7]
    with threadpool_limits(5, user_api="cvsvm"):
        with threadpool_limits(1, user_api="blas"):
            assert cvsvm.getNumThreads() == 5
        with threadpool_limits(2):
            assert cvsvm.getNumThreads() == 2
        assert cvsvm.getNumThreads() == 5
    assert cvsvm.getNumThreads() == 7
