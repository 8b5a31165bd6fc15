"""Print what one of the project's extras requires, without the project itself."""

import sys
from pathlib import Path

import tomli

PROJECT = tomli.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]


def requirements(extra):
    for requirement in PROJECT["optional-dependencies"][extra]:
        if requirement.startswith("cvsvm["):
            for inner in requirement.removeprefix("cvsvm[").removesuffix("]").split(","):
                yield from requirements(inner)
        else:
            yield requirement


print(*PROJECT["dependencies"], *requirements(sys.argv[1]), sep="\n")
