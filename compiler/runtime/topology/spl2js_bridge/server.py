"""Answers the requests of bridge.mjs: a line of JSON each, on descriptor 3."""

from __future__ import annotations

import contextlib
import fcntl
import gc
import io
import json
import os
import queue
import signal
import sys
import threading
from typing import Any, Callable, Iterator

from . import revival, standins, values
from .calls import Call, Capture, Halt, Tape, describe
from .sources import Sources

CHANNEL, LIFELINE = 3, 4
BATCH_SIZE = 512
# How long, in seconds, the tuples of a slow source wait for others.
PATIENCE = 0.005

Reply = Callable[[int, "list[Any]"], None]


class Source:
    """Iterates in a thread of its own, since it may block, and only while Node is waiting for tuples."""

    def __init__(self, call: Call, reply: Reply) -> None:
        self.call, self.reply = call, reply
        self.requests: queue.Queue[int] = queue.Queue()
        self.ready: queue.SimpleQueue[list[Any]] = queue.SimpleQueue()
        self.asked, self.full = threading.Event(), threading.Event()
        self.answered = True
        for work in (self.keep_pace,) if call.spec.get("saved") else (self.produce, self.answer):
            threading.Thread(target=work, daemon=True).start()

    def items(self, tape: Tape) -> Iterator[None]:
        """Yields after each item, once its followers have had it."""
        call = self.call
        try:
            iterator = call.iterate()
        except BaseException as error:
            call.fail(error, tape)
            return
        while not standins.ending.is_set():
            try:
                try:
                    item = next(iterator)
                except StopIteration:
                    return
                call.given += 1
                if item is not None:
                    call.emit(item, tape)
                elif tape.printed:
                    tape.record(call.index)
            except Halt:
                raise
            except BaseException as error:
                call.fail(error, tape)
            yield

    def keep_pace(self) -> None:
        """Gives one item for each request, so that its state is never ahead of a checkpoint."""
        tape = Tape()
        items = self.items(tape)
        while True:
            request = self.requests.get()
            with contextlib.suppress(Halt):
                if next(items, "ended") == "ended":
                    tape.record(self.call.index, None)
            self.reply(request, tape.entries)
            tape.entries = []

    def produce(self) -> None:
        tape = Tape()
        self.asked.wait()
        with contextlib.suppress(Halt):
            for _ in self.items(tape):
                if tape.entries:
                    self.ready.put(tape.entries)
                    tape.entries = []
                while self.answered or self.ready.qsize() >= BATCH_SIZE:
                    self.full.set()
                    self.asked.wait()
                    self.asked.clear()
            tape.record(self.call.index, None)
        self.ready.put(tape.entries)
        self.full.set()

    def answer(self) -> None:
        while True:
            request = self.requests.get()
            self.full.clear()
            self.answered = False
            self.asked.set()
            entries = self.ready.get()
            self.full.wait(PATIENCE)
            self.answered = True
            for _ in range(self.ready.qsize()):
                entries += self.ready.get()
            self.reply(request, entries)


class Server:
    def __init__(self) -> None:
        self.calls: dict[int, Call] = {}
        self.sources: dict[int, Source] = {}
        self.output = open(CHANNEL, "wb", closefd=False)  # noqa: SIM115
        self.writing = threading.Lock()

    def reply(self, request: int, entries: list[Any]) -> None:
        line = json.dumps([request, entries], separators=(",", ":"), check_circular=False).encode() + b"\n"
        with self.writing, contextlib.suppress(OSError):
            self.output.write(line)
            self.output.flush()

    def serve(self) -> None:
        with open(CHANNEL, "rb", closefd=False) as requests, contextlib.suppress(ConnectionResetError):
            for line in requests:
                request, verb, *args = json.loads(line)
                if verb == "pull":
                    self.sources[args[0]].requests.put(request)
                    continue
                tape = Tape()
                with contextlib.suppress(Halt):
                    getattr(self, verb)(tape, *args)
                self.reply(request, tape.entries)

    def attempt(self, call: Call, action: Callable[[Call], None], tape: Tape) -> bool:
        try:
            action(call)
        except BaseException as error:
            tape.record(call.index, error=describe(error), fatal=True)
            return False
        tape.record(call.index)
        return True

    def open(self, tape: Tape, settings: dict[str, Any], specs: list[dict[str, Any] | None]) -> None:
        root = settings["root"]
        sys.path[:1] = [os.path.normpath(os.path.join(root, folder)) for folder in settings["folders"]]
        standins.application["directory"] = settings.get("directory", root)
        sources = Sources(root, dict(settings["files"]))
        self.calls = {index: Call(index, spec, settings["trees"]) for index, spec in enumerate(specs) if spec}
        for call in self.calls.values():
            standins.parameters.update(call.spec.get("parameters", {}))
            if "leader" in call.spec:
                leader, port = call.spec["leader"]
                self.calls[leader].followers[port].append(call)
        standins.importing.set()
        opened = all(self.attempt(call, lambda each: each.open(sources), tape) for call in self.calls.values())
        standins.importing.clear()
        if opened and all(self.attempt(call, Call.enter, tape) for call in self.calls.values()):
            for index, call in self.calls.items():
                call.wanted = call.is_wanted()
                if call.role == "source":
                    self.sources[index] = Source(call, self.reply)

    def call(self, tape: Tape, index: int, batch: list[Any]) -> None:
        call = self.calls[index]
        for sent in batch:
            try:
                raw = call.arrive(sent)
            except Exception as error:
                call.fail(error, tape)
            else:
                call.step(raw, tape)

    def refuse(self, tape: Tape, index: int, message: str) -> None:
        self.calls[index].fail(TypeError(message), tape)

    def punctuate(self, tape: Tape, index: int) -> None:
        self.attempt(self.calls[index], lambda call: call.target.on_punct(), tape)

    def save(self, tape: Tape, index: int) -> None:
        try:
            tape.record(index, self.calls[index].save())
        except Exception as error:
            tape.record(index, error=describe(error))

    def release(self, _tape: Tape, handles: list[int]) -> None:
        for handle in handles:
            values.kept.pop(handle, None)

    def close(self, tape: Tape) -> None:
        standins.ending.set()
        for call in self.calls.values():
            self.attempt(call, Call.leave, tape)
        # The threads of the sources keep the callables alive, and with them any file that they left open.
        for each in gc.get_objects():
            if issubclass(type(each), io.IOBase):
                with contextlib.suppress(OSError, ValueError):
                    if each.writable():
                        each.flush()


def end_with_parent() -> None:
    def watch() -> None:
        os.read(LIFELINE, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    # On Linux this signal ends the process even inside a long computation in C, where no thread gets a turn.
    fcntl.fcntl(LIFELINE, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(LIFELINE, fcntl.F_SETFL, os.O_ASYNC)


def main() -> None:
    for descriptor in (CHANNEL, LIFELINE):
        os.set_inheritable(descriptor, False)
        os.set_blocking(descriptor, True)
    # A terminal signals both processes. The application then shuts down in order, and needs this one to.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    end_with_parent()
    sys.stdout = io.TextIOWrapper(Capture(), encoding="utf-8", write_through=True)
    standins.install()
    revival.install()
    Server().serve()
    Capture.local.printed = None
