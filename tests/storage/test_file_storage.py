"""FileStorage and FileNode, against cv2's."""

import subprocess
import sys

import cv2
import numpy as np
import pytest

import cvsvm
from cvsvm import FileStorage
from cvsvm.storage import names, read_model, write_model
from support.stored import FORMATS, assert_same, full_model

every_format = pytest.mark.parametrize("syntax", FORMATS)
READ, WRITE, APPEND, MEMORY = 0, 1, 2, 4
SEQ, MAP, FLOW = 4, 5, 8


def write_pipeline(fs):
    rng = np.random.default_rng(0)
    for code in ("u1", "i1", "u2", "i2", "i4", "i8", "f4", "f8"):
        fs.write(f"type_{code}", (rng.random((3, 11)) * 100).astype(code))
    for shape in ((5,), (2, 2, 1), (2, 2, 3), (2, 1, 2, 3), (0, 3)):
        fs.write("shape_" + "x".join(map(str, shape)), rng.random(shape, np.float32))
    fs.write("strided", np.arange(12, dtype=np.int32).reshape(3, 4).T[::2])
    fs.write("window", (64, 128))
    fs.write("count", -3)
    fs.write("scale", 0.1)
    fs.write("title", "two words")
    fs.write("classes", ["cat", "big dog", "7"])
    fs.startWriteStruct("steps", SEQ)
    fs.write("", np.eye(2))
    fs.startWriteStruct("", MAP | FLOW)
    for i in range(12):
        fs.write(f"key{i}", i / 3)
    fs.endWriteStruct()
    fs.startWriteStruct("", SEQ | FLOW)
    for i in range(30):
        fs.write("", i if i % 2 else i / 4)
    fs.endWriteStruct()
    fs.write("", "last")
    fs.endWriteStruct()
    fs.release()


def contents(node):
    """All that a node's calls say, as plain values."""
    if node.isMap():
        keys = node.keys()
        if "dt" in keys:
            return node.getNode("data").size() and (node.mat().dtype, node.mat().tolist())
        return {key: contents(node.getNode(key)) for key in keys}
    if node.isSeq():
        return [contents(node.at(i)) for i in range(node.size())]
    name = node.isNamed() and node.name()
    return node.type(), name, node.real(), node.string(), node.size(), node.isInt()


def reread(syntax, value):
    fs = FileStorage(f".{syntax}", WRITE | MEMORY)
    fs.write("value", value)
    return FileStorage(fs.releaseAndGetString(), READ | MEMORY).getNode("value")


def test_the_constants_are_those_of_cv2():
    constants = [name for name in vars(names) if name.startswith(("FILE_", "FileNode_"))]
    assert len(constants) == 37
    assert all(getattr(cvsvm, name) == getattr(cv2, name) for name in constants)


@every_format
def test_a_pipeline_is_written_and_read_as_by_cv2(syntax, tmp_path):
    ours, theirs = tmp_path / f"ours.{syntax}", tmp_path / f"theirs.{syntax}"
    write_pipeline(FileStorage(ours, WRITE))
    write_pipeline(cv2.FileStorage(str(theirs), WRITE))
    assert ours.read_text() == theirs.read_text()
    fs, oracle = FileStorage(theirs, READ), cv2.FileStorage(str(theirs), READ)
    assert contents(fs.root()) == contents(oracle.root())
    assert fs.getFormat() == oracle.getFormat()
    assert fs.getFirstTopLevelNode().name() == "type_u1"
    absent = fs.getNode("absent")
    assert (absent.empty(), absent.mat(), absent.real(), absent.size()) == (True, None, 0, 0)


@every_format
@pytest.mark.parametrize("flags", [WRITE, FileStorage.WRITE_BASE64])
@pytest.mark.parametrize("code", ["?", "u1", "i1", ">u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"])
def test_every_dtype_returns_exactly(code, flags, syntax):
    dtype = np.dtype(code)
    if dtype.kind == "f":
        values = [np.nan, -np.inf, np.finfo(dtype).max, np.finfo(dtype).smallest_subnormal, 0.1]
    else:
        values = [True, False] if code == "?" else [1, np.iinfo(dtype).min, np.iinfo(dtype).max]
    array = np.array([values], dtype)
    fs = FileStorage(f".{syntax}", flags | MEMORY)
    fs.write("array", array)
    found = FileStorage(fs.releaseAndGetString(), MEMORY).getNode("array").mat()
    assert_same(found, array.astype(dtype.newbyteorder("=")))


@every_format
def test_base64_and_half_floats_pass_to_and_from_cv2(syntax, tmp_path):
    array, path = np.random.default_rng(0).random((4, 5, 3), np.float32), f"{tmp_path}/a.{syntax}"
    for writer, reader in ((cv2, cvsvm), (cvsvm, cv2)):
        for flags, value in ((FileStorage.WRITE_BASE64, array), (WRITE, array.astype(np.float16))):
            out = writer.FileStorage(path, flags)
            out.write("array", value)
            out.release()
            fs = reader.FileStorage(path, READ)
            assert_same(fs.getNode("array").mat(), value)


