"""Pickles a callable's state for a checkpoint. Its code is not saved: each run has revived that, in the same order."""

from __future__ import annotations

import io
import pickle
from typing import Any


def dump(state: Any, constants: list[Any]) -> str:
    places = {id(each): place for place, each in enumerate(constants)}

    class Pickler(pickle.Pickler):
        def persistent_id(self, value: Any) -> int | None:
            return places.get(id(value))

    file = io.BytesIO()
    Pickler(file, protocol=4).dump(state)
    return file.getvalue().decode("latin-1")


def load(saved: str, constants: list[Any]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: int) -> Any:
            return constants[place]

    return Unpickler(io.BytesIO(saved.encode("latin-1"))).load()
