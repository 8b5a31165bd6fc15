"""The optional packages stay unloaded, and threadpoolctl limits the engine."""

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import cvsvm
from support.processes import python


def run(program):
    result = python("-c", program, cwd=None)
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def test_importing_loads_no_optional_package():
    loaded = run("import sys, cvsvm; print(*sys.modules)")
    optional = {"cv2", "dask", "joblib", "matplotlib", "scipy", "sklearn", "threadpoolctl", "tqdm"}
    assert "cvsvm" in loaded
    assert not optional & set(loaded)


def test_an_optional_module_loads_on_first_use():
    program = "import cvsvm; print(cvsvm.plot.score_map.__name__, cvsvm.sklearn.SVC.__name__)"
    assert run(program) == ["score_map", "SVC"]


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
