"""The README and the docs: their Python blocks run, in order per page, and their links lead on."""

import re

import pytest

from support.processes import ROOT, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("**/*.md"))]
BLOCK = re.compile(r"^( *)```python *\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def program(text):
    """The page's Python blocks, on the lines that they have in the page."""
    lines = []
    for block in BLOCK.finditer(text):
        lines += [""] * (text.count("\n", 0, block.start(2)) - len(lines))
        lines += [line.removeprefix(block[1]) for line in block[2].splitlines()]
    return "\n".join(lines)


def test_blocks_are_found():
    page = "```python\na\n```\n```sh\nb\n```\n- item\n  ```python\n  if c:\n      d\n  ```\n"
    assert program(page).splitlines() == ["", "a", *[""] * 6, "if c:", "    d"]


@each_page
def test_python_blocks_run(page, tmp_path):
    # A page may call install() or change a setting, so each has a process of its own.
    script = tmp_path / f"{page.stem}_page.py"
    script.write_text(program(page.read_text(encoding="utf-8")), encoding="utf-8")
    (folder := tmp_path / "empty").mkdir()
    result = python(script, cwd=folder)
    assert result.returncode == 0, result.stderr


@each_page
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\(([^)#:]+)[)#]", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_porting_tables_quote_their_samples():
    text = (ROOT / "docs" / "porting.md").read_text(encoding="utf-8")
    sections = re.findall(r"^### \[(\w+\.py)\](.*?)(?=^#)", text, re.MULTILINE | re.DOTALL)
    assert len(sections) == 3
    for name, section in sections:
        quoted = re.findall(r"^\| `.*;` \| `(.*)` \|$", section, re.MULTILINE)
        port = (ROOT / "samples" / name).read_text().partition("# The figures to compare")[0]
        lines = [line.strip() for line in port.splitlines()]
        assert quoted == [line for line in lines if re.search(r"\b(svm|rng)\b", line)]
