"""Finds, in the user's source, the code for which a pickle has only the bytecode of some other Python."""

from __future__ import annotations

import dis
import os
import types
from typing import Any, Callable, Iterator


class SourceError(Exception):
    """A fault that needs no traceback."""


class Pickled:
    """A code object as dill wrote it. Its bytecode is never run.

    The fields differ between versions, but they keep this order: some integers, the bytecode, constants,
    names, variables, file and name; the next integer is the line; the free variables are second to last.
    """

    def __init__(self, *fields: Any) -> None:
        rest = list(fields if isinstance(fields[0], int) else fields[1:])
        self.co_argcount: int = rest[0]
        while isinstance(rest[0], int):
            del rest[0]
        self.co_consts, self.co_names, self.co_varnames, self.co_filename, self.co_name = rest[1:6]
        self.co_firstlineno: int = next(field for field in rest[6:] if isinstance(field, int))
        self.co_freevars: tuple[str, ...] = rest[-2]


def nested(code: Any) -> Iterator[Any]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, (Pickled, types.CodeType)):
            yield from nested(constant)


def signature(code: Any) -> Any:
    """What every Python finds alike in a function's text."""
    names = {name for part in nested(code) for name in part.co_names}
    return code.co_varnames[: code.co_argcount], sorted(code.co_freevars), names if code.co_name == "<lambda>" else None


def constants(code: Any, *kinds: type) -> set[str]:
    pending = [constant for part in nested(code) for constant in part.co_consts]
    if isinstance(code, types.CodeType):
        pending += [step.arg for part in nested(code) for step in dis.get_instructions(part) if step.opname == "LOAD_SMALL_INT"]
    for constant in pending:
        if isinstance(constant, (tuple, frozenset)):
            pending.extend(constant)
        elif isinstance(constant, slice):
            pending.extend((constant.start, constant.stop, constant.step))
    return {repr(each) for each in pending if type(each) in kinds and not (isinstance(each, str) and "<locals>" in each)}


# Versions fold and split constants differently, so a trait that no candidate has decides nothing.
TIE_BREAKERS: list[Callable[[Any], Any]] = [
    lambda code: constants(code, int, float, complex, bool),
    lambda code: constants(code, str, bytes),
    lambda code: (code.co_names, [repr(each) for each in code.co_consts if isinstance(each, (int, float, str))]),
]


class Sources:
    def __init__(self, root: str, files: dict[str, str]) -> None:
        self.root = root
        self.files = files
        self.compiled: dict[str, list[types.CodeType]] = {}

    def code(self, pickled: Pickled) -> types.CodeType:
        name, line = pickled.co_name, pickled.co_firstlineno
        if pickled.co_filename not in self.files:
            raise SourceError(f"{name} is in {pickled.co_filename}, which no single file of {self.root} matched; convert with --source-root")
        path = os.path.join(self.root, self.files[pickled.co_filename])
        if path not in self.compiled:
            with open(path, "rb") as file:
                self.compiled[path] = list(nested(compile(file.read(), path, "exec", dont_inherit=True)))
        found = [
            code for code in self.compiled[path] if (code.co_name, code.co_firstlineno) == (name, line) and signature(code) == signature(pickled)
        ]
        if not found:
            raise SourceError(f"{path}:{line}: the {name} that the SPL was built from is not here; the source must be that revision")
        for trait in TIE_BREAKERS:
            found = [code for code in found if trait(code) == trait(pickled)] or found
        if len({text_of(code) for code in found}) > 1:
            raise SourceError(f"{path}:{line}: ambiguous lambda: {len(found)} on this line cannot be told apart; port it as a binding")
        return found[0]


def text_of(code: types.CodeType) -> str:
    """Is the same for two copies of one lambda."""
    return repr([(part.co_code, part.co_names, [each for each in part.co_consts if not isinstance(each, types.CodeType)]) for part in nested(code)])
