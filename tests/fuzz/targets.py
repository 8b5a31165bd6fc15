"""What must hold for any bytes given to a reader, and the inputs that fuzzing starts from.

A reader may raise cvsvm.error. Anything else that it raises or warns of is a fault, and so is a
model that cannot be used or does not survive being saved again.
"""

import base64
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np

import cvsvm
from cvsvm import storage
from cvsvm.storage.matrices import decode_base64, encode_base64
from support.stored import FORMATS, assert_same, full_model, random_model

_MODELS = (
    full_model(),
    random_model("NU_SVC", "SIGMOID", classes=2, vectors=2, features=1),
    random_model("EPS_SVR", "POLY", vectors=2, features=2),
)
_ODD_VALUES = (None, True, -1, 0, 1, 3, 100, 102, 2**31, 2**80, 0.0, np.nan, "x", [], {}, len)
_DTYPES = ("f4", "f8", "i4", "i8", ">f4", ">i4", "u1", "?", "O", "U3")
_BY_HAND = {
    "xml": b'<opencv_storage><a b="c"/><d><![CDATA[x]]> &#65; 0x1F</d></opencv_storage>',
    "yml": b"a:\n- b: 'it''s'\n  c: \"\\u00e9\" # note\n- - 1\n  - [x, {y: 2}]\n...\n---\nd: 1\n",
    "json": b'{"a": [true, null, "\\ud83d\\ude00", /* note */ -.Inf,], "b": {}}',
}


def _check_model(model, syntax):
    functions = model.functions
    for q in range(len(functions)):
        entries = functions.entries(q)
        assert model.vectors[functions.index[entries]].shape[0] == len(functions.alpha[entries])
    assert_same(storage.from_state(storage.to_state(model.parameters, 0, model))[2], model)
    if model.parameters.custom_kernel is None:
        text = storage.model_to_string(model, syntax)
        assert_same(storage.model_from_string(text).vectors, model.vectors)


def _visit(node):
    assert node.size() >= 0
    if node.isSeq():
        for i in range(node.size()):
            _visit(node.at(i))
    elif node.isMap():
        with suppress(cvsvm.error):
            node.mat()
        for key in node.keys():  # noqa: SIM118
            _visit(node.getNode(key))


def read_document(data):
    try:
        root = cvsvm.FileStorage(data, cvsvm.FileStorage.MEMORY).root()
        _visit(root)
        model = storage.read_model(root)
    except cvsvm.error:
        return
    _check_model(model, FORMATS[len(data) % 3])


def read_base64(data):
    for text in (data, base64.b64encode(data)):
        with suppress(cvsvm.error):
            values = decode_base64(text).values
            assert base64.b64decode(text).endswith(values.tobytes())


def _slots(state):
    for key, value in state.items():
        yield state, key
        if isinstance(value, dict):
            yield from _slots(value)


def _edited(value, action, argument):
    if action < 2 or not isinstance(value, np.ndarray) or value.dtype.kind not in "if":
        return _ODD_VALUES[argument % len(_ODD_VALUES)]
    if action == 2:
        return value.astype(_DTYPES[argument % len(_DTYPES)])
    if action == 3:
        return np.resize(value, (argument % 8, argument // 8 % 8)[: value.ndim])
    if action == 4:
        return (value[None], value.T, np.flip(value), value.ravel())[argument % 4]
    value = value.copy()
    if value.size:
        value.reshape(-1).view(np.uint8)[argument % value.nbytes] ^= 1 << action % 8
    return value


def read_state(data):
    """Take the bytes as edits to a good state: unpickling fuzzed bytes could run any code."""
    model = _MODELS[data[0] % len(_MODELS) if data else 0]
    state = storage.to_state(model.parameters, 0, model)
    for slot, action, argument in zip(data[1::3], data[2::3], data[3::3], strict=False):
        slots = list(_slots(state))
        if not slots:
            break
        owner, key = slots[slot % len(slots)]
        value = owner.pop(key)
        if action % 16:
            with np.errstate(all="ignore"):
                owner[key] = _edited(value, action % 16, argument)
    try:
        model = storage.from_state(state)[2]
    except cvsvm.error:
        return
    if model is not None:
        _check_model(model, FORMATS[len(data) % 3])


def _document_seeds(syntax):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"seed.{syntax}")
        for model in _MODELS:
            for suffix in ("", "?base64"):
                storage.save_model(model, f"{path}{suffix}")
                yield path.read_bytes()
        with cvsvm.FileStorage(path, cvsvm.FileStorage.WRITE) as out:
            out.writeComment("note")
            out.write("a", {"b": ["x y", 1, 2.5, "<\n\x01é"], "c": np.ones((1, 2, 1, 2), "u1")})
        yield path.read_bytes()
    yield _BY_HAND[syntax]


def seeds(target):
    """The starting inputs of a target, most of them files that cvsvm writes."""
    if target in FORMATS:
        return list(_document_seeds(target))
    if target == "base64":
        texts = [encode_base64(np.arange(3, dtype=code), code) for code in "fdi"]
        return texts + [base64.b64decode(text) for text in texts]
    if target == "state":
        return [bytes([i, 40, 4, 2]) for i in range(len(_MODELS))]
    rows = storage.model_to_string(_MODELS[0], "yaml").encode().split(b"[")[1:]
    return [*rows, b"1 -2. .5e-3 +1E400 .Nan -.Inf 9007199254740993<"]


TARGETS = dict.fromkeys(FORMATS, read_document) | {"base64": read_base64, "state": read_state}
