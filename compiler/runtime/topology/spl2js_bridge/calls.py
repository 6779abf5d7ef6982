"""Calls the callables, and records for Node what each gave, printed and raised."""

from __future__ import annotations

import importlib
import io
import itertools
import json
import operator
import os
import pickle
import sys
import threading
import traceback
import types
from typing import Any, Callable, Iterator

from . import standins, states
from .revival import Reviver
from .sources import SourceError, Sources
from .values import from_tree, kept, named_tuple, preserve, restore, to_tree

HERE = os.path.dirname(__file__)
NOTHING: Any = object()
FIXED_DATA = (list, tuple, range, str, bytes, dict, set, frozenset)
TEXTS: dict[str, Callable[[Any], str]] = {"string": str, "json": json.JSONEncoder(ensure_ascii=False).encode}


class Halt(Exception):
    """The application will fail at this point of the tape, so nothing more is called."""


class NotATuple(SourceError):
    """The toolkit raises this itself, and does not ask __exit__."""


class Sealed(bytes):
    """The pickle of an object of which each callable gets its own copy."""


def seal(value: Any) -> Any:
    try:
        return Sealed(pickle.dumps(value))
    except Exception:
        return value


def unseal(raw: Any) -> Any:
    return pickle.loads(raw) if type(raw) is Sealed else raw


class Tape:
    """Pairs of a callable's number and its result, in the order of the calls."""

    def __init__(self) -> None:
        self.entries: list[Any] = []
        self.printed: list[bytes] = []
        Capture.local.printed = self.printed

    def record(self, index: int, value: Any = NOTHING, **envelope: Any) -> None:
        if self.printed:
            envelope["printed"] = b"".join(self.printed).decode("latin-1")
            self.printed.clear()
        if value is not NOTHING:
            envelope["value"] = value
        self.entries += index, envelope


class Capture(io.RawIOBase):
    """The standard output. A thread of the user's own has no tape, and prints at once."""

    local = threading.local()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        printed = getattr(self.local, "printed", None)
        if printed is None:
            return os.write(1, data)
        printed.append(bytes(data))
        return len(data)


def describe(error: BaseException) -> str:
    if isinstance(error, SourceError):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if os.path.dirname(frame.filename) != HERE and "importlib._" not in frame.filename]
    return "".join(report.format())


def unchanged(value: Any) -> Any:
    return value


