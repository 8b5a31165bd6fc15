"""Lets threadpoolctl limit the engine's threads, without importing it for those who do not."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_NAME = "threadpoolctl"


def announce() -> None:
    """Register the engine with threadpoolctl, now if it is loaded and otherwise when it is."""
    if (module := sys.modules.get(_NAME)) is not None:
        _register(module)
    else:
        sys.meta_path.insert(0, _Finder())


def _register(threadpoolctl: Any) -> None:
    if not hasattr(threadpoolctl, "register"):  # It is older than 3.2.
        return

    class Controller(threadpoolctl.LibController):  # type: ignore[misc]
        user_api = internal_api = "cvsvm"
        filename_prefixes = ("_core",)
        check_symbols = ("cvsvm_get_num_threads",)  # Other packages have a _core too.

        def get_num_threads(self) -> int:
            return int(self.dynlib.cvsvm_get_num_threads())

        def set_num_threads(self, num_threads: int) -> None:
            # A limit is lifted by setting the earlier count. If that is the default one, the
            # engine goes back to following the processor affinity.
            self.dynlib.cvsvm_set_num_threads(-1)
            if self.get_num_threads() != num_threads:
                self.dynlib.cvsvm_set_num_threads(num_threads)

        def get_version(self) -> str | None:
            return getattr(sys.modules["cvsvm"], "__version__", None)

    threadpoolctl.register(Controller)


class _Finder:
    """Finds threadpoolctl where the other finders do, and passes on every other module."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != _NAME:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                spec.loader = _Loader(spec)  # type: ignore[assignment]
                return spec
        return None


class _Loader:
    """Stands in for threadpoolctl's own loader until the module has run."""

    def __init__(self, spec: ModuleSpec) -> None:
        self._spec = spec
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._spec.loader = module.__loader__ = self._loader
        self._loader.exec_module(module)
        _register(module)