@every_format
def test_any_string_returns_unchanged(syntax):
    pieces = [*" \t\r\n\0\x01\x7f\"'\\<>&#:,-[]{}!%|*/aeé1.模😀\u2028", "$base64$", "&amp;", "]]>"]
    rng = np.random.default_rng(0)
    texts = ["", "true", "null", "12", "1e3", ".Inf", "0x1F", '"a"', "a ", "---", "a\n", "x" * 9999]
    texts += ["".join(pieces[i] for i in rng.integers(len(pieces), size=n % 5)) for n in range(900)]
    fs = FileStorage(f".{syntax}", WRITE | MEMORY)
    for name, kind in (("block", SEQ), ("inline", SEQ | FLOW)):
        fs.startWriteStruct(name, kind)
        for text in texts:
            fs.write("", text)
        fs.endWriteStruct()
    fs.write("named", {f"k{i}": text for i, text in enumerate(texts)})
    root = FileStorage(fs.releaseAndGetString(), MEMORY).root()
    for name in ("block", "inline"):
        assert [root.getNode(name).at(i).string() for i in range(len(texts))] == texts
    assert [root.getNode("named").getNode(f"k{i}").string() for i in range(len(texts))] == texts


@every_format
def test_strings_and_comments_pass_to_and_from_cv2(syntax, tmp_path):
    text, path = 'it\'s "é" <&> a\\b:\tc\n# d', f"{tmp_path}/a.{syntax}"
    for writer, reader in ((cv2, cvsvm), (cvsvm, cv2)):
        out = writer.FileStorage(path, WRITE)
        out.writeComment("first\nsecond")
        out.write("text", text)
        out.writeComment("beside", True)
        out.write("number", 2)
        out.writeComment("last")
        out.release()
        fs = reader.FileStorage(path, READ)
        assert (fs.getNode("text").string(), fs.getNode("number").real()) == (text, 2)


@every_format
def test_python_and_numpy_values(syntax):
    node = reread(syntax, {"items": [True, np.float32(0.5), np.int64(7), {"none": None}]})
    items = node.getNode("items")
    assert [items.at(i).real() for i in range(3)] == [1, 0.5, 7]
    assert items.at(3).getNode("none").mat() is None
    assert reread(syntax, ["only"]).at(0).string() == "only"
    assert reread(syntax, []).size() == 0


@every_format
def test_appending(syntax, tmp_path):
    path = tmp_path / f"a.{syntax}"
    for number, library in enumerate((cvsvm, cvsvm, cv2, cvsvm)):
        fs = library.FileStorage(str(path), APPEND)
        fs.write(f"key{number}", number)
        fs.release()
    for library in (cvsvm, cv2):
        fs = library.FileStorage(str(path), READ)
        assert [fs.getNode(f"key{number}").real() for number in range(4)] == [0, 1, 2, 3]


@every_format
@pytest.mark.parametrize("writer", [cvsvm, cv2])
@pytest.mark.parametrize("reader", [cvsvm, cv2])
def test_a_model_in_either_storage(reader, writer, syntax, tmp_path):
    path = f"{tmp_path}/a.{syntax}"
    out = writer.FileStorage(path, WRITE)
    out.write("mean", np.ones((2, 2)))
    write_model(full_model(), out, "svm")
    out.release()
    fs = reader.FileStorage(path, READ)
    assert_same(read_model(fs.getNode("svm")), full_model())
    assert_same(read_model(fs.root()), full_model())
    for name in ("mean", "absent"):
        with pytest.raises(cvsvm.error, match="found no SVM"):
            read_model(fs.getNode(name))


def test_a_file_is_replaced_on_release_or_when_dropped_but_not_after_an_error(tmp_path):
    path = tmp_path / "a.xml"
    FileStorage(path, WRITE).write("value", 1)

    def fail_halfway():
        with FileStorage(path, WRITE) as fs:
            fs.write("value", 2)
            raise KeyError

    with pytest.raises(KeyError):
        fail_halfway()
    assert FileStorage(path, READ).getNode("value").real() == 1


def test_a_file_that_is_never_released_is_written_at_exit(tmp_path):
    script = "import cvsvm, sys; fs = cvsvm.FileStorage(sys.argv[1], 1); fs.write('value', 3)"
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.yml"], check=True)
    assert FileStorage(tmp_path / "a.yml", READ).getNode("value").real() == 3


@pytest.mark.parametrize("flags", [READ, WRITE])
def test_a_file_that_cannot_be_opened_says_why_when_used(flags, tmp_path):
    fs = FileStorage(tmp_path / "absent" / "a.xml", flags)
    assert not fs.isOpened()
    with pytest.raises(cvsvm.error, match=r"a\.xml: cannot .* No such file"):
        fs.write("a", 1) if flags else fs.getNode("a")


@every_format
def test_a_refused_value_leaves_the_file_well_formed(syntax):
    loop = []
    loop.append(loop)
    fs = FileStorage(f".{syntax}", WRITE | MEMORY)
    fs.write("first", 1)
    for name, value, kind in [
        ("first", 2, cvsvm.error),
        ("", 2, cvsvm.error),
        ("a<b", 2, cvsvm.error),
        ("second", 2**64, cvsvm.error),
        ("second", "\ud800", cvsvm.error),
        ("second", loop, cvsvm.error),
        ("second", np.array(["a"]), TypeError),
        ("second", {"a": [1, object()]}, TypeError),
    ]:
        with pytest.raises(kind):
            fs.write(name, value)
    with pytest.raises(cvsvm.error, match="no open map or list"):
        fs.endWriteStruct()
    fs.write("second", 2)
    assert FileStorage(fs.releaseAndGetString(), MEMORY).root().keys() == ("first", "second")


@every_format
def test_the_deepest_file_that_can_be_written_can_be_read(syntax):
    value = 5
    for _ in range(64):
        value = {"a": value}
    node = reread(syntax, value)
    for _ in range(64):
        node = node.getNode("a")
    assert node.real() == 5
    with pytest.raises(cvsvm.error, match="64 deep"):
        reread(syntax, [value])