class Call:
    """One instance of a callable.

    Between callables a value is raw: an object or its pickle, the text of a string or JSON stream, or the trees of a tuple's attributes.
    """

    def __init__(self, index: int, spec: dict[str, Any], trees: bool) -> None:
        self.index, self.spec, self.trees = index, spec, trees
        self.role: str = spec["role"]
        self.followers: list[list[Call]] = [[] for _ in spec.get("consumers", ())]
        self.wanted = True
        self.entered = False
        self.keys: dict[Any, str] = {}
        self.store: Callable[[Any], Any] = TEXTS.get(spec.get("gives", ""), seal if spec.get("copies") else unchanged)
        self.function: Any = None
        self.target: Any = None
        # What a checkpoint only refers to, and how many items a source has given.
        self.constants: list[Any] = []
        self.given = 0
        takes = spec.get("takes") or {"style": "string", "many": False}
        arrive, load = (arrive_object if takes["style"] == "object" else unchanged), loader(takes)
        self.arrive: Callable[[Any], Any] = unchanged if takes["many"] else arrive
        self.load: Callable[[Any], Any] = window_loader(lambda sent: load(arrive(sent)), bool(spec.get("slides"))) if takes["many"] else load
        self.apply: Callable[[Any, Tape], None] = getattr(
            self, {"flatMap": "flat_map", "forEach": "for_each", "source": "map"}.get(self.role, self.role)
        )

    def open(self, sources: Sources) -> None:
        spec = self.spec
        if "tag" in spec:
            self.function = lambda value: print(spec["tag"] + str(value))
            return
        reviver = Reviver(spec.get("pickle", ""), sources)
        found = reviver.load() if "pickle" in spec else getattr(importlib.import_module(spec["module"]), spec["name"])
        self.target = found._callable if isinstance(found, standins.Wrapper) else found
        self.constants = [sys.stdout, sys.stderr, *reviver.functions, *([self.target] if type(self.target) in FIXED_DATA else [])]
        if "state" in spec:
            self.target, self.keys, self.given = states.load(spec["state"], self.constants)
        if self.role == "source" and spec.get("saved") and isinstance(self.target, types.FunctionType):
            print(f"warning: the source {self.target.__name__} has no state to save, so after a crash it starts again", file=sys.stderr)
        self.function = (lambda: self.target) if isinstance(found, standins.IterableInstance) else self.target
        standins.channels[id(self.target)] = spec["channel"]

    def save(self) -> str:
        return states.dump((self.target, self.keys, self.given), self.constants)

    def iterate(self) -> Iterator[Any]:
        """Fixed data goes on from its place at the checkpoint. Any other source knows its own."""
        return itertools.islice(self.target, self.given, None) if type(self.target) in FIXED_DATA else iter(self.function())

    def enter(self) -> None:
        kind = type(self.target)
        if self.role != "key" and hasattr(kind, "__enter__") and hasattr(kind, "__exit__"):
            self.target.__enter__()
            self.entered = True

    def leave(self) -> None:
        if self.entered:
            self.entered = False
            self.target.__exit__(None, None, None)

    def is_wanted(self) -> bool:
        """Whether anything in Node looks at the values that leave this operator."""
        return any(
            count > sum(each.role != "key" for each in followers)
            or any(each.role == "hash" or (each.forwards() and each.is_wanted()) for each in followers)
            for count, followers in zip(self.spec.get("consumers", ()), self.followers)
        )

    def forwards(self) -> bool:
        return self.role in ("filter", "split", "punctuate")

    def send(self, raw: Any) -> Any:
        gives = self.spec["gives"]
        if gives in TEXTS:
            return raw if self.wanted else ""
        if gives != "object":
            if isinstance(raw, (tuple, dict)):
                return to_tree(raw, False)
            if self.role != "flatMap":
                raise NotATuple(f"the result must be a tuple or a dict, but it is {raw!r:.80}")
            # Any other item of a FlatMap is the first attribute.
            return to_tree((raw,), False)
        if not self.wanted:
            return ""
        origin = raw.decode("latin-1") if type(raw) is Sealed else preserve(raw)
        return [origin, to_tree(unseal(raw), True)] if self.trees else origin if isinstance(origin, str) else [origin]

    def fail(self, error: BaseException, tape: Tape) -> None:
        """A true answer from __exit__ skips the tuple."""
        if self.entered and not isinstance(error, NotATuple):
            self.entered = False
            try:
                self.entered = bool(self.target.__exit__(type(error), error, error.__traceback__))
            except BaseException as another:
                error = another
            if self.entered:
                tape.record(self.index)
                return
        tape.record(self.index, error=describe(error), fatal=not self.spec.get("catches"))
        if not self.spec.get("catches"):
            raise Halt

    def step(self, raw: Any, tape: Tape) -> None:
        try:
            self.apply(raw, tape)
        except Halt:
            raise
        except BaseException as error:
            self.fail(error, tape)

    def give(self, result: Any, tape: Tape) -> None:
        if tape.printed:
            tape.record(self.index, result)
        else:
            tape.entries += self.index, result

    def pass_on(self, raw: Any, port: int, tape: Tape) -> None:
        if port < len(self.followers):
            for follower in self.followers[port]:
                follower.step(raw, tape)

    def emit(self, result: Any, tape: Tape) -> None:
        raw = self.store(result)
        self.give(self.send(raw), tape)
        self.pass_on(raw, 0, tape)

    def map(self, raw: Any, tape: Tape) -> None:
        result = self.function(self.load(raw))
        if result is None:
            self.give(None, tape)
        else:
            self.emit(result, tape)

    def flat_map(self, raw: Any, tape: Tape) -> None:
        result = self.function(self.load(raw))
        items = [] if result is None else [self.store(item) for item in result if item is not None]
        self.give([self.send(item) for item in items], tape)
        for item in items:
            self.pass_on(item, 0, tape)

    def filter(self, raw: Any, tape: Tape) -> None:
        passes = bool(self.function(self.load(raw)))
        self.give(passes, tape)
        self.pass_on(raw, 0 if passes else 1, tape)

    def punctuate(self, raw: Any, tape: Tape) -> None:
        marks = bool(self.function(self.load(raw)))
        self.give(marks, tape)
        if not (marks and self.spec.get("replace")):
            self.pass_on(raw, 0, tape)

    def split(self, raw: Any, tape: Tape) -> None:
        number = operator.index(self.function(self.load(raw)))
        port = number % len(self.followers) if number >= 0 else -1
        self.give(port, tape)
        if port >= 0:
            self.pass_on(raw, port, tape)

    def hash(self, raw: Any, tape: Tape) -> None:
        self.give((operator.index(self.function(self.load(raw))) + 2**31) % 2**32 - 2**31, tape)

    def key(self, raw: Any, tape: Tape) -> None:
        key = self.function(self.load(raw))
        self.give(repr(key) if isinstance(key, str) else self.keys.setdefault(key, str(len(self.keys))), tape)

    def for_each(self, raw: Any, tape: Tape) -> None:
        self.function(self.load(raw))
        self.give(None, tape)


def arrive_object(sent: list[Any]) -> Any:
    if isinstance(sent[0], str):
        return Sealed(sent[0], "latin-1")
    return from_tree(sent[1]) if sent[0] is None else restore(sent[0])


def window_loader(load: Callable[[Any], Any], slides: bool) -> Callable[[list[Any]], list[Any]]:
    """An entry of a sliding window is sent once, after its handle. So a call sees what the last one changed in it."""

    def recall(entry: list[Any]) -> Any:
        if len(entry) > 1:
            kept[entry[0]] = load(entry[1])
        return kept[entry[0]]

    return lambda window: list(map(recall if slides else load, window))


def loader(takes: dict[str, Any]) -> Callable[[Any], Any]:
    style, names = takes["style"], takes.get("names", ())
    if style == "object":
        return unseal
    if style == "string":
        return unchanged
    if style == "json":
        return json.loads
    if style == "dict":
        return lambda trees: dict(zip(names, map(from_tree, trees)))
    make = tuple if style == "tuple" else named_tuple(style.partition(":")[2], tuple(names))._make
    return lambda trees: make(map(from_tree, trees))
