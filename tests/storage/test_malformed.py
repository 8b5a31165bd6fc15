"""A bad file gives an error that names the file, the place and the cause; never a model."""

import gzip
import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import cvsvm
from cvsvm.storage import disk, load_model, model_from_string, model_to_string, save_model
from cvsvm.storage.documents import parse
from cvsvm.storage.scanner import Scanner
from cvsvm.storage.tree import Run
from fuzz.targets import TARGETS, seeds
from support.stored import FORMATS, assert_same, full_model, random_model

PLAIN = model_to_string(random_model(classes=2), "yml")
FULL = model_to_string(full_model(), "yml")
REGRESSION = model_to_string(random_model("EPS_SVR"), "yml")


def refusal(content, folder):
    path = folder / "bad.model"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(cvsvm.error, match=f"^{re.escape(str(path))}: ") as caught:
        load_model(path)
    return caught.value


FAULTS = [
    (PLAIN, r"index: \[ \d", "index: [ 5", "decision_functions[0].index holds 5, but there are 5"),
    (PLAIN, r"index: \[ \d", "index: [ -1", "index holds -1"),
    (PLAIN, r"index: \[ \d", "index: [ 0.5", "index must hold whole numbers"),
    (PLAIN, r"index: \[ \d", "index: [ 4294967296", "index must hold whole numbers"),
    (PLAIN, r"index: .*", "", "index is missing, so the coefficients cannot be matched"),
    (PLAIN, r"rho: .*", "", "decision_functions[0].rho is missing"),
    (PLAIN, r"rho: .*", "rho: .Nan", "decision_functions[0].rho is not finite"),
    (PLAIN, r"rho: .*", "rho: 0,5", "rho must be a number, but is '0,5'"),
    (PLAIN, r"alpha: \[ [^,]*", "alpha: [ .Inf", "decision_functions[0].alpha holds a number"),
    (PLAIN, r"alpha: \[ [^,]*", "alpha: [ x", "alpha must hold numbers, but one item is 'x'"),
    (PLAIN, r"sv_count: \d", "sv_count: 9", "but sv_count is 9"),
    (PLAIN, r"- \[ [^,]*,", "- [", "support_vectors[0] has 3 items, but var_count is 4"),
    (PLAIN, r"- \[", "- [ 1.,", "support_vectors[0] has 5 items"),
    (PLAIN, r"- \[ [^,]*", "- [ 1e39", "support_vectors[0] holds a number that is not finite"),
    (PLAIN, r"sv_total: 5", "sv_total: 4", "support_vectors has 5 items, but sv_total is 4"),
    (PLAIN, r"sv_total: 5", "sv_total: -5", "sv_total must be a count"),
    (PLAIN, r"class_count: 2", "class_count: 3", "class_labels has 2 items, but class_count is 3"),
    (PLAIN, r"\[ -1, 2 \]", "[ 2, 2 ]", "names a class twice"),
    (PLAIN, r"rows: 2", "rows: 3", "class_labels.data has 2 values for the shape (3, 1)"),
    (PLAIN, r"dt: i", "dt: q", "class_labels.dt has the unknown element type 'q'"),
    (PLAIN, r"C_SVC", "100", "EPS_SVR, NU_SVR, but is 100"),
    (PLAIN, r"C_SVC", "NU_SVR", "nu is missing"),
    (PLAIN, r"RBF", "CUSTOM", "kernel.type must be one of LINEAR"),
    (PLAIN, r"gamma: .*", "gamma: -1", "gamma must be positive"),
    (PLAIN, r"C: .*", "C: 1\n   C: 2", "line 10: the key 'C' appears twice"),
    (PLAIN, r"   C: ", "\tC: ", "line 9: YAML must be indented with spaces"),
    (PLAIN, r"   C: ", "  C: ", "line 9: expected a key in line"),
    (PLAIN, r"C: ", "C: &anchor ", "line 9: YAML anchors"),
    (PLAIN, r"(?s)(      -\n.*)", r"\1\1", "decision_functions has 2 items, but the model needs 1"),
    (REGRESSION, r"sv_total: 5(\n.*\n).*\n", r"sv_total: 4\1", "sv_count is 5, but sv_total is 4"),
    (FULL, r"version: 1", "version: 2", "needs a newer cvsvm"),
    (FULL, r"var_all: 8", "var_all: 6", "var_idx must be ascending, from 0 to below var_all"),
    (FULL, r"0, 3, 4, 8, 9", "0, 3", "support_indices must hold a row for each of 5"),
    (FULL, r"- \[ -2., 0. \]", "", "calibration has 2 rows for 3 decision functions"),
    (FULL, r"- \[ -2., 0. \]", "- [ 1. ]", "calibration must have rows of one length"),
    (FULL, r"index: \[ \d", "index: [ 7", "uncompressed_decision_functions[0].index holds 7"),
]


