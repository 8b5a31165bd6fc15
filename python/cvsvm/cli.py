"""The command line. It exits with 0, with 1 if `compare` finds a difference, or with 2 on an error.

`run` exits as its script does.
"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import __version__, storage
from .comparison import compare
from .constants import KernelTypes, Solvers, TermCriteria, Types
from .drop_in import install
from .errors import error
from .inputs import as_real_array
from .model import Model
from .train_data import TrainData

_DIFFERENT, _FAILED, _INTERRUPTED = 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    options = _parser().parse_args(arguments)
    try:
        status: int = options.command(options)
    except error as failure:
        print(f"cvsvm: {' '.join(str(failure).splitlines())}", file=sys.stderr)
        return _FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("cvsvm", description="Work with OpenCV SVM models.")
    parser.add_argument("--version", action="version", version=f"cvsvm {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(action: Any) -> argparse.ArgumentParser:
        summary = action.__doc__
        added = commands.add_parser(action.__name__[1:], help=summary, description=summary)
        added.set_defaults(command=action)
        return added

    info, convert, check, run = map(command, (_info, _convert, _compare, _run))
    info.add_argument("model", metavar="MODEL")
    convert.add_argument("model", metavar="IN")
    convert.add_argument("target", metavar="OUT", help=".xml, .json or else YAML; .gz compresses")
    for reader in (info, convert):
        reader.add_argument("--name", help="the model's node, if it is not the first")
    convert.add_argument(
        "--legacy-sigmoid", action="store_true", help="IN is a SIGMOID model from before 2019"
    )

    check.add_argument("model", metavar="MODEL")
    check.add_argument(
        "samples",
        metavar="SAMPLES",
        nargs="?",
        help="a .npy matrix or a CSV table of features; by default, points made from the model",
    )
    check.add_argument("--header-lines", type=int, default=0, metavar="N", help="CSV lines to skip")
    check.add_argument("--delimiter", default=",", metavar="D", help="of the CSV table (a comma)")
    check.add_argument("--tolerance", type=float, default=1e-3, metavar="T", help="relative (1e-3)")

    run.add_argument("--force", action="store_true", help="replace a real cv2.ml's SVM too")
    run.add_argument(
        "--solver",
        type=str.lower,
        choices=("auto", "opencv"),
        default="auto",
        help="'opencv' makes SOLVER_OPENCV the default, to reproduce runs that cv2 cuts short",
    )
    run.add_argument("script", metavar="SCRIPT", nargs=argparse.PARSER, help="and its arguments")
    return parser


def _info(options: argparse.Namespace) -> int:
    """Describe a model file."""
    for title, value in _facts(storage.load_model(options.model, options.name)).items():
        print(f"{title + ':':<20}{value}")
    return 0


def _convert(options: argparse.Namespace) -> int:
    """Write a model file again, in the format that OUT's extension names."""
    model = storage.load_model(options.model, options.name, options.legacy_sigmoid)
    storage.save_model(model, options.target)
    return 0


def _compare(options: argparse.Namespace) -> int:
    """Check that cvsvm and cv2 predict the same with a model file."""
    samples = None if options.samples is None else _read_samples(options)
    comparison = compare(options.model, samples=samples, tolerance=options.tolerance)
    print(comparison)
    return 0 if comparison.matches else _DIFFERENT


def _run(options: argparse.Namespace) -> int:
    """Run a Python script with cvsvm as cv2.ml."""
    script = options.script[0]
    if not os.path.isfile(script):
        raise error(f"cannot run {script}: there is no such file")
    try:
        is_ours = install(options.force, Solvers[f"SOLVER_{options.solver.upper()}"])
    except ImportError as cause:
        raise error(f"run needs OpenCV, but cv2 cannot be imported ({cause})") from cause
    if not is_ours:
        print("cvsvm: this OpenCV has its own cv2.ml; --force replaces it", file=sys.stderr)

    sys.argv = options.script
    if not getattr(sys.flags, "safe_path", False):  # Python put the launcher's folder first.
        sys.path[0] = os.path.dirname(os.path.realpath(script))
    try:
        _execute(script)
    except Exception as failure:  # As Python does, with none of our frames in the traceback.
        trace = failure.__traceback__
        while trace is not None and trace.tb_frame.f_globals is globals():
            trace = trace.tb_next
        sys.excepthook(type(failure), failure.with_traceback(trace), trace)
        return 1
    return 0


def _execute(script: str) -> None:
    """Run a file as `__main__`, which it stays for threads and exit handlers, unlike with runpy."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = path = os.path.abspath(script)
    module.__loader__ = SourceFileLoader("__main__", path)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    exec(code, vars(module))


def _facts(model: Model) -> dict[str, object]:
    parameters = model.parameters
    facts: dict[str, object] = {
        "type": Types(parameters.svm_type).name,
        "kernel": KernelTypes(parameters.kernel_type).name,
    }
    for name in parameters.type_fields + parameters.kernel_fields:
        facts[name] = f"{getattr(parameters, name):.9g}"
    flags, count, epsilon = parameters.criteria
    limits = [f"{count} steps"] if flags & TermCriteria.COUNT else []
    limits += [f"epsilon {epsilon:.3g}"] if flags & TermCriteria.EPS else []
    facts["criteria"] = ", ".join(limits) or "none"
    facts["features"] = model.var_count
    if model.var_all is not None:
        facts["features"] = f"{model.var_count} of {model.var_all}"
    if model.class_labels is not None:
        facts["classes"] = f"{len(model.class_labels)}: {_listed(model.class_labels)}"
    if parameters.class_weights is not None:
        facts["class weights"] = _listed(parameters.class_weights)
    facts["support vectors"] = len(model.support_vectors)
    if model.uncompressed_vectors is not None:
        facts["compressed to"] = len(model.vectors)
    facts["decision functions"] = len(model.functions)
    return facts


def _listed(values: NDArray[Any], most: int = 20) -> str:
    return " ".join(map(str, values.ravel()[:most])) + (" ..." if values.size > most else "")


def _read_samples(options: argparse.Namespace) -> Any:
    path = options.samples
    if path.lower().endswith(".npy"):
        try:  # Mapping checks the size that the header claims before anything is allocated.
            return as_real_array(np.lib.format.open_memmap(path, "r"), "it")
        except (OSError, ValueError, TypeError) as cause:
            raise error(f"cannot read {path}: {cause}") from cause
    delimiter = options.delimiter.replace(r"\t", "\t")  # A tab is hard to type in a shell.
    try:
        data = TrainData.loadFromCSV(path, options.header_lines, -2, delimiter=delimiter)
    except error as cause:
        raise error(str(cause).replace("headerLineCount", "--header-lines")) from cause
    symbols, missing = data.getVarSymbolFlags(), data.getMissing()
    if symbols is not None and symbols.any():
        raise error(f"{path}: column {symbols.argmax() + 1} holds words, but must hold numbers")
    if missing is not None and missing.any():
        row, column = np.argwhere(missing)[0] + 1
        raise error(f"{path}: sample {row} lacks a value in column {column}")
    return data.getSamples()
