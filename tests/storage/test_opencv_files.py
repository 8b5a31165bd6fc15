"""Our files and cv2's are the same files."""

import gzip
import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from cvsvm.compression import compressed
from cvsvm.constants import TermCriteria
from cvsvm.storage import load_model, model_from_string, model_to_string, save_model
from support.data import blobs, suited_to
from support.models import KERNELS, TYPES, Spec, decisions, train_cv2
from support.stored import FORMATS, assert_same, full_model, random_model

every_format = pytest.mark.parametrize("syntax", FORMATS)


def assert_rewritten_unchanged(svm, folder, suffixes=("", "?base64")):
    for syntax in FORMATS:
        theirs, ours = folder / f"theirs.{syntax}", folder / f"ours.{syntax}"
        for suffix in suffixes:
            svm.save(f"{theirs}{suffix}")
            save_model(load_model(theirs), f"{ours}{suffix}")
            assert ours.read_text() == theirs.read_text()


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("kind", TYPES)
def test_a_file_from_cv2_is_saved_again_byte_for_byte(kind, kernel, tmp_path):
    spec = Spec(kind, kernel, gamma=0.3, coef0=0.1, criteria=None)
    for classes, features in ((2, 1), (4, 19)):
        data = suited_to(spec, 40, features, classes)
        assert_rewritten_unchanged(train_cv2(spec, *data.train), tmp_path)


@pytest.mark.parametrize(
    "spec",
    [
        Spec(class_weights=(1.0, 0.25, 3.0)),
        Spec(class_weights=(0.0, 1.0, 1.0)),  # Two functions have no vectors.
        Spec(criteria=(1, 50, 0.0)),
        Spec(criteria=(2, 0, 1e-5)),
    ],
)
def test_optional_fields_are_saved_again_byte_for_byte(spec, tmp_path):
    samples, labels = blobs(30, classes=3).train
    samples[0, 0] = -2.3e21
    svm = train_cv2(spec, samples, (labels - 1) * 999_999_999)
    assert_rewritten_unchanged(svm, tmp_path, [""])  # cv2 cannot write an empty list in base64.


@every_format
@pytest.mark.parametrize("suffix", ["", ".gz", "?base64", ".gz?base64"])
def test_every_part_returns_exactly_and_cv2_ignores_ours(syntax, suffix, tmp_path):
    model, name = full_model(), f"{tmp_path}/model.{syntax}{suffix}"
    save_model(model, name)
    assert_same(load_model(name), model)
    svm = cv2.ml.SVM_load(name.removesuffix("?base64"))
    assert_same(svm.getSupportVectors(), model.vectors)
    assert_same(svm.getUncompressedSupportVectors(), model.uncompressed_vectors)
    assert [svm.getDecisionFunction(q)[0] for q in range(3)] == model.functions.rho.tolist()


@every_format
def test_lists_of_one_item(syntax):
    model = random_model("EPS_SVR", vectors=1, features=1)
    model = replace(model, support_indices=np.array([4], np.int32), report=np.zeros((1, 8)))
    assert_same(model_from_string(model_to_string(model, syntax)), model)


def test_a_json_model_is_valid_json():
    document = json.loads(model_to_string(full_model(), ".JSON"), parse_constant=pytest.fail)
    assert document["opencv_ml_svm"]["cvsvm"]["version"] == 1


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.XML", b"<?xml"),
        ("a.Json", b"{"),
        ("a.yaml", b"%YAML"),
        ("a.dat", b"%YAML"),
        ("a.xml.txt", b"%YAML"),
        ("xml", b"%YAML"),
        ("модель 模型.xml", b"<?xml"),
    ],
)
def test_the_name_decides_writing_and_the_content_reading(name, start, tmp_path):
    model, plain, packed = random_model(), tmp_path / name, tmp_path / f"{name}.GZ"
    save_model(model, plain)
    save_model(model, packed)
    assert plain.read_bytes().startswith(start)
    assert gzip.decompress(packed.read_bytes()) == plain.read_bytes()
    for path in (plain, packed):
        assert_same(load_model(path.replace(tmp_path / "misnamed.json")), model)


@every_format
def test_a_large_whole_parameter_keeps_its_point(syntax):
    """Without it, OpenCV up to 4.12 reads 1410065408."""
    model = random_model()
    text = model_to_string(replace(model, parameters=replace(model.parameters, C=1e10)), syntax)
    assert "10000000000." in text
    assert model_from_string(text).parameters.C == 1e10


@every_format
def test_criteria_with_no_flags_load_everywhere(syntax, tmp_path):
    model, path = random_model(), tmp_path / f"model.{syntax}"
    parameters = replace(model.parameters, criteria=TermCriteria(0, 5, 0.1)).checked()
    save_model(replace(model, parameters=parameters), path)
    assert load_model(path).parameters.criteria == parameters.criteria
    assert cv2.ml.SVM_load(path).getTermCriteria() == parameters.criteria


def test_a_regression_function_in_any_order_is_saved_in_the_order_of_its_vectors(tmp_path):
    model = random_model("EPS_SVR", "LINEAR")
    index, alpha = np.array([3, 0, 4], np.int32), np.array([1.0, 2.0, -3.0])
    functions = replace(model.functions, starts=np.array([0, 3]), index=index, alpha=alpha)
    save_model(replace(model, functions=functions), tmp_path / "model.xml")
    wanted = alpha @ model.vectors[index] - functions.rho
    found = decisions(cv2.ml.SVM_load(tmp_path / "model.xml"), np.eye(4, dtype=np.float32))
    np.testing.assert_allclose(found, wanted, atol=1e-6)


@pytest.mark.parametrize(("classes", "vectors", "features"), [(2, 300, 900), (12, 6, 7), (3, 5, 1)])
def test_linear_compression_equals_that_of_cv2(classes, vectors, features, tmp_path):
    model = random_model("C_SVC", "LINEAR", classes, vectors, features)
    path = tmp_path / "model.yml"
    path.write_text(model_to_string(model, "yml") + "   optimize_linear: 1\n")
    ours = load_model(path)
    assert_same(ours, compressed(model))
    assert_same(ours.vectors, cv2.ml.SVM_load(path).getSupportVectors())
    assert_same(ours.uncompressed_functions, model.functions)
    assert compressed(ours) is ours


def test_other_kernels_are_not_compressed():
    model = random_model()
    assert compressed(model) is model


@every_format
@pytest.mark.parametrize("counts", [[1, 1, 1], [2, 0, 3], [0, 5, 1], [5, 1, 0]])
def test_functions_of_any_length_keep_their_places(syntax, counts):
    model = random_model()
    starts = np.cumsum([0, *counts], dtype=np.int64)
    index, alpha = np.arange(starts[-1], dtype=np.int32) % 5, np.arange(starts[-1]) - 1.5
    functions = replace(model.functions, starts=starts, index=index, alpha=alpha)
    model = replace(model, functions=functions)
    assert_same(model_from_string(model_to_string(model, syntax)), model)
