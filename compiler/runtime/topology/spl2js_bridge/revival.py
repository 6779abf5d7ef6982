"""Loads dill's pickles without dill: state from the pickle, code from the user's source."""

from __future__ import annotations

import base64
import builtins
import collections
import functools
import importlib
import io
import operator
import pickle
import sys
import threading
import types
import weakref
from typing import Any

from .sources import Pickled, SourceError, Sources

# Stands for the main script, which is never run. Its callables share these globals.
script = types.ModuleType("__main__")
vars(script)["__builtins__"] = builtins

EMPTY = object()

TYPES: dict[str, Any] = {
    "CodeType": Pickled,
    "ClassType": type,
    "NoneType": type(None),
    "PartialType": functools.partial,
    "ItemGetterType": operator.itemgetter,
    "AttrGetterType": operator.attrgetter,
    "StringType": str,
}


def load_type(name: str) -> Any:
    return TYPES.get(name) or getattr(builtins, name, None) or getattr(types, name, None) or getattr(builtins, name[: -len("Type")].lower())


def create_cell(contents: Any = EMPTY) -> Any:
    cell: Any = (lambda: contents).__closure__
    if contents is EMPTY:
        del cell[0].cell_contents
    return cell[0]


def import_module(name: str, safe: bool = False) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        module, _, attribute = name.rpartition(".")
        if not module and not safe:
            raise
        return getattr(importlib.import_module(module), attribute) if module else None


def adopt(made: Any) -> Any:
    """Each pickle has its own copy of a class of the script. One for all lets isinstance and pickle work."""
    methods = [each for each in vars(made).values() if isinstance(each, types.FunctionType)]
    if made.__module__ != "__main__" or any("<locals>" in each.__qualname__ and each.__closure__ for each in methods):
        return made
    return vars(script).setdefault(made.__name__, made) if same_class(vars(script).get(made.__name__, made), made) else made


def same_class(a: Any, b: Any) -> bool:
    def outline(made: Any) -> Any:
        return getattr(made, "_fields", None), {
            name: each.__code__ for name, each in vars(made).items() if hasattr(each, "__code__") and each.__globals__ is vars(script)
        }

    return isinstance(a, type) and outline(a) == outline(b)


def create_type(metaclass: Any, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
    made_anew = ("__dict__", "__weakref__", *members.get("__slots__", ()))
    members = {key: each for key, each in members.items() if key not in made_anew and not key.startswith("_abc_")}
    if "__dataclass_fields__" in members:
        return adopt(create_dataclass(metaclass, name, bases, members))
    return adopt(metaclass(name, bases, members))


def create_dataclass(metaclass: Any, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
    """The methods that the decorator wrote have no source, so it writes them again."""
    import dataclasses

    fields, options = members.pop("__dataclass_fields__"), members.pop("__dataclass_params__")
    members = {key: each for key, each in members.items() if not hasattr(each, "lacks_source") and not (key == "__hash__" and each is None)}
    for key in members.get("__annotations__", {}):
        given = {part: getattr(fields[key], part) for part in ("default", "default_factory", "init", "repr", "hash", "compare")}
        members[key] = dataclasses.field(**{part: each for part, each in given.items() if type(each) is not type(dataclasses.MISSING)})
    flags = {flag: getattr(options, flag) for flag in ("init", "repr", "eq", "order", "unsafe_hash", "frozen")}
    return dataclasses.dataclass(**flags)(metaclass(name, bases, members))


def create_namedtuple(name: str, fields: Any, module: str, defaults: Any = None) -> Any:
    known = None if module == "__main__" else getattr(import_module(module, safe=True), name, None)
    return known or adopt(collections.namedtuple(name, fields, module=module, defaults=defaults))


def create_array(make: Any, args: Any, state: Any, attributes: Any = None) -> Any:
    array = make(*args)
    array.__setstate__(state)
    if attributes:
        vars(array).update(attributes)
    return array


def create_file(name: str, *_how: Any) -> Any:
    if name not in ("<stdin>", "<stdout>", "<stderr>"):
        raise SourceError(f"its state holds the open file {name}; port it as a binding")
    return getattr(sys, name[1:-1])


def evaluate(text: str) -> Any:
    return eval(text, {"__import__": __import__})


DILL: dict[str, Any] = {
    "_create_code": Pickled,
    "_create_cell": create_cell,
    "_create_type": create_type,
    "_create_namedtuple": create_namedtuple,
    "_create_array": create_array,
    "_create_filehandle": create_file,
    "_create_ftype": lambda kind, function, args, keywords: kind(function, *(args or ()), **(keywords or {})),
    "_create_lock": lambda *_: threading.Lock(),
    "_create_rlock": lambda *_: threading.RLock(),
    "_create_weakref": lambda target=None, *_: weakref.ref(set() if target is None else target),
    "_load_type": load_type,
    "_import_module": import_module,
    "_eval_repr": evaluate,
    "_get_attr": lambda owner, name: getattr(owner, name, None) or getattr(builtins, name),
    "_getattr": lambda owner, name, _repr: vars(owner)[name],
    "_setattr": setattr,
    "_delattr": delattr,
    "_CELL_EMPTY": EMPTY,
}


class Reviver(pickle.Unpickler):
    def __init__(self, encoded: str, sources: Sources) -> None:
        super().__init__(io.BytesIO(base64.b64decode(encoded)))
        self.sources = sources
        self.functions: list[Any] = []

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in (("__builtin__", "__main__"), ("__main__", "__dict__")):
            return vars(script)
        if (module, name) == ("dill", "_dill"):
            return types.SimpleNamespace(**DILL)
        if module in ("dill._dill", "dill.dill"):
            if name == "_create_function":
                return self.create_function
            if name not in DILL:
                raise SourceError(f"its state holds something that only dill can load ({name}); port it as a binding")
            return DILL[name]
        if module == "__builtin__":
            return load_type(name)
        if module == "dataclasses" and not hasattr(importlib.import_module(module), name):
            # Only the methods that are written again refer to another version's private names.
            return lacking(SourceError(f"this Python has no dataclasses.{name}"))
        return super().find_class(module, name)

    def create_function(
        self, pickled: Pickled, scope: Any, name: Any = None, defaults: Any = None, closure: Any = None, attributes: Any = None, keywords: Any = None
    ) -> Any:
        if scope is not vars(script) and scope.get("__name__") == "__main__":
            vars(script).update({key: each for key, each in scope.items() if not key.startswith("__")})
            scope = vars(script)
        try:
            code = self.sources.code(pickled)
        except SourceError as error:
            # Libraries write functions too, which may never be called.
            if pickled.co_filename in self.sources.files or (scope is vars(script) and not is_generated(pickled.co_filename)):
                raise
            return lacking(error)
        scope.setdefault("__builtins__", builtins)
        cells = dict(zip(pickled.co_freevars, closure or ()))
        function = types.FunctionType(code, scope, name, defaults, tuple(cells[variable] for variable in code.co_freevars))
        vars(function).update(attributes or {})
        function.__kwdefaults__ = keywords
        self.functions.append(function)
        return function


def is_generated(file: str) -> bool:
    return file == "<string>" or file.endswith(("/dataclasses.py", "/reprlib.py", "/collections/__init__.py"))


def lacking(error: SourceError) -> Any:
    def fail(*_args: Any, **_keywords: Any) -> None:
        raise error

    vars(fail)["lacks_source"] = True
    return fail


def install() -> None:
    sys.modules["__main__"] = script
