"""The stored answers of numbered calls.

Python literals are the format because they bring back tuples, bytes and 160-bit integers
as they were, which JSON and MessagePack do not.
"""

import ast
from typing import Any

from xatro.engine import Refusal


class _Floats(ast.NodeTransformer):
    """`repr` writes `inf` and `nan` as names."""

    def visit_Name(self, node: ast.Name) -> ast.Constant:
        return ast.Constant(float(node.id))


def write_receipt(result: Any) -> str:
    if isinstance(result, Refusal):
        return repr((result.code, result.sentence))
    return repr((None, result))


def read_receipt(receipt: str) -> Any:
    code, result = ast.literal_eval(_Floats().visit(ast.parse(receipt, mode="eval")))
    return result if code is None else Refusal(code, result)
