"""loadFromCSV reads a table as it was meant, or says where it cannot."""

import numpy as np
import pytest

import cvsvm
from cvsvm.train_data import TrainData

CLEAN = "a,b,kind\n1.5,2,cat\n-3,4e1,dog\n5,6,cat\n"


@pytest.fixture
def load(tmp_path):
    def load(text, header_lines=1, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return TrainData.loadFromCSV(path, header_lines, **options)

    return load


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN, {}),
        (CLEAN.replace("\n", "\r\n"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.replace("\n", ",\n"), {}),
        (CLEAN.replace("\n", "\n\n,,\n# a note\n"), {}),
        (CLEAN.replace(",", " , "), {}),
        (CLEAN.replace(",", "   "), {}),
        (CLEAN.replace("cat", '"cat"').rstrip(), {}),
        (CLEAN.replace(",", ";"), {"delimiter": ";"}),
        (CLEAN.replace(",", "\t"), {"delimiter": "\t"}),
        ("\ufeff" + CLEAN.partition("\n")[2], {"header_lines": 0}),
        ("Title\n" + CLEAN, {"header_lines": 2}),
        (CLEAN, {"varTypeSpec": "ord[0-1] cat[2]"}),
    ],
)
def test_the_ways_a_table_is_saved_read_alike(load, text, options):
    data, names = load(text, **options), []
    expected = np.array([[1.5, 2], [-3, 40], [5, 6]], np.float32)
    np.testing.assert_array_equal(data.getSamples(), expected, strict=True)
    np.testing.assert_array_equal(data.getResponses(), np.float32([[1], [2], [1]]), strict=True)
    assert data.getVarType().tolist() == data.getVarSymbolFlags().tolist() == [[0, 0, 1]]
    data.getNames(names)
    assert names == ["?", "cat", "dog"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n" + CLEAN, "line 2, column 1: 'a' is not a number.*headerLineCount"),
        (CLEAN.replace(",", ";"), "line 2, column 1: .* holds ';'"),
        (CLEAN.replace("4e1", "NA"), "line 3, column 2: 'NA' is not a number"),
        (CLEAN.replace("4e1", "nan"), "line 3, column 2: nan is not a finite"),
        (CLEAN.replace("4e1", "4e41"), "line 3, column 2: .* is not a finite"),
        (CLEAN.replace("4e1,", ""), "line 3, column 3: this line has 2 cells"),
        (CLEAN.replace("dog", "?"), "line 3, column 3: the response is missing"),
        (CLEAN.replace("dog", "Cat"), "line 3, column 3: 'Cat' looks like 'cat'"),
        (CLEAN.replace("dog", "cat."), "line 3, column 3: 'cat.' looks like 'cat'"),
        (CLEAN.replace("-3", "#N/A"), "line 3, column 1: '#N/A' is not a number"),
        ("a,b,kind\n1,2,\n3,4,\n", "line 2, column 3: the response is missing"),
        ("h\n5%,1\n7%,2\n", "line 2, column 1: '5%' is not a plain number"),
        ('h\n"1,5",1\n"2,5",2\n', "line 2, column 1: '1,5' holds ','"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("a,b\n", "no data"),
    ],
)
def test_a_doubtful_cell_is_placed(load, text, message):
    with pytest.raises(cvsvm.error, match=message) as caught:
        load(text)
    assert caught.value.code == -212


def test_the_responses_can_be_anywhere(load):
    text = "h\n1,2,3.5,4\n5,6,7.5,8\n"
    first = load(text, responseStartIdx=0)
    assert first.getSamples().tolist() == [[2, 3.5, 4], [6, 7.5, 8]]
    assert first.getClassLabels().tolist() == [[1], [5]]
    assert load(text, responseStartIdx=2).getResponseType() == 0
    assert load(text, varTypeSpec="ord[0-3]").getResponseType() == 0
    pair = load(text, responseStartIdx=1, responseEndIdx=3)
    assert pair.getResponses().tolist() == [[2, 3.5], [6, 7.5]]
    assert load(text, responseStartIdx=-2).getResponses() is None


def test_words_are_numbered_across_the_file_and_gaps_are_marked(load):
    data = load("h\nred,?,yes\nblue,2,no\nred,,red\n")
    gap = TrainData.missingValue()
    assert gap == np.finfo(np.float32).max
    assert data.getSamples().tolist() == [[1, gap], [3, 2], [1, gap]]
    assert data.getResponses().tolist() == [[2], [4], [1]]
    assert data.getMissing().astype(bool).tolist() == [[0, 1], [0, 0], [0, 1]]


def test_large_labels_stay_distinct(load):
    data = load("h\n1,16777216\n2,16777217\n")
    assert data.getClassLabels().tolist() == [[16777216], [16777217]]


def test_a_declared_category_may_look_like_a_number(load):
    data = load("h\n10-19,1\n20-29,2\n", varTypeSpec="cat[0,1]")
    assert data.getSamples().tolist() == [[1], [2]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"varTypeSpec": "ord[0]cat[2]"}, "column 1 once"),
        ({"varTypeSpec": "ord[0-3]"}, "has 3 columns"),
        ({"varTypeSpec": "ord[0-2]"}, "'cat' is not a number"),
        ({"varTypeSpec": "numbers"}, "must look like"),
        ({"responseStartIdx": 3}, "not among"),
        ({"delimiter": ", "}, "one character"),
    ],
)
def test_bad_options_are_named(load, options, message):
    with pytest.raises(cvsvm.error, match=message):
        load(CLEAN, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(cvsvm.error, match=r"cannot read .*absent\.csv"):
        TrainData.loadFromCSV(tmp_path / "absent.csv", 0)
