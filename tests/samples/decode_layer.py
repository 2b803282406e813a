"""One transformer decode layer, simulated on a chip of 8 matrix and 16 vector cores.

It has a stall worth finding. The orchestrator is held up for long by one allocation, so the MLP is submitted
late and every core idles. The data is invented and says nothing about any real device.
"""

import json
import random
from dataclasses import dataclass
from pathlib import Path

TICKS_PER_US = 50
ORIGIN = 81_250_000_000
CORES = {"aic": range(8), "aiv": range(8, 24)}
THREADS = 2
SLOW_ALLOCATION_US = 215
TENSOR_ELEMENTS = 16 * 5120


@dataclass
class Task:
    id: int
    kernels: dict[str, str]  # by engine; empty for an allocation
    mean_us: float
    inputs: list["Task"]
    blocks: int
    finish: int


class Chip:
    """Runs each task as it is submitted, on the cores that come free first."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.tasks: list[Task] = []
        self.func_ids: dict[str, int] = {}
        self.clock = ORIGIN
        self.free_at = [ORIGIN] * 24
        self.sequence = [0] * 24
        self.core_rows: list[list[int]] = []
        self.scheduler_rows: list[list[int]] = []
        self.submits: list[dict[str, int]] = []
        self.events: list[tuple[int, int, str]] = []  # time, thread, kind

    def ticks(self, microseconds: float, spread: float = 0.3) -> int:
        return max(1, round(microseconds * TICKS_PER_US * self.random.uniform(1 - spread, 1 + spread)))

    def submit(self, kernels: dict[str, str], mean_us: float, inputs: list[Task], blocks: int = 1) -> Task:
        start, task_id = self.clock, 1 << 32 | len(self.tasks)
        self.clock += self.ticks(0.7) if kernels else self.ticks(mean_us, 0)
        self.submits.append({"submit_idx": len(self.tasks), "task_id": task_id, "start_cycles": start,
                             "end_cycles": self.clock, "run_epoch": 0})
        task = Task(task_id, kernels, mean_us, inputs, blocks, self.clock)
        ready = max([self.clock] + [source.finish for source in inputs])
        for _ in range(blocks):
            ready += self.ticks(0.35)
            for engine, name in kernels.items():
                self.func_ids.setdefault(name, len(self.func_ids))
                self.run_row(task, min(CORES[engine], key=lambda core: self.free_at[core]), ready)
        self.tasks.append(task)
        return task

    def run_row(self, task: Task, core: int, ready: int) -> None:
        dispatch = max(ready + self.ticks(1.2), self.free_at[core] - self.ticks(task.mean_us / 3))
        setup = self.ticks(0.25)
        start = max(dispatch, self.free_at[core]) + self.ticks(0.5) + setup
        end = start + self.ticks(task.mean_us, 0.1)
        finish = end + self.ticks(1.8, 0.6)
        self.free_at[core] = end
        self.sequence[core] += 1
        task.finish = max(task.finish, finish)
        self.core_rows.append([core, task.id, self.sequence[core], start, end, setup, 0])
        self.scheduler_rows.append([core, self.sequence[core], dispatch, finish, 0])
        self.events += [(dispatch, core % THREADS, "dispatch"), (finish, core % THREADS, "complete")]

    def stream(self, thread: int) -> dict[str, object]:
        records, busy_until = [], 0
        for loop, (time, _, kind) in enumerate(sorted(event for event in self.events if event[1] == thread)):
            start = max(time - self.ticks(0.35), busy_until)
            busy_until = max(time, start + 1)
            records.append({"kind": kind, "start_cycles": start, "end_cycles": busy_until, "loop_iter": 4 * loop,
                            "tasks_processed": 1, "task_id": None, "run_epoch": 0})
        return {"producer": "aicpu", "scheduler_id": thread, "records": records, "metrics": []}


def run_layer(chip: Chip, allocation_us: float, down_us: float) -> None:
    def matrix(name: str, mean_us: float, inputs: list[Task], blocks: int = 1) -> Task:
        return chip.submit({"aic": name}, mean_us, inputs, blocks)

    def vector(name: str, mean_us: float, inputs: list[Task], blocks: int = 1) -> Task:
        return chip.submit({"aiv": name}, mean_us, inputs, blocks)

    hidden = vector("embed", 9, [], 4)
    norm = vector("rms_norm", 7, [hidden], 8)
    queries = [matrix("q_proj", 21, [norm]) for _ in range(8)]
    keys = [matrix("k_proj", 17, [norm]) for _ in range(4)]
    values = [matrix("v_proj", 17, [norm]) for _ in range(4)]
    ropes = [vector("rope", 8, [query, keys[head // 2]], 2) for head, query in enumerate(queries)]
    fused = {"aic": "attention_aic", "aiv": "attention_aiv"}
    heads = [chip.submit(fused, 52, [rope, values[head // 2]]) for head, rope in enumerate(ropes)]
    merged = vector("softmax_merge", 11, heads, 16)
    outputs = [matrix("out_proj", 19, [merged]) for _ in range(8)]
    residual = vector("residual_add", 5, [*outputs, hidden], 8)
    scratch = chip.submit({}, allocation_us, [])
    norm = vector("rms_norm", 7, [residual], 8)
    products = []
    for _ in range(12):
        gate, up = matrix("gate_proj", 27, [norm, scratch]), matrix("up_proj", 27, [norm, scratch])
        products.append(vector("silu_mul", 9, [gate, up], 2))
    downs = [matrix("down_proj", down_us, products[tile // 4 * 3:tile // 4 * 3 + 3]) for tile in range(16)]
    vector("residual_add", 5, [*downs, residual], 8)


def describe_graph(chip: Chip) -> dict[str, object]:
    view = {"dtype": "BFLOAT16", "shape": [16, 5120], "start_offset": "0", "strides": [5120, 1]}
    tasks, edges = [], []
    for task in (task for task in chip.tasks if task.kernels):
        args = [{"idx": index, "type": "INPUT", "tensor_id": str(source.id), **view}
                for index, source in enumerate(task.inputs)]
        args.append({"idx": len(args), "type": "OUTPUT_EXISTING", "tensor_id": str(task.id), **view})
        slots = [chip.func_ids.get(task.kernels.get(engine, ""), -1) for engine in ("aic", "aiv", "")]
        tasks.append({"task_id": str(task.id), "scope": "auto", "early_dispatch": False, "kernel_ids": slots,
                      "block_num": task.blocks, "args": args})
        for index, source in enumerate(task.inputs):
            edge = {"pred": str(source.id), "succ": str(task.id), "arg": index, "tensor_id": str(source.id),
                    "source": "creator", "flags": ["wait", "retain"], **{f"consumer_{k}": v for k, v in view.items()}}
            if source.kernels:
                edge |= {"source": "tensormap", "flags": ["wait"], "overlap": "covered"}
                edge |= {f"producer_{key}": value for key, value in view.items() if key != "dtype"}
            edges.append(edge)
    tensors = [{"tensor_id": str(task.id), "buffer_addr": str(0x12C000000000 + 2 * TENSOR_ELEMENTS * index),
                "version": 0, "dtype": "BFLOAT16", "buffer_numel": str(TENSOR_ELEMENTS)}
               for index, task in enumerate(chip.tasks)]
    return {"runtime": "tensormap_and_ringbuffer", "tasks": tasks, "tensors": tensors, "edges": edges}


def write(folder: Path, allocation_us: float = SLOW_ALLOCATION_US, down_us: float = 30, seed: int = 7,
          **metadata: str) -> Chip:
    chip = Chip(seed)
    run_layer(chip, allocation_us, down_us)
    files = {
        "chip_swimlane_records.json": {
            "chip_swimlane_level": 4,
            "metadata": {
                "runtime": "tensormap_and_ringbuffer", "clock_freq_hz": TICKS_PER_US * 1_000_000, "num_cores": 24,
                "core_types": [engine for engine, cores in CORES.items() for _ in cores],
                "core_to_thread": [core % THREADS for core in range(24)], **metadata,
            },
            "aicore_tasks": sorted(chip.core_rows),
            "scheduler_tasks": {"producer": "aicpu", "records": sorted(chip.scheduler_rows)},
            "scheduler_records": {"streams": [chip.stream(thread) for thread in range(THREADS)]},
            "aicpu_orchestrator_phases": [chip.submits],
        },
        "deps.json": describe_graph(chip),
        "name_map.json": {"callable_id_to_name": {str(func): name for name, func in chip.func_ids.items()}},
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content, separators=(",", ":")) + "\n", encoding="utf-8")
    return chip
