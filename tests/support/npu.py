"""Writes a made-up inference on an Intel NPU: as a JSON or text report, or as raw counters with their blob.

Times are ticks of the profiling timer, so that every form of one inference decodes to the same nanoseconds.
"""

import json
import struct
from dataclasses import dataclass, field
from pathlib import Path

DEVICES = {"37xx": 2, "40xx": 4, "50xx": 5}
TIMER_MHZ = {"37xx": 38.4, "40xx": 19.2, "50xx": 19.2}
MULTIPLIERS = {"37xx": 39, "40xx": 74, "50xx": 74}
ENGINES = ("DMA", "DPU", "Shave", "M2I")

# The timers have been running since long before the inference.
TIMER_ORIGIN = 48_000
DPU_TIMER_ORIGIN = 1_000_000


@dataclass
class Task:
    name: str
    engine: str
    start: int
    end: int
    cluster: int | None = None
    waits: list[int] = field(default_factory=list)
    updates: list[int] = field(default_factory=list)
    variants: int = 1


def make_model(blocks=3, clusters=2):
    """Blocks of a convolution, a normalisation on Shave and an addition, each with its weights prefetched."""
    tasks = [Task("image?t_Parameter/input", "DMA", 0, 60, updates=[0])]
    now, barrier, copied, prefetch = 62, 0, 60, 0
    for block in range(blocks):
        for layer, kind, engine, ticks, weights in (
            ("conv", "Convolution", "DPU", 120 + 40 * (block % 3), 70 + 60 * (block % 4)),
            ("norm", "MVN", "Shave", 90 + 30 * (block % 2), 0),
            ("add", "Add", "DPU", 24, 0),
        ):
            name = f"block{block}/{layer}?t_{kind}"
            if weights:
                start = max(copied, prefetch) + 1
                copied = start + weights
                tasks.append(Task(f"{name}/weights", "DMA", start, copied, None,
                                  [barrier - 1] if block else [], [barrier]))
                now = max(now, copied)
            ends = [now + ticks - 4 * cluster for cluster in range(clusters)]
            tasks += [Task(f"{name}/cluster_{cluster}", engine, now, end, cluster, [barrier], [barrier + 1],
                           2 if kind == "Convolution" else 1) for cluster, end in enumerate(ends)]
            prefetch, now, barrier = now, ends[0] + 6, barrier + 1
    return tasks + [Task("output?t_Result", "DMA", now, now + 20, waits=[barrier])]


def to_ns(ticks, device="40xx"):
    return int(ticks * 1000 / TIMER_MHZ[device])


def write_report(path, tasks, device="40xx"):
    def place(task):
        return (ENGINES.index(task.engine), task.engine) if task.cluster is None else \
            (len(ENGINES) + task.cluster, f"Cluster ({task.cluster})")

    events = []
    for (pid, process), engine in sorted({(place(task), task.engine) for task in tasks}):
        events += [{"name": "process_name", "ph": "M", "pid": pid, "args": {"name": process}},
                   {"name": "thread_name", "ph": "M", "pid": pid, "tid": ENGINES.index(engine),
                    "args": {"name": engine}}]
    events += [{"name": task.name, "cat": task.engine, "ph": "X", "ts": to_ns(task.start, device) / 1000,
                "dur": to_ns(task.end - task.start, device) / 1000, "pid": place(task)[0],
                "tid": ENGINES.index(task.engine)} for task in tasks]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"traceEvents": events, "workpoint": {"freq": 1850.0, "status": "OK"}}, indent=0))
    return path


def write_text(path, tasks, device="40xx"):
    path.write_text("".join(
        f"Task({task.engine.replace('Shave', 'SW')}): {task.name:60}\t"
        f"Time(us): {to_ns(task.end - task.start, device) / 1000:<8.2f}\t"
        + ("Cycles:700(300)\t" if task.engine == "Shave" else "")
        + f"Start(us): {to_ns(task.start, device) / 1000:<8.2f}\n" for task in tasks))
    return path


