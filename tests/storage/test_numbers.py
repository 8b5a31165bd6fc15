"""Runs of numbers, against Python's own conversions."""

import locale

import numpy as np
import pytest

from cvsvm import _core
from cvsvm.storage.scalars import number_or_text


def spell(values):
    return _core.format_numbers(values, 0, 0, False, False).decode().split()


def scan(text, commas=False):
    return _core.scan_numbers(text.encode(), 0, commas)


def awkward(dtype):
    """Random bit patterns, ordinary magnitudes, decimal ties and neighbours of powers of ten."""
    rng = np.random.default_rng(0)
    tens = (10.0 ** np.arange(-37, 38)).astype(dtype)
    parts = [
        np.frombuffer(rng.bytes(80_000), dtype),
        (rng.normal(size=20_000) * 10.0 ** rng.integers(-16, 10, 20_000)).astype(dtype),
        (rng.integers(1, 2**24, 20_000) / 2.0 ** rng.integers(1, 30, 20_000)).astype(dtype),
        *(np.nextafter(tens, dtype(side)) for side in (0, np.inf)),
        tens,
    ]
    values = np.concatenate(parts)
    return values[np.isfinite(values)]


@pytest.mark.parametrize(("dtype", "digits"), [(np.float32, 9), (np.float64, 17)])
def test_reals_are_spelled_as_by_printf_and_read_back_exactly(dtype, digits):
    values = awkward(dtype)
    words = spell(values)
    limit = 2**31 if dtype is np.float32 else 1e17
    assert words == [
        f"{int(x)}." if x.is_integer() and abs(x) < limit else f"{x:.{digits}g}"
        for x in values.tolist()
    ]
    np.testing.assert_array_equal(scan(" ".join(words) + "<")[0].astype(dtype), values)


def test_special_values():
    values = np.array([np.nan, np.inf, -np.inf, -0.0, -(2**31), 2**31], np.float32)
    assert spell(values) == [".Nan", ".Inf", "-.Inf", "0.", "-2147483648.", "2.14748365e+09"]
    np.testing.assert_array_equal(scan(".NaN .inf -.INF ")[0], values[:3])


def test_scanning_rounds_correctly():
    rng = np.random.default_rng(1)
    words = ["1e400", "1e-400", "4.9e-324", "9007199254740993.", "1e23", "0." + "0" * 400 + "1e401"]
    for _ in range(5000):
        digits = "".join(map(str, rng.integers(0, 10, rng.integers(1, 26))))
        point = rng.integers(len(digits) + 1)
        words.append(f"{digits[:point]}.{digits[point:]}e{rng.integers(-40, 40):+04d}")
    assert scan(" ".join(words) + " ")[0].tolist() == [float(word) for word in words]


def test_runs_and_single_scalars_have_one_grammar():
    rng = np.random.default_rng(2)
    pieces = ["0", "7", "12", ".", "e", "E", "+", "-", "inf", "Nan", "_"]
    for _ in range(5000):
        word = "".join(rng.choice(pieces, rng.integers(1, 6)))
        values, is_integer, _ = scan(word + " ")
        single = number_or_text(word.encode())
        np.testing.assert_array_equal(values, [] if isinstance(single, str) else [single], word)
        assert is_integer.any() == isinstance(single, int)


@pytest.mark.parametrize(
    ("text", "commas", "taken"),
    [
        ("1 2.5</a>", False, "1 2.5"),
        ("1 2.5", False, "1"),
        ("1 2,5 3 ", False, "1"),
        ("1 9007199254740993 ", False, "1"),
        (" 1 ,\r\n 2 ]", True, " 1 ,\r\n 2"),
        ("1, 2 3]", True, "1"),
        ("1,, 2]", True, "1"),
    ],
)
def test_a_run_ends_before_anything_doubtful(text, commas, taken):
    assert text[: scan(text, commas)[2]] == taken


def test_a_decimal_comma_in_the_locale_changes_nothing():
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "de_DE.UTF-8")
    except locale.Error:
        pytest.skip("the German locale is not installed")
    try:
        assert spell(np.array([0.1])) == ["0.10000000000000001"]
        assert scan("0.10000000000000001 ")[0] == [0.1]
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)
