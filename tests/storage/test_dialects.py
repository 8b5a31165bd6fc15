"""Files from older OpenCV versions, and files that editors and other tools have touched."""

import json
import re
from dataclasses import replace
from xml.dom import minidom

import cv2
import numpy as np
import pytest

import cvsvm
from cvsvm.constants import DEFAULT_CRITERIA, KernelTypes
from cvsvm.storage import load_model, model_from_string, model_to_string, write_model
from support.data import blobs, wave
from support.models import Spec, train_cv2
from support.stored import FORMATS, assert_same, full_model, random_model

FROM_2_4 = """%YAML:1.0
my_svm: !!opencv-ml-svm
   svm_type: C_SVC
   kernel: { type:RBF, gamma:5.3e+000 }
   C: 2.
   term_criteria: { epsilon:1.0000000000000000e-003, iterations:100 }
   var_all: 5
   var_count: 2
   class_count: 2
   class_labels: !!opencv-matrix
      rows: 1
      cols: 2
      dt: i
      data: [ -1, 1 ]
   var_idx: !!opencv-matrix
      rows: 1
      cols: 2
      dt: i
      data: [ 1, 4 ]
   sv_total: 2
   support_vectors:
      - [ 2.50000000e-001, 1. ]
      - [ -3., 0. ]
   decision_functions:
      -
         sv_count: 2
         rho: -1.2500000000000000e-001
         alpha: [ 2., -2. ]
         index: [ 1, 0 ]
"""

EDITS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no last line end": str.rstrip,
    "quoted numbers": lambda text: re.sub(r"(?<=[ >])(10\.0?|-1)(?=[\s,<])", r'"\1"', text),
    "lower-case names": lambda text: text.replace("C_SVC", "c_svc").replace("LINEAR", "Linear"),
}
COMMENTS = {"xml": "<!-- a <b> 1 -->", "yml": "# a: [1", "json": '// "a": [1'}


def test_the_layout_of_2_4():
    model = model_from_string(FROM_2_4)
    assert (model.parameters.gamma, model.parameters.criteria) == (5.3, (3, 100, 1e-3))
    assert model.vectors.tolist() == [[0.25, 1], [-3, 0]]
    assert (model.class_labels.tolist(), model.functions.index.tolist()) == ([-1, 1], [1, 0])
    assert (model.var_idx.tolist(), model.var_all) == ([1, 4], 5)


def test_a_sigmoid_from_2_4_changes_sign_once():
    text = FROM_2_4.replace("type:RBF,", "type:SIGMOID, coef0:0.,")
    model = model_from_string(text)
    assert (model.functions.alpha.tolist(), model.functions.rho.tolist()) == ([-2, 2], [-0.125])
    assert_same(model_from_string(text, legacy_sigmoid=True), model)
    assert_same(model_from_string(model_to_string(model)), model)


@pytest.mark.parametrize(("kernel", "sign"), [("SIGMOID", -1), ("RBF", 1)])
def test_a_later_sigmoid_changes_sign_on_request(kernel, sign):
    model = random_model(kernel=kernel)
    legacy = model_from_string(model_to_string(model), legacy_sigmoid=True)
    assert_same(legacy.functions, replace(model.functions, alpha=sign * model.functions.alpha))


def test_two_classes_need_no_index_with_one_vector(tmp_path):
    path = tmp_path / "model.yml"
    train_cv2(Spec(kernel="LINEAR"), *blobs(20).train).save(path)
    as_from_3_0 = re.sub(r" +(index|format): .*\n", "", path.read_text())
    assert "index" not in as_from_3_0
    assert_same(model_from_string(as_from_3_0), load_model(path))


def test_the_layout_of_5():
    model = random_model()
    text = model_to_string(model, "yml").replace("%YAML:1.0", "%YAML 1.2")
    text, count = re.subn(r"matrix\s+rows: 3\s+cols: 1", "nd-matrix\n      sizes: [ 3 ]", text)
    assert count == 1
    assert_same(model_from_string(text), model)


def test_absent_criteria_are_the_default():
    text = re.sub(r" +term_criteria.*\n", "", FROM_2_4)
    assert model_from_string(text).parameters.criteria == DEFAULT_CRITERIA


def test_stale_class_labels_in_a_regression_file_are_ignored(tmp_path):
    svm = train_cv2(Spec(), *blobs(30, classes=3).train)
    svm.setType(cv2.ml.SVM_EPS_SVR)
    svm.setP(0.1)
    svm.train(wave(30).samples, cv2.ml.ROW_SAMPLE, wave(30).responses)
    svm.save(tmp_path / "model.xml")
    model = load_model(tmp_path / "model.xml")
    assert model.class_labels is None
    assert_same(model.functions.alpha, svm.getDecisionFunction(0)[1][0])


@pytest.mark.parametrize("syntax", FORMATS)
@pytest.mark.parametrize("edit", EDITS)
def test_ordinary_edits_change_nothing(edit, syntax):
    model = full_model()
    assert_same(model_from_string(EDITS[edit](model_to_string(model, syntax))), model)


@pytest.mark.parametrize("syntax", FORMATS)
def test_comments_anywhere(syntax):
    model, comment = random_model(features=20), COMMENTS[syntax]
    text = f"{comment}\n" + model_to_string(model, syntax).replace("\n", f" {comment}\n")
    assert_same(model_from_string(text), model)


def test_files_rewritten_by_other_tools():
    model = full_model()
    document = json.loads(model_to_string(model, "json"))
    for text in (
        json.dumps(document, indent="\t", sort_keys=True),
        json.dumps(document, separators=(",", ":")).replace(".0,", ","),
        "---\n" + json.dumps(document),
        minidom.parseString(model_to_string(model, "xml")).toprettyxml(),
    ):
        assert_same(model_from_string(text), model)


def test_yaml_in_block_style():
    text = FROM_2_4.replace("{ type:RBF, gamma:5.3e+000 }", "\n     type: 'RBF'\n     gamma: 5.3")
    text = text.replace("- [ -3., 0. ]", "- - -3\n        - 0.0")
    text = text.replace("-\n         sv_count", "-  sv_count")
    text = text.replace("alpha: [ 2., -2. ]", "alpha:\n         - 2\n         - -2")
    assert_same(model_from_string(text), model_from_string(FROM_2_4))


@pytest.mark.parametrize("syntax", FORMATS)
def test_models_among_other_nodes(syntax, tmp_path):
    path = tmp_path / f"all.{syntax}"
    with cvsvm.FileStorage(path, cvsvm.FILE_STORAGE_WRITE) as fs:
        fs.write("mean", np.zeros((1, 4)))
        write_model(random_model(kernel="POLY"), fs, "first")
        write_model(random_model(kernel="CHI2"), fs, "second")
    assert load_model(path).parameters.kernel_type == KernelTypes.POLY
    assert load_model(path, "second").parameters.kernel_type == KernelTypes.CHI2
    with pytest.raises(cvsvm.error, match=r"no SVM named 'third'.*'mean', 'first', 'second'"):
        load_model(path, "third")


@pytest.mark.parametrize("syntax", FORMATS)
def test_fields_at_the_top_level(syntax):
    fs = cvsvm.FileStorage(f".{syntax}", cvsvm.FILE_STORAGE_WRITE | cvsvm.FILE_STORAGE_MEMORY)
    write_model(full_model(), fs)
    assert_same(model_from_string(fs.releaseAndGetString()), full_model())