def pack_flat_buffer(root):
    """A table is a dict by field number, and a scalar a pair of struct code and value."""
    out = bytearray(4)

    def refer(at, value):
        struct.pack_into("<I", out, at, put(value) - at)

    def put(value):
        out.extend(bytes(-len(out) % 4))
        start = len(out)
        if isinstance(value, str):
            out.extend(struct.pack("<I", len(value.encode())) + value.encode() + b"\0")
            return start
        if isinstance(value, list):
            out.extend(struct.pack("<I", len(value)))
            members = value
        else:
            slots = [4 + 4 * list(value).index(number) if number in value else 0
                     for number in range((max(value, default=0) + 2) // 2 * 2)]
            out.extend(struct.pack(f"<HH{len(slots)}H", 4 + 2 * len(slots), 4 + 4 * len(value), *slots))
            vtable, start = start, len(out)
            out.extend(struct.pack("<i", start - vtable))
            members = list(value.values())
        out.extend(bytes(4 * len(members)))
        for index, member in enumerate(members):
            code, number = member if isinstance(member, tuple) else ("I", member)
            if isinstance(number, int):
                struct.pack_into("<" + code, out, start + 4 + 4 * index, number)
            else:
                refer(start + 4 + 4 * index, member)
        return start

    refer(0, root)
    return bytes(out)


def pack_elf(content, name=".profiling"):
    names = b"\0.shstrtab\0" + name.encode() + b"\0"
    body = content + names + bytes(-len(content + names) % 8)
    header = struct.pack("<4s5B7xHHIQQQI6H", b"\x7fELF", 2, 1, 1, 0, 0, 1, 0, 1, 0, 0, 64 + len(body), 0,
                         64, 0, 0, 64, 3, 1)
    sections = [(0, 0, 0, 0), (1, 3, 64 + len(content), len(names)), (11, 1, 64, len(content))]
    return header + body + b"".join(struct.pack("<IIQQQQIIQQ", at, kind, 0, 0, offset, size, 0, 0, 1, 0)
                                    for at, kind, offset, size in sections)


class RawProfile:
    """`sections` holds the counters by type, and `root` the metadata. Either may be changed before writing."""

    def __init__(self, tasks, device="40xx"):
        self.device = device
        self.sections = {5: bytearray(struct.pack("<4H56x", MULTIPLIERS[device], 1, MULTIPLIERS[device], 1))}
        self.root = {0: 2, 1: 3, 2: {0: ("b", DEVICES[device])}, 4: [], 5: [], 6: [], 7: []}
        adders = dict(zip(ENGINES, (self.add_dma, self.add_dpu, self.add_shave, self.add_m2i)))
        for task in sorted(tasks, key=lambda task: task.cluster or 0):
            adders[task.engine](task, TIMER_ORIGIN + task.start, TIMER_ORIGIN + task.end)

    def add_record(self, section, layout, *values):
        """Returns its index."""
        self.sections.setdefault(section, bytearray()).extend(struct.pack(layout, *values))
        return len(self.sections[section]) // struct.calcsize(layout) - 1

    def add_transfer(self, section, start, written, finish):
        return self.add_record(section, "<6QBBHHHII", 0x8000_0000 + start, start - 2, start - 1, start, written,
                               finish, 2, 2, 0, 1, 1, 1024 * (written - start), 9)

    def add_dma(self, task, start, end):
        entry = {0: task.name, 1: task.waits, 2: task.updates}
        if self.device == "37xx":
            self.root[4].append({0: task.name, 1: task.waits, 5: ("B", 1)})
            entry |= {1: [], 4: self.add_record(4, "<QQ", start, end)}
        else:
            entry |= {4: self.add_transfer(6, start, end, end + 1), 8: ("b", 0), 9: ("b", 1)}
        self.root[4].append(entry)

    def add_variant(self, start, end, workload):
        if self.device == "37xx":
            # The DPU's timer counts at half the PLL's rate, and its durations at two thirds.
            rate = 25 * MULTIPLIERS["37xx"] / TIMER_MHZ["37xx"]
            first, last = (DPU_TIMER_ORIGIN + round((tick - TIMER_ORIGIN) * rate) for tick in (start, end))
            self.add_record(1, "<QQ", 4 | (first + 3) << 28, 4 | last << 28)
        else:
            cycles = 1 if self.device == "50xx" else round(25 * MULTIPLIERS["40xx"] / TIMER_MHZ["40xx"])
            self.add_record(1, "<IHHQIHHQ", cycles, workload, 0, start + 1, cycles, workload, 0, end)

    def add_dpu(self, task, start, end):
        number = len(self.root[5])
        cuts = [start + (end - start) * index // task.variants for index in range(task.variants + 1)]
        for index in range(task.variants):
            self.add_variant(cuts[index], cuts[index + 1], 8 * number + index)
        self.sections[1].extend(bytes(16 if self.device == "37xx" else 32))
        shape = {0: [1, 16, 8, 8], 1: "f16"}
        self.root[5].append({
            0: task.name, 2: ("H", task.cluster), 3: ("H", number), 4: ("H", task.variants),
            5: ("H", task.variants + 1), 6: task.waits, 7: task.updates,
            8: [8 * number + index for index in range(task.variants)], 9: {0: [shape, shape], 1: [shape]},
            10: [{0: [0, 0, index], 1: [7, 7, index]} for index in range(task.variants)]})

    def add_shave(self, task, start, end):
        counts = (5, 700, 1000, 9, 0) if self.device == "37xx" else (700, 1000, 40, 50, 60)
        self.root[6].append({0: task.name, 1: task.waits, 2: task.updates, 3: "kernel",
                             7: self.add_record(3, "<Q6I", start, end - start, *counts), 9: task.cluster})

    def add_m2i(self, task, start, end):
        self.add_transfer(7, start, end - 1, end)
        self.root[7].append({0: task.name, 1: task.waits, 2: task.updates})

    def pack_metadata(self):
        size, sections = 0, []
        for kind, content in self.sections.items():
            sections.append({0: kind, 1: size, 2: len(content)})
            size += len(content)
        flat = pack_flat_buffer({3: {0: sections, 1: size}} | self.root)
        return struct.pack("<II", 1, len(flat)) + flat

    def write(self, directory: Path):
        """Returns the path of the counters."""
        directory.mkdir(parents=True, exist_ok=True)
        (directory / "model.blob").write_bytes(pack_elf(self.pack_metadata()))
        (directory / "profiling.out").write_bytes(b"".join(self.sections.values()))
        return directory / "profiling.out"


def write_sample(directory, device="40xx"):
    return RawProfile(make_model(), device).write(directory)
