"""Constructed traces for benchmarks. With one count and seed, both formats hold the same slices, samples and flows."""

import json
import random
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bench.stacks import NOUNS, VERBS, make_names

Args = dict[str, int | float | str]


@dataclass
class Thread:
    pid: int
    tid: int
    category: str
    writes_pairs: bool  # in JSON: B and E events, not X
    stack: list[tuple[int, int, Args]] = field(default_factory=list)  # name, start, args


class Event(NamedTuple):
    phase: str  # B, E, C, s or f
    thread: Thread
    time: int  # ns
    name: int = 0  # of a slice or counter
    value: int = 0  # a sample, a flow's id, or the start of the slice that ends
    args: Args = {}


class Workload:
    """Threads that call and return at random. `count` is the number of events in JSON, metadata aside."""

    def __init__(self, count: int, seed: int) -> None:
        self.count = count
        self.rng = rng = random.Random(seed)
        self.names = make_names(rng, rng.randint(500, 4000))
        self.pids = [rng.randint(100, 900) * 100 + index for index in range(rng.randint(2, 6))]
        self.threads = [
            Thread(self.pids[index % len(self.pids)], 100_000 + index, rng.choice(VERBS), index % 3 == 2)
            for index in range(rng.randint(24, 72))
        ]
        self.counters = rng.sample(NOUNS, 4)

    def make_args(self, serial: int) -> Args:
        size = int(65536 * self.rng.random())
        forms: list[Args] = [
            {"id": serial},
            {"id": serial, "bytes": size},
            {"id": serial, "op": self.names[size % 50]},
            {"rows": size, "columns": 128, "load": 0.75},
        ]
        return forms[size % len(forms)]

    def events(self) -> Iterator[Event]:
        """Yield them in order of time."""
        rng, budget = self.rng, self.count
        max_depth, n_callees, now = rng.randint(6, 24), rng.randint(3, 6), rng.randrange(10**9, 10**12)
        while budget > 0:
            now += 10 + int(2000 * rng.random() ** 4)
            thread, other, choice = rng.choice(self.threads), rng.choice(self.threads), rng.random()
            if choice < 0.03 or budget == 1:
                budget -= 1
                yield Event("C", thread, now, rng.randrange(len(self.counters)), rng.randrange(4096))
            elif choice < 0.05 and thread.stack and other.stack:
                budget -= 2
                yield Event("s", thread, now, value=budget + 1)
                now += 500
                yield Event("f", other, now, value=budget + 1)
            elif rng.random() * max_depth >= len(thread.stack):
                caller = thread.stack[-1][0] if thread.stack else 0
                name = (caller * 7 + 1 + int(n_callees * rng.random() ** 2)) % len(self.names)
                thread.stack.append((name, now, self.make_args(budget)))
                budget -= 1 + thread.writes_pairs
                yield Event("B", thread, now, name, args=thread.stack[-1][2])
            else:
                yield end_slice(thread, now)
        for thread in self.threads:
            while thread.stack:
                now += 100
                yield end_slice(thread, now)


def end_slice(thread: Thread, now: int) -> Event:
    name, start, args = thread.stack.pop()
    return Event("E", thread, now, name, start, args)


def to_json(workload: Workload, event: Event) -> dict[str, object] | None:
    """Return None for the beginning of a slice that is written whole when it ends."""
    thread = event.thread
    common: dict[str, object] = {
        "cat": thread.category, "ph": event.phase, "pid": thread.pid, "tid": thread.tid, "ts": event.time / 1000,
    }
    if event.phase == "C":
        return {"name": workload.counters[event.name], **common, "args": {"value": event.value}}
    if event.phase in "sf":
        return {"name": "wake", **common, "cat": "flow", "id": event.value, "bp": "e"}
    fields: dict[str, object] = {"name": workload.names[event.name], **common}
    if thread.writes_pairs:
        return {**fields, "args": event.args} if event.phase == "B" else fields
    if event.phase == "B":
        return None
    duration = (event.time - event.value) / 1000
    return {**fields, "ph": "X", "ts": event.value / 1000, "dur": duration, "args": event.args}


