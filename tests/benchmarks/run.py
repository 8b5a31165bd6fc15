"""Time cvsvm beside cv2, scikit-learn and scikit-learn-intelex, on Linux or macOS.

Every library gets a fresh process, the same cores, a tolerance of 1e-3 and no cap on its steps.
A figure in brackets is the fastest rival's time divided by that row's. It needs:

    pip install ".[benchmark]"
    sudo apt-get install opencv-doc dataset-fashion-mnist
"""

import argparse
import json
import os
import pickle
import platform
import re
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[0] = str(TESTS)

from benchmarks import libraries, report  # noqa: E402
from benchmarks.cases import CASES, CORES, SUITES  # noqa: E402
from benchmarks.sources import MissingData  # noqa: E402


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="suites:\n" + "\n".join(f"  {name:14}{s.title}" for name, s in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="*", help="those listed below, or all (default: main)")
    add("--cases", nargs="+", metavar="CASE", help="only these; fashion-60k runs only if named")
    add("--libraries", nargs="+", choices=libraries.MODULES, default=list(libraries.MODULES))
    add("--timeout", type=int, metavar="SECONDS", help="the longest that one training may take")
    add("--reuse", type=Path, metavar="JSON", help="earlier results, for whatever is not run now")
    add("--json", type=Path, help="write the figures to this file")
    add("--markdown", type=Path, help="write the tables to this file")
    add("--chart", type=Path, help="draw the speed-ups in this .svg or .png file")
    arguments = parser.parse_args()

    if arguments.suites == ["all"]:
        arguments.suites = list(SUITES)
    if not arguments.suites:  # Each named case runs in the first suite that has it.
        wanted = [CASES[name] for name in arguments.cases or () if name in CASES]
        homes = [next(name for name, s in SUITES.items() if case in s.cases) for case in wanted]
        arguments.suites = list(dict.fromkeys(homes)) or ["main"]
    if unknown := [name for name in arguments.suites if name not in SUITES]:
        parser.error(f"unknown suite {unknown[0]}; choose from {', '.join(SUITES)}")
    known = dict.fromkeys(case.name for name in arguments.suites for case in SUITES[name].cases)
    if unknown := [name for name in arguments.cases or () if name not in known]:
        parser.error(f"unknown case {unknown[0]}; choose from {', '.join(known)}")
    return arguments


def describe_machine():
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return f"{model[1] if model else platform.machine()}, {CORES} cores, {platform.system()}"


def measure(job, contender, case, timeout):
    """Run one job in a process of its own."""
    environment = dict(os.environ)
    paths = [str(TESTS), environment.get("PYTHONPATH")]
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    if contender.simd is not None:
        environment["CVSVM_SIMD"] = contender.simd
    process = subprocess.run(
        [sys.executable, "-m", "benchmarks.jobs"],
        input=pickle.dumps((job, contender, case, timeout)),
        capture_output=True,
        env=environment,
    )
    if process.returncode == -signal.SIGALRM:
        return {"timeout": timeout}
    if process.returncode != 0:
        lines = process.stderr.decode().strip().splitlines()
        return {"error": lines[-1] if lines else f"exit status {process.returncode}"}
    return json.loads(process.stdout.splitlines()[-1])


def run_suite(suite, arguments, earlier):
    """The results of a suite, in the form that report.py describes."""
    results = {"title": suite.title, "subject": suite.subject.label, "cases": {}}
    for case in suite.cases:
        runs = dict(earlier.get(case.name, {}).get("runs", {}))
        wanted = case.name in arguments.cases if arguments.cases else not case.on_request
        if not (wanted or runs):
            continue
        shape = "{:,} x {}".format(*case.data().samples.shape)  # This also fills the cache.
        contenders = (suite.subject, *suite.rivals)
        for contender in contenders if wanted else ():
            library = contender.library
            if library in arguments.libraries and libraries.can_run(library, case):
                if sys.stderr.isatty():
                    print(f"\033[K{case.name}: {contender.label}", end="\r", file=sys.stderr)
                timeout = arguments.timeout or suite.timeout * (10 if case.on_request else 1)
                runs[contender.label] = measure(suite.job, contender, case, timeout)
        ordered = {c.label: runs[c.label] for c in contenders if c.label in runs}
        if ordered:
            results["cases"][case.name] = {"shape": shape, "runs": ordered}
    return results


def main():
    arguments = parse_arguments()
    machine = describe_machine()
    print(machine, end="\n\n")
    for library in arguments.libraries:
        if find_spec(libraries.MODULES[library]) is None:
            print(f"{library} is not installed, and is left out\n")

    suites = json.loads(arguments.reuse.read_text())["suites"] if arguments.reuse else {}
    shown = []
    for name in arguments.suites:
        results = run_suite(SUITES[name], arguments, suites.get(name, {}).get("cases", {}))
        if not results["cases"]:
            continue
        suites[name] = results
        shown.append(results)
        print(report.table(results), flush=True)
        if arguments.json:  # After each suite, so that an interrupted run keeps what it has.
            arguments.json.write_text(json.dumps({"machine": machine, "suites": suites}, indent=1))

    if arguments.markdown:
        tables = [f"{machine}\n", *map(report.table, shown)]
        arguments.markdown.write_text("\n".join(tables), encoding="utf-8")
    if arguments.chart:
        if not any(map(report.summary, shown)):
            sys.exit("No chart was drawn: no case has both our time and a rival's.")
        report.draw_chart(shown, arguments.chart)
    runs = [
        run for suite in shown for case in suite["cases"].values() for run in case["runs"].values()
    ]
    return int(any("error" in run for run in runs))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except MissingData as missing:
        sys.exit(str(missing))
