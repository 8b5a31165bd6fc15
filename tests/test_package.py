"""The package as a whole: its public names, its version and its layers."""

import ast
import graphlib
import importlib
import inspect
import re

import pytest

import cvsvm
from support.processes import ROOT, python

# Each may include only itself and those before it.
LAYERS = ["base", "simd", "kernel", "model", "solver", "train", "text", "bindings"]


def test_all_lists_every_public_name():
    public = {
        name
        for name, value in vars(cvsvm).items()
        if not name.startswith("_") and not inspect.ismodule(value)
    }
    helpers = {"Final", "TYPE_CHECKING", "missing_name"}
    assert sorted(public - helpers) == sorted(cvsvm.__all__)


def public_callables(module):
    """The module's public functions and classes, and the methods that we gave those classes."""
    for name in module.__all__:
        if callable(value := getattr(module, name)):
            yield name, value
        for owner in value.__mro__ if inspect.isclass(value) else ():
            if owner.__module__.startswith("cvsvm"):
                for member in vars(owner):
                    found = getattr(owner, member, None)
                    is_code = inspect.isroutine(found) or isinstance(found, property)
                    if is_code and not member.startswith("_"):
                        yield f"{name}.{member}", found


@pytest.mark.parametrize("name", ["cvsvm", "cvsvm.plot", "cvsvm.sklearn"])
def test_every_public_name_has_a_docstring(name):
    found = dict(public_callables(importlib.import_module(name)))
    assert found
    assert [name for name, value in found.items() if not value.__doc__] == []


def test_the_command_line_prints_the_version(tmp_path):
    assert re.fullmatch(r"\d+\.\d+\.\d+\S*", cvsvm.__version__)
    printed = python("-m", "cvsvm", "--version", cwd=tmp_path).stdout
    assert printed == f"cvsvm {cvsvm.__version__}\n"


def imports_of(path):
    """The files that a module imports, even inside a function or only for its types."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            source = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for alias in node.names:
                named = source / alias.name
                places = [named.with_suffix(".py"), named / "__init__.py"]
                if alias.name != "_core":
                    places += [source / "__init__.py", source.with_suffix(".py")]
                    yield next(place for place in places if place.exists())


def test_the_python_modules_import_in_no_circle():
    graph = {path: set(imports_of(path)) for path in (ROOT / "python").rglob("*.py")}
    assert any(graph.values())
    graphlib.TopologicalSorter(graph).prepare()  # It raises CycleError, which names the circle.


def test_the_cpp_layers_include_only_downwards():
    graph = {}
    for path in (ROOT / "cpp").glob("*/*"):
        text, layer = path.read_text(encoding="utf-8"), path.parent.name
        graph[f"{layer}/{path.name}"] = included = re.findall(r'#include "(.+)"', text)
        for header in included:
            assert LAYERS.index(header.split("/")[0]) <= LAYERS.index(layer), (path, header)
        assert layer == "bindings" or not re.search("#include <(pybind11|Python)", text), path
    assert {name.split("/")[0] for name in graph} == set(LAYERS)
    graphlib.TopologicalSorter(graph).prepare()