def write_chrome(path: Path, count: int, seed: int) -> None:
    """Write Trace Event JSON. Odd seeds put spaces after separators and sort the keys."""
    workload = Workload(count, seed)
    encode = json.JSONEncoder(separators=(", ", ": ") if seed % 2 else (",", ":"), sort_keys=seed % 2 == 1).encode
    with path.open("w", encoding="utf-8", newline="") as out:
        out.write('{"traceEvents":[\n' + ",\n".join(
            encode({"name": "thread_name", "ph": "M", "pid": one.pid, "tid": one.tid, "args": {"name": one.category}})
            for one in workload.threads
        ))
        for event in workload.events():
            if (fields := to_json(workload, event)) is not None:
                out.write(",\n" + encode(fields))
        out.write("\n]}\n")


def varint(value: int) -> bytes:
    out = bytearray()
    while value >= 0x80:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def number(tag: int, value: int) -> bytes:
    return varint(tag << 3) + varint(value)


def nested(tag: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return varint(tag << 3 | 2) + varint(len(body)) + body


def annotate(name_id: int, value: int | float | str) -> bytes:
    if isinstance(value, str):
        return nested(4, number(1, name_id), nested(6, value.encode()))
    if isinstance(value, float):
        return nested(4, number(1, name_id), varint(5 << 3 | 1), struct.pack("<d", value))
    return nested(4, number(1, name_id), number(4, value))


class Packets:
    """One sequence of Perfetto packets. The field numbers are those of model/formats/perfetto/ms-perfetto.proto."""

    CATEGORIES, EVENT_NAMES, ANNOTATION_NAMES = 1, 2, 3

    def __init__(self, workload: Workload) -> None:
        self.workload = workload
        self.ids: dict[tuple[int, str], int] = {}
        self.definitions = b""

    def intern(self, table: int, text: str) -> int:
        if (table, text) not in self.ids:
            self.ids[table, text] = len(self.ids) + 1
            self.definitions += nested(table, number(1, len(self.ids)), nested(2, text.encode()))
        return self.ids[table, text]

    @staticmethod
    def counter_uuid(pid: int, counter: int) -> int:
        return pid << 8 | counter

    def describe_tracks(self) -> bytes:
        tracks = []
        for pid in self.workload.pids:
            tracks.append(number(1, pid) + nested(3, number(1, pid)))
            for index, name in enumerate(self.workload.counters):
                uuid = self.counter_uuid(pid, index)
                tracks.append(number(1, uuid) + number(5, pid) + nested(2, name.encode()) + nested(8))
        for one in self.workload.threads:
            thread = nested(4, number(1, one.pid), number(2, one.tid), nested(5, one.category.encode()))
            tracks.append(number(1, one.tid) + thread)
        return nested(1, number(10, 1), number(13, 1)) + b"".join(
            nested(1, number(10, 1), nested(60, track)) for track in tracks
        )

    def encode(self, event: Event) -> bytes:
        track = self.counter_uuid(event.thread.pid, event.name) if event.phase == "C" else event.thread.tid
        if event.phase == "B":
            fields = number(9, 1) + number(10, self.intern(self.EVENT_NAMES, self.workload.names[event.name]))
            fields += number(3, self.intern(self.CATEGORIES, event.thread.category))
            for key, value in event.args.items():
                fields += annotate(self.intern(self.ANNOTATION_NAMES, key), value)
        elif event.phase == "E":
            fields = number(9, 2)
        elif event.phase == "C":
            fields = number(9, 4) + number(30, event.value)
        else:
            # A flow needs an event to sit on, so each of its ends is an instant.
            fields = number(9, 3) + number(10, self.intern(self.EVENT_NAMES, "wake"))
            fields += varint((47 if event.phase == "s" else 48) << 3 | 1) + struct.pack("<Q", event.value)
        interned, self.definitions = nested(12, self.definitions) if self.definitions else b"", b""
        header = number(8, event.time) + number(10, 1) + number(13, 2)
        return nested(1, header, interned, nested(11, number(11, track), fields))


def write_perfetto(path: Path, count: int, seed: int) -> None:
    """Write the slices of write_chrome() as Perfetto's protobuf."""
    workload = Workload(count, seed)
    packets = Packets(workload)
    with path.open("wb") as out:
        out.write(packets.describe_tracks())
        for event in workload.events():
            out.write(packets.encode(event))
