"""What callables need of the streamsx package, which is not installed.

Its other names exist only so that a module that also builds a topology can be imported. They refuse to be used.
"""

from __future__ import annotations

import collections
import datetime
import enum
import importlib
import importlib.abc
import importlib.machinery
import sys
import threading
import types
from typing import Any

application: dict[str, str] = {}
parameters: dict[str, str] = {}
# The channel of each callable instance, by its id.
channels: dict[int, dict[str, Any]] = {}
metrics: dict[tuple[int, str], list[int]] = {}
importing = threading.Event()
ending = threading.Event()


class Timestamp(collections.namedtuple("Timestamp", "seconds nanoseconds machine_id")):
    def __new__(cls, seconds: int, nanoseconds: int, machine_id: int = 0) -> Any:
        if not 0 <= nanoseconds < 10**9:
            raise ValueError("nanoseconds must be from 0 to 999999999")
        return super().__new__(cls, int(seconds), int(nanoseconds), int(machine_id))

    @staticmethod
    def from_datetime(moment: datetime.datetime, machine_id: int = 0) -> Timestamp:
        since = moment - datetime.datetime(1970, 1, 1)
        return Timestamp(since.days * 86400 + since.seconds, since.microseconds * 1000, machine_id)

    @staticmethod
    def from_time(seconds: float, machine_id: int = 0) -> Timestamp:
        return Timestamp(int(seconds), int(seconds % 1 * 1e9), machine_id)

    @staticmethod
    def now(machine_id: int = 0) -> Timestamp:
        return Timestamp.from_time(datetime.datetime.now().timestamp(), machine_id)

    def time(self) -> float:
        return float(self.seconds + self.nanoseconds / 1e9)

    def datetime(self) -> Any:
        return datetime.datetime.fromtimestamp(self.time(), datetime.timezone.utc).replace(tzinfo=None)

    def tuple(self) -> Timestamp:
        return self

    def __getattr__(self, name: str) -> Any:
        """It can stand for a datetime, with `year`, `strftime` and so on."""
        if name.startswith("_") or not hasattr(datetime.datetime, name):
            raise AttributeError(name)
        return getattr(self.datetime(), name)


class Wrapper:
    """Carries a callable of the main script, and the globals that it needs."""

    _callable: Any

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        needed = {**(state.get("_constants") or {}), **(state.get("_inlines") or {})}
        for name, source in (state.get("_modules") or {}).items():
            needed[name] = getattr(importlib.import_module(source[1]), source[0]) if isinstance(source, tuple) else importlib.import_module(source)
        for owner in (self._callable, *(getattr(self._callable, method, None) for method in ("__call__", "__iter__"))):
            if hasattr(owner, "__globals__"):
                for name, value in needed.items():
                    owner.__globals__.setdefault(name, value)


class IterableInstance(Wrapper):
    """Carries the data of a source."""


class SubmissionParam:
    _name: str
    _type: Any

    def __call__(self) -> Any:
        return submission_value(self._name, self._type) if self._name in parameters else None


def submission_value(name: str, type_: Any = None) -> Any:
    if name not in parameters:
        raise ValueError(f"there is no submission parameter {name}")
    return parameters[name] != "false" if type_ is bool else (type_ or str)(parameters[name])


class MetricKind(enum.Enum):
    Gauge = 0
    Counter = 1
    Time = 2


class CustomMetric:
    """Those of one callable and one name share a value."""

    def __init__(self, obj: Any, name: str, description: str | None = None, kind: Any = None, initialValue: int = 0) -> None:
        self.name, self.kind = str(name), MetricKind[kind] if isinstance(kind, str) else MetricKind(kind or MetricKind.Counter)
        self.description = f"{name}:{self.kind.name}" if description is None else description
        self._cell = metrics.setdefault((id(obj), self.name), [int(initialValue)])

    @property
    def value(self) -> int:
        return self._cell[0]

    @value.setter
    def value(self, value: int) -> None:
        self._cell[0] = int(value)

    def __iadd__(self, more: int) -> CustomMetric:
        self.value += int(more)
        return self

    def __isub__(self, less: int) -> CustomMetric:
        return self.__iadd__(-int(less))

    def __int__(self) -> int:
        return self.value

    def __str__(self) -> str:
        return f"{self.name}({self.kind.name}):{self.value}"


class Absent(type):
    """A name of streamsx that has no stand-in. It is a class, so that an import can derive others from it."""

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_") or "absent" not in vars(cls):
            raise AttributeError(name)
        return absent(f"{cls.__name__}.{name}")

    def __call__(cls, *args: Any, **keywords: Any) -> Any:
        if "absent" not in vars(cls):
            return super().__call__(*args, **keywords)
        return absent(cls.__name__)

    def __bool__(cls) -> bool:
        return "absent" not in vars(cls) or bool(refuse(cls.__name__))

    def __repr__(cls) -> str:
        """One that a pickle put in place of a value must not reach the output."""
        return super().__repr__() if "absent" not in vars(cls) or importing.is_set() else str(refuse(cls.__name__))


def refuse(name: str) -> Any:
    raise NotImplementedError(f"{name} is not available outside IBM Streams; port this callable")


def absent(name: str) -> Any:
    return Absent(name, (), {"absent": True}) if importing.is_set() else refuse(name)


def print_flush(value: Any) -> None:
    print(value)


def identity(value: Any) -> Any:
    return value


def json_object(value: Any) -> Any:
    return value if isinstance(value, dict) else {"payload": value}


MODULES: dict[str, dict[str, Any]] = {
    "streamsx.topology.functions": {"print_flush": print_flush, "identity": identity},
    "streamsx.topology.runtime": {
        "_Callable0": Wrapper,
        "_Callable1": Wrapper,
        "_IterableInstance": IterableInstance,
        "_SubmissionParam": SubmissionParam,
        "_identity": identity,
        "_json_force_object": json_object,
    },
    # A module may take these names with `import *`, and use them at its top.
    "streamsx.topology.composite": {"__all__": ["Composite", "Source", "Map", "ForEach"]},
    "streamsx.topology.schema": {"__all__": ["StreamSchema", "CommonSchema"]},
    "streamsx.topology.topology": {"__all__": ["Topology", "Stream", "Window", "Sink", "Routing", "PendingStream"]},
    "streamsx.spl.types": {"Timestamp": Timestamp},
    "streamsx.spl.runtime": {"_stored_ts": Timestamp},
    "streamsx.ec": {
        "is_active": lambda: True,
        "is_standalone": lambda: True,
        "shutdown": lambda: ending,
        "get_submission_time_value": submission_value,
        "get_application_directory": lambda: application["directory"],
        "get_application_configuration": lambda _name: {},
        "channel": lambda obj: channels[id(obj)]["index"],
        "local_channel": lambda obj: channels[id(obj)]["localIndex"],
        "max_channels": lambda obj: channels[id(obj)]["count"],
        "local_max_channels": lambda obj: channels[id(obj)]["localCount"],
        "CustomMetric": CustomMetric,
        "MetricKind": MetricKind,
    },
}


class Module(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        qualified = f"{self.__name__}.{name}"
        if any(f"{known}.".startswith(f"{qualified}.") for known in MODULES):
            return importlib.import_module(qualified)
        return absent(qualified)


class Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if name.split(".")[0] == "streamsx" else None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> Module:
        return Module(spec.name)

    def exec_module(self, module: types.ModuleType) -> None:
        vars(module).update(MODULES.get(module.__name__, {}))


def install() -> None:
    sys.meta_path.insert(0, Finder())
