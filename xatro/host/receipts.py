"""The stored answers of numbered calls.

Python literals are the format because they bring back tuples, bytes and 160-bit integers
as they were, which JSON and MessagePack do not.
"""

from ast import literal_eval
from typing import Any

from xatro.engine import Refusal


def write_receipt(result: Any) -> str:
    if isinstance(result, Refusal):
        return repr((result.code, result.sentence))
    return repr((None, result))


def read_receipt(receipt: str) -> Any:
    code, result = literal_eval(receipt)
    return result if code is None else Refusal(code, result)
