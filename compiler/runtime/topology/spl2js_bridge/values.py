"""Python values as they cross to Node and back. pyValues.mjs describes the trees."""

from __future__ import annotations

import collections
import copy
import datetime
import decimal
import functools
import itertools
import math
import pickle
from typing import Any

from .standins import Timestamp

SAFE = 2**53
EPOCH = datetime.datetime(1970, 1, 1)
MILLISECOND = datetime.timedelta(milliseconds=1)

# Objects that cannot be pickled stay here, and cross as their numbers. So do the entries of sliding windows, below zero.
kept: dict[int, Any] = {}
numbers = itertools.count(1)


def preserve(value: Any) -> str | int:
    """What `restore` makes the value from again, as it is now."""
    try:
        return pickle.dumps(value).decode("latin-1")
    except Exception:
        number = next(numbers)
        try:
            kept[number] = copy.deepcopy(value)
        except Exception:
            kept[number] = value
        return number


def restore(origin: str | int) -> Any:
    return kept[origin] if isinstance(origin, int) else pickle.loads(origin.encode("latin-1"))


def to_tree(value: Any, origins: bool, within: tuple[int, ...] = ()) -> Any:
    """Without `origins` the tree is only for reading, and nothing is kept for its sake."""
    kind = type(value)
    if value is None or kind is str or kind is bool:
        return value
    if kind is int:
        return value if -SAFE < value < SAFE else ["int", str(value)]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) and not value.is_integer() else ["float", float.__repr__(value)]
    if id(value) in within:
        return ["object", preserve(value) if origins else None, "...", "...", ["dict"]]
    within = (*within, id(value))
    if isinstance(value, dict):
        return ["dict", *[to_tree(part, origins, within) for pair in value.items() for part in pair]]
    if isinstance(value, Timestamp):
        return ["timestamp", *value]
    if isinstance(value, (list, tuple, set, frozenset)):
        items = [to_tree(item, origins, within) for item in value]
        if hasattr(value, "_fields"):
            return ["named", kind.__name__, value._fields, preserve(value) if origins else None, *items]
        return ["list" if isinstance(value, list) else "tuple" if isinstance(value, tuple) else "set", *items]
    if isinstance(value, (bytes, bytearray, memoryview)):
        return ["bytes", bytes(value).decode("latin-1")]
    if isinstance(value, decimal.Decimal):
        return ["decimal", str(value)]
    if isinstance(value, complex):
        return ["complex", to_tree(value.real, origins), to_tree(value.imag, origins)]
    if kind.__module__ == "numpy" and hasattr(value, "tolist"):
        return to_tree(value.tolist(), origins, within)
    origin = preserve(value) if origins else None
    if isinstance(value, datetime.datetime):
        utc = value.replace(tzinfo=None) - (value.utcoffset() or datetime.timedelta())
        return ["datetime", (utc - EPOCH) // MILLISECOND, origin, str(value)]
    return ["object", origin, str(value), repr(value), to_tree(attributes(value), origins, within)]


def attributes(value: Any) -> dict[str, Any]:
    if callable(value):
        return {}
    slots = {name: getattr(value, name) for name in getattr(value, "__slots__", ()) if hasattr(value, name)}
    return {name: each for name, each in {**slots, **getattr(value, "__dict__", {})}.items() if not name.startswith("__")}


def from_tree(tree: Any) -> Any:
    if type(tree) is not list:
        return tree
    tag = tree[0]
    if tag == "dict":
        parts = [from_tree(part) for part in tree[1:]]
        return dict(zip(parts[::2], parts[1::2]))
    if tag in CONTAINERS:
        return CONTAINERS[tag](from_tree(item) for item in tree[1:])
    return MAKERS[tag](*tree[1:])


def changed_object(origin: str | int, _str: str, _repr: str, tree: Any) -> Any:
    value = restore(origin)
    before = attributes(value)
    for name, each in zip(tree[1::2], tree[2::2]):
        if name not in before or to_tree(before[name], False) != each:
            object.__setattr__(value, name, from_tree(each))
    return value


@functools.lru_cache(maxsize=None)
def named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    """The class that the toolkit rebuilds from a schema."""
    create: Any = collections.namedtuple
    made = create(name, fields, rename=True)
    made.__reduce__ = lambda self: (make_named, (name, fields, tuple(self)))
    return made


def make_named(name: str, fields: tuple[str, ...], items: tuple[Any, ...]) -> Any:
    return named_tuple(name, fields)(*items)


CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set}
MAKERS: dict[str, Any] = {
    "float": float,
    "int": int,
    "decimal": decimal.Decimal,
    "complex": lambda real, imaginary: complex(from_tree(real), from_tree(imaginary)),
    "bytes": lambda text: text.encode("latin-1"),
    "memoryview": lambda text: memoryview(text.encode("latin-1")),
    "named": lambda name, fields, origin, *items: restore(origin) if origin else named_tuple(name, tuple(fields))(*map(from_tree, items)),
    "timestamp": lambda seconds, *rest: Timestamp(from_tree(seconds), *rest),
    "datetime": lambda milliseconds, origin, _str: restore(origin) if origin else EPOCH + milliseconds * MILLISECOND,
    "object": changed_object,
}
