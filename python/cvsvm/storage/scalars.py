"""What a single token stands for. Runs of numbers, which C++ reads, have the same grammar."""

from __future__ import annotations

import re

_NUMBER = re.compile(
    rb"""(?P<integer> [-+]? [0-9]{1,20} )
       | (?P<real> [-+]? (?: [0-9]+ (?: \.[0-9]* )? | \.[0-9]+ ) (?: e [-+]? [0-9]+ )? )
       | (?P<hexadecimal> [-+]? 0x [0-9a-f]{1,16} )
       | (?P<special> [-+]? \. (?: inf | nan ) )""",
    re.VERBOSE | re.IGNORECASE,
)


def decode(text: bytes) -> str:
    """UTF-8 text. Other bytes, which OpenCV passes through unchecked, survive a round trip."""
    return text.decode("utf-8", "surrogateescape")


def number_or_text(token: bytes) -> int | float | str:
    """The value of an unquoted scalar."""
    match = _NUMBER.fullmatch(token)
    if match is None:
        return decode(token)
    if match.lastgroup == "integer":
        return int(token)
    if match.lastgroup == "hexadecimal":
        return int(token, 16)
    return float(token.replace(b".", b"") if match.lastgroup == "special" else token)


def unquoted(text: str) -> int | float | str:
    """The number that a string spells, if it spells one."""
    return number_or_text(text.encode()) if text.isascii() else text