@pytest.mark.parametrize(("text", "pattern", "edit", "message"), FAULTS, ids=[f[3] for f in FAULTS])
def test_inconsistent_models(text, pattern, edit, message, tmp_path):
    assert message in refusal(re.sub(pattern, edit, text, count=1), tmp_path).msg


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "the file is empty"),
        (b"\x80\x04\x95\x00\x00", "binary data"),
        ("svm_type c_svc\nkernel_type rbf\n", "expected XML, YAML or JSON, but found 'svm_type"),
        ("<!DOCTYPE html><html></html>", "document types and entities are not allowed"),
        ("<html></html>", "line 1: expected <opencv_storage>"),
        ("<opencv_storage>\n<a>&x;</a></opencv_storage>", "line 2: the XML entity '&x;'"),
        ("<opencv_storage><a>1</b></opencv_storage>", "expected </a>, but found '</b>"),
        ("<opencv_storage><a>1<b>2</b></a></opencv_storage>", "mixes named children with values"),
        ("<opencv_storage><a><_><b>1 2</c></_></a></opencv_storage>", "expected </b>"),
        ('{"a": [{"b": 1, "b": 2}, 3]}', "the key 'b' appears twice"),
        ('{"a": [{"b": 1 "c": 2}, 3]}', "expected ',' or '}'"),
        ('{"a": [1 2]}', "expected ',' or ']', but found '2]}'"),
        ('{"a": 1} {', "expected the end of the file"),
        ('{"a": "$base64$ZiAg!"}', "the base64 data is damaged"),
        ("data: !!opencv-matrix\n  rows: 0\n", "no SVM (no node has an svmType); the top level"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "the gzip data is damaged or cut off"),
        ("<opencv_storage>" + "<a>" * 9999, "nested more than 64 deep"),
        ('{"a":' + "[" * 9999, "nested more than 64 deep"),
        ("- " * 9999, "nested more than 64 deep"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_files_that_hold_no_model(content, message, tmp_path):
    found = refusal(content, tmp_path)
    assert message in found.msg
    assert found.code == -212


def test_a_missing_file(tmp_path):
    with pytest.raises(cvsvm.error, match=r"absent\.xml: cannot read the file: No such") as caught:
        load_model(tmp_path / "absent.xml")
    assert caught.value.code == -212


@pytest.mark.parametrize("path", [None, 3])
def test_a_path_of_the_wrong_kind(path):
    with pytest.raises(TypeError):
        load_model(path)


@pytest.mark.parametrize("syntax", FORMATS)
@pytest.mark.parametrize("suffix", ["", "?base64"])
def test_no_cut_goes_unnoticed(syntax, suffix, tmp_path):
    save_model(full_model(), f"{tmp_path}/model.{syntax}{suffix}")
    text = Path(tmp_path, f"model.{syntax}").read_bytes().rstrip()
    for size in {*range(0, len(text), 13), *range(len(text) - 200, len(text))}:
        with pytest.raises(cvsvm.error):
            model_from_string(text[:size])


@pytest.mark.parametrize("key", ["sv_total", "var_count", "class_count", "sv_count", "rows"])
def test_a_declared_count_takes_no_memory(key, tmp_path):
    tracemalloc.start()
    try:
        found = refusal(re.sub(rf"{key}: \d+", f"{key}: 2000000000", PLAIN), tmp_path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "2000000000" in found.msg
    assert peak < 1e6


def test_gzip_past_the_limit_is_neither_read_nor_written(tmp_path, monkeypatch):
    model, path = random_model(classes=2), tmp_path / "model.yml.gz"
    monkeypatch.setattr(disk, "MAX_UNPACKED_SIZE", len(PLAIN))
    save_model(model, path)
    with pytest.raises(cvsvm.error, match=r"over the limit .* without \.gz"):
        save_model(full_model(), path)
    assert_same(load_model(path), model)
    assert "unpack it first" in refusal(gzip.compress(FULL.encode()), tmp_path).msg


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("target", TARGETS)
def test_random_damage_is_refused_or_harmless(target):
    """The fuzzer's checks, on a few blind mutations."""
    rng = np.random.default_rng(0)
    for seed in seeds(target):
        TARGETS[target](seed)
        for _ in range(40):
            start, source = rng.integers(len(seed), size=2)
            patch = seed[source : source + 3] if rng.random() < 0.5 else rng.bytes(3)
            TARGETS[target](seed[:start] + patch + seed[start + rng.integers(4) :])


@pytest.mark.parametrize("syntax", FORMATS)
def test_the_short_cut_for_functions_reads_damaged_text_as_the_general_way_does(
    syntax, monkeypatch
):
    def plain(node):
        if isinstance(node, dict):
            return {key: plain(value) for key, value in node.items()}
        return [plain(item) for item in node] if isinstance(node, list | Run) else repr(node)

    def outcome(text):
        try:
            return plain(parse(text).roots)
        except cvsvm.error as failure:
            return failure.msg

    text, rng = model_to_string(random_model(), syntax), np.random.default_rng(0)
    start, marks = text.index("decision_functions"), ["", *' \n,:#-_x1"[]{}<>/']
    texts = [
        text[:at] + rng.choice(marks) + text[at + rng.integers(2) :]
        for at in rng.integers(start, len(text), 200)
    ]
    quick = list(map(outcome, texts))
    monkeypatch.setattr(Scanner, "take_records", lambda self, syntax: [])
    assert quick == list(map(outcome, texts))
