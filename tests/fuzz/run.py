"""Fuzz the readers under coverage guidance: python tests/fuzz/run.py --minutes 20

The Python readers need `pip install atheris`, and the C++ one needs clang++. Inputs worth keeping,
and any that fail, go to build/fuzz, where the next run picks them up.
"""

import argparse
import subprocess
import sys
import warnings
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build" / "fuzz"
SHARES = {"yml": 6, "xml": 4, "json": 3, "numbers": 3, "state": 3, "base64": 1}
LIMITS = ["-rss_limit_mb=1024", "-malloc_limit_mb=256", "-timeout=10", "-max_len=4096"]


def fuzz_here(target, options):
    import atheris

    with atheris.instrument_imports(include=["cvsvm"]):
        from fuzz.targets import TARGETS

    warnings.simplefilter("error")
    atheris.Setup([sys.argv[0], *options], TARGETS[target])
    atheris.Fuzz()


def command_for(target):
    if target != "numbers":
        return [sys.executable, __file__, "--child", target]
    program = WORK / "fuzz_numbers"
    sources = [Path(__file__).with_name("numbers.cpp"), *(ROOT / "cpp" / "text").glob("*.cpp")]
    checks = [
        "-fsanitize=fuzzer,address,undefined,float-cast-overflow",
        "-fno-sanitize-recover=all",
    ]
    compiler = ["clang++", "-std=c++17", "-O1", "-g", f"-I{ROOT / 'cpp'}", *checks]
    subprocess.run([*compiler, *sources, "-o", program], check=True)
    return [program]


def fuzz(target, seconds):
    """Fuzz one target in a process of its own, and say whether it survived."""
    from fuzz.targets import seeds

    corpus, log = WORK / target, WORK / f"{target}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    for i, seed in enumerate(seeds(target)):
        (corpus / f"seed{i}").write_bytes(seed)
    options = [*LIMITS, f"-max_total_time={seconds}", f"-artifact_prefix={WORK / target}-", corpus]
    with log.open("w") as output:
        run = subprocess.run([*command_for(target), *options], stdout=output, stderr=output)
    outcome = log.read_text(errors="replace").splitlines()[-1]
    print(f"{target}: {f'FAILED, see {log}' if run.returncode else outcome}", flush=True)
    return run.returncode == 0


def main():
    sys.path[0] = str(ROOT / "tests")
    if sys.argv[1:2] == ["--child"]:
        return fuzz_here(sys.argv[2], sys.argv[3:])
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20, help="for all targets together")
    parser.add_argument("--only", nargs="+", choices=SHARES, default=list(SHARES))
    arguments = parser.parse_args()
    unit = 60 * arguments.minutes / sum(SHARES[target] for target in arguments.only)
    results = [fuzz(target, max(1, round(unit * SHARES[target]))) for target in arguments.only]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
