"""A large level-3 simpler run: transformer layers under a simulated scheduler. It says nothing of real hardware.

Seed 0 keeps the producer's key order and spacing. Other seeds change those, the names and the graph's shape.
"""

import heapq
import itertools
import json
import random
import shutil
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

WORDS = (
    "alloc apply batch block build cache check copy decode emit encode eval fetch flush fold gather graph hash "
    "index infer layer load lower map match merge pack parse plan queue read reduce route scan scatter shard "
    "solve sort split store sync table tile token unify visit walk write"
).split()


def create(path: Path) -> TextIO:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", encoding="utf-8", newline="")


class Style:
    """The key order and white space of one JSON file."""

    def __init__(self, seed: int, colon: str, comma: str, newline: str) -> None:
        self.rng = random.Random(f"style {seed} {colon}")
        self.shuffles = seed != 0
        if self.shuffles:
            colon, comma = self.rng.choice([(":", ","), (": ", ", "), (":", ", "), (" : ", ", ")])
            newline = self.rng.choice(["", "\n", "\n    ", "\n\t", "\r\n  "])
        self.colon, self.comma, self.newline = colon, comma, newline

    def order(self, keys: Sequence[str]) -> list[str]:
        return self.rng.sample(list(keys), len(keys)) if self.shuffles else list(keys)

    def array(self, *items: object) -> str:
        return "[" + self.comma.join(map(str, items)) + "]"

    def template(self, **fields: str) -> str:
        """Return a str.format template for an object whose values are templates."""
        return "{{" + self.comma.join(f'"{key}"{self.colon}{fields[key]}' for key in self.order(list(fields))) + "}}"

    def dumps(self, value: dict[str, object]) -> str:
        return json.dumps({key: value[key] for key in self.order(list(value))}, separators=(self.comma, self.colon))


class Spool:
    """Array elements parked in a temporary file until their turn in the output."""

    def __init__(self, stack: ExitStack, folder: Path, style: Style) -> None:
        self.file = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=folder))
        self.separator = "," + style.newline
        self.count = 0

    def add(self, element: str) -> None:
        self.file.write(self.separator + element)
        self.count += 1


# JSON text, the spools whose elements make up one array, or an array of such arrays.
Section = str | tuple[Spool, ...] | list[Spool]


def write_section(out: TextIO, style: Style, section: Section) -> None:
    if isinstance(section, str):
        out.write(section)
        return
    out.write("[")
    if isinstance(section, list):
        for index, spool in enumerate(section):
            out.write("," * (index > 0) + style.newline)
            write_section(out, style, (spool,))
    else:
        for index, spool in enumerate(spool for spool in section if spool.count):
            spool.file.seek(0)
            if index == 0:
                spool.file.read(1)  # The first element takes no comma.
            shutil.copyfileobj(spool.file, out)
    out.write(style.newline + "]")


def write_object(path: Path, style: Style, sections: dict[str, Section]) -> None:
    with create(path) as out:
        out.write("{")
        for index, key in enumerate(style.order(list(sections))):
            out.write("," * (index > 0) + f'{style.newline}"{key}"{style.colon}')
            write_section(out, style, sections[key])
        out.write("}\n")


CLUSTERS = 24  # A cluster is one AIC core and two AIV cores.
CORES = 3 * CLUSTERS
THREADS = 3
WINDOW = 512  # Tasks that are submitted but not finished.
AIC, AIV, MIX = range(3)


@dataclass(frozen=True)
class Kernel:
    shape: int
    blocks: int
    mean_us: float
    allocates: bool  # Consumers get creator edges if so, tensormap edges if not.
    inner_scope: bool


KERNELS = {
    "rms_norm": Kernel(AIV, 1, 6, False, False),
    "q_proj": Kernel(AIC, 4, 14, True, False),
    "k_proj": Kernel(AIC, 1, 16, True, False),
    "v_proj": Kernel(AIC, 1, 16, False, False),
    "rope": Kernel(AIV, 2, 8, False, False),
    "attention": Kernel(MIX, 1, 22, False, True),
    "softmax_merge": Kernel(AIV, 1, 9, True, True),
    "paged_update": Kernel(MIX, 2, 12, False, True),
    "out_proj": Kernel(AIC, 4, 15, True, False),
    "residual_add": Kernel(AIV, 1, 4, False, False),
    "gate_proj": Kernel(AIC, 4, 18, True, False),
    "up_proj": Kernel(AIC, 4, 18, False, False),
    "silu_mul": Kernel(AIV, 8, 10, True, False),
    "down_proj": Kernel(AIC, 6, 20, False, False),
}


@dataclass(slots=True)
class Task:
    id: int
    kernel: Kernel
    tensor_id: int
    producers: list["Task"]
    consumers: list["Task"] = field(default_factory=list)
    waiting_for: int = 0
    blocks_to_dispatch: int = 0
    rows_to_finish: int = 0
    ready_at: int = 0  # When it may be dispatched; after that, when its consumers may be.


class Graph:
    """An endless stack of transformer layers, described in deps.json as it is drawn from."""

    def __init__(self, rng: random.Random, style: Style, stack: ExitStack, folder: Path) -> None:
        self.rng, self.style = rng, style
        self.tiles, self.heads = rng.randint(6, 14), rng.randint(2, 5)
        self.ring = rng.randint(0, 2)
        self.local_ids = [itertools.count(), itertools.count()]
        self.func_ids = dict(zip(KERNELS, rng.sample(range(0, 64, 2), len(KERNELS))))
        self.tasks, self.tensors, self.edges = (Spool(stack, folder, style) for _ in range(3))

        rows, columns = rng.choice([16, 32, 64]), rng.choice([1024, 4096, 5120])
        self.tensor_bytes = 4 * rows * columns
        dtype = rng.choice(['"FLOAT32"', '"BFLOAT16"', '"FLOAT16"'])
        shape, strides = style.array(rows, columns), style.array(columns, 1)
        self.task_form = style.template(
            task_id='"{0}"', scope='"auto"', early_dispatch="false", kernel_ids="{1}", block_num="{2}", args="[{3}]"
        )
        self.new_arg_form = style.template(idx="{0}", type='"OUTPUT"')
        self.arg_form = style.template(
            idx="{0}", type='"{1}"', tensor_id='"{2}"', dtype=dtype, shape=shape, start_offset='"0"', strides=strides
        )
        self.tensor_form = style.template(
            tensor_id='"{0}"', buffer_addr='"{1}"', version="0", dtype=dtype, buffer_numel=f'"{rows * columns}"'
        )
        ends = {"pred": '"{0}"', "succ": '"{1}"', "arg": "{2}"}
        retain = style.array('"wait"', '"retain"')
        consumer = {
            "tensor_id": '"{3}"',
            "consumer_dtype": dtype,
            "consumer_shape": shape,
            "consumer_start_offset": '"0"',
            "consumer_strides": strides,
        }
        producer = {"producer_shape": shape, "producer_start_offset": '"0"', "producer_strides": strides}
        self.explicit_form = style.template(**ends, source='"explicit"', flags=retain)
        self.creator_form = style.template(**ends, source='"creator"', flags=retain, **consumer)
        self.tensormap_form = style.template(
            **ends, source='"tensormap"', flags='["wait"]', overlap='"covered"', **consumer, **producer
        )

    def name_map(self) -> dict[str, object]:
        names: dict[str, str] = {}
        for kernel, func_id in self.func_ids.items():
            name = f"{self.rng.choice(WORDS)}_{kernel}" if self.style.shuffles else kernel
            if KERNELS[kernel].shape == MIX:
                names[str(func_id)], names[str(func_id + 1)] = f"{name}_aic", f"{name}_aiv"
            else:
                names[str(func_id)] = name
        return {"level": 2, "orchestrator_name": "Decoder", "callable_id_to_name": names}

    def submit(self, name: str, inputs: Sequence[Task], after: Sequence[Task] = ()) -> Task:
        kernel, func_id = KERNELS[name], self.func_ids[name]
        task_id = (self.ring + kernel.inner_scope) << 32 | next(self.local_ids[kernel.inner_scope])
        task = Task(task_id, kernel, self.rng.getrandbits(64), [*inputs, *after])
        args: list[str] = []
        for index, source in enumerate(inputs):
            form = self.creator_form if source.kernel.allocates else self.tensormap_form
            self.edges.add(form.format(source.id, task_id, index, source.tensor_id))
            args.append(self.arg_form.format(index, "INPUT", source.tensor_id))
        for source in after:
            self.edges.add(self.explicit_form.format(source.id, task_id, -1))
        form = self.new_arg_form if kernel.allocates else self.arg_form
        args.append(form.format(len(args), "OUTPUT_EXISTING", task.tensor_id))
        slots = ((func_id, -1, -1), (-1, func_id, -1), (func_id, func_id + 1, func_id + 1))[kernel.shape]
        self.tasks.add(
            self.task_form.format(task_id, self.style.array(*slots), kernel.blocks, self.style.comma.join(args))
        )
        address = (0x12C0 << 32) + self.tensors.count * self.tensor_bytes
        self.tensors.add(self.tensor_form.format(task.tensor_id, address))
        return task

    def __iter__(self) -> Iterator[Task]:
        """Yield tasks in submit order. The residual and explicit edges are the redundant ones."""
        submit, rng = self.submit, self.rng
        hidden: list[list[Task]] = [[] for _ in range(self.tiles)]
        while True:
            projected = []
            for tile in range(self.tiles):
                yield (norm := submit("rms_norm", hidden[tile]))
                yield (query := submit("q_proj", [norm]))
                yield (key := submit("k_proj", [norm]))
                yield (value := submit("v_proj", [norm]))
                yield (rope := submit("rope", [query, key]))
                projected.append((norm, rope, value))
            for tile, (norm, rope, value) in enumerate(projected):
                merged = []
                for _ in range(self.heads):
                    earlier = [projected[rng.randrange(tile)][2]] if tile else []
                    yield (scores := submit("attention", [rope, value, *earlier]))
                    yield (merge := submit("softmax_merge", [scores], [rope] if rng.random() < 0.2 else []))
                    merged.append(merge)
                yield (update := submit("paged_update", merged))
                yield (out := submit("out_proj", [update], [norm] if rng.random() < 0.3 else []))
                yield (middle := submit("residual_add", [out, *hidden[tile]]))
                yield (norm := submit("rms_norm", [middle]))
                yield (gate := submit("gate_proj", [norm]))
                yield (up := submit("up_proj", [norm]))
                yield (silu := submit("silu_mul", [gate, up]))
                yield (down := submit("down_proj", [silu]))
                yield (last := submit("residual_add", [down, middle]))
                hidden[tile] = [last]


class Scheduler:
    """Event-driven list scheduling: three threads, each feeding its own cores two tasks deep."""

    def __init__(self, rng: random.Random, style: Style, stack: ExitStack, folder: Path) -> None:
        self.rng = rng
        self.clock_hz = rng.choice([50_000_000, 1_000_000_000]) if style.shuffles else 50_000_000
        self.per_us = self.clock_hz // 1_000_000
        self.origin = rng.randrange(10**11, 10**14)
        clusters = [(index, CLUSTERS + 2 * index, CLUSTERS + 2 * index + 1) for index in range(CLUSTERS)]
        self.core_to_thread = [index % THREADS for index in range(CLUSTERS)]
        self.core_to_thread += [index // 2 % THREADS for index in range(2 * CLUSTERS)]
        # places[thread][shape] lists the groups of cores that can take one block.
        self.places: list[list[Sequence[tuple[int, ...]]]] = [
            [[own[:1] for own in owned], [(core,) for own in owned for core in own[1:]], owned]
            for owned in (clusters[thread::THREADS] for thread in range(THREADS))
        ]
        self.load = [0] * CORES
        self.core_free_at = [0] * CORES
        self.thread_free_at = [self.origin] * THREADS
        self.loop_iter = [0] * THREADS
        self.ready: list[deque[Task]] = [deque(), deque(), deque()]
        self.running: list[tuple[int, int, int, int, Task]] = []  # end, core, register id, dispatch, task

        self.aicore = tuple(Spool(stack, folder, style) for _ in range(CORES))
        self.aicpu = tuple(Spool(stack, folder, style) for _ in range(CORES))
        self.phases = [Spool(stack, folder, style) for _ in range(THREADS)]
        self.aicore_form, self.aicpu_form = style.array(*["{}"] * 6), style.array(*["{}"] * 4)
        common = {"start_cycles": "{0}", "end_cycles": "{1}", "loop_iter": "{2}", "tasks_processed": "{3}"}
        depths = {"shared_at_start": "{4}", "shared_at_end": "{5}"}
        self.complete_form = style.template(kind='"complete"', **common, **depths)
        self.dispatch_form = style.template(kind='"dispatch"', **common, pop_hit="{6}", pop_miss="{7}", **depths)

    def cycles(self, mean_us: float) -> int:
        return 1 + int(mean_us * self.per_us * (0.6 + 0.8 * self.rng.random()))

    def depths(self) -> str:
        return f"[{len(self.ready[AIC])},{len(self.ready[AIV])},{len(self.ready[MIX])}]"

    def admit(self, task: Task, now: int) -> None:
        task.blocks_to_dispatch = task.kernel.blocks
        task.rows_to_finish = task.kernel.blocks * (3 if task.kernel.shape == MIX else 1)
        task.ready_at = now
        for producer in task.producers:
            if producer.rows_to_finish:
                producer.consumers.append(task)
                task.waiting_for += 1
            task.ready_at = max(task.ready_at, producer.ready_at)
        task.producers = []
        if not task.waiting_for:
            self.ready[task.kernel.shape].append(task)

    def launch(self, task: Task, core: int, now: int) -> None:
        setup = self.cycles(0.25)
        start = max(now + self.cycles(0.4), self.core_free_at[core] + self.cycles(0.5)) + setup
        end = start + self.cycles(task.kernel.mean_us * (4 if self.rng.random() < 0.01 else 1))
        register_id = self.aicore[core].count + 1
        self.aicore[core].add(self.aicore_form.format(core, task.id, register_id, start, end, setup))
        heapq.heappush(self.running, (end, core, register_id, now, task))
        self.load[core] += 1
        self.core_free_at[core] = end

    def dispatch(self, thread: int, now: int, depth: int) -> None:
        """Give ready blocks to those of the thread's cores that hold fewer than `depth` tasks."""
        load, before = self.load, self.depths()
        now, start, launched, hits = max(now, self.thread_free_at[thread]), 0, 0, 0
        for shape in (MIX, AIC, AIV):
            queue = self.ready[shape]
            for cores in self.places[thread][shape]:
                if not queue:
                    break
                if load[cores[0]] >= depth or load[cores[-1]] >= depth or (shape == MIX and load[cores[1]] >= depth):
                    continue
                task = queue[0]
                now = max(now, task.ready_at)
                start = start or now
                now += self.cycles(0.3)
                for core in cores:
                    self.launch(task, core, now)
                launched += len(cores)
                hits += 1
                task.blocks_to_dispatch -= 1
                if not task.blocks_to_dispatch:
                    queue.popleft()
        if launched:
            self.thread_free_at[thread] = now + 1
            misses = sum(not queue for queue in self.ready)
            self.phases[thread].add(
                self.dispatch_form.format(
                    start, now + 1, self.loop_iter[thread], launched, before, self.depths(), hits, misses
                )
            )

    def complete(self) -> tuple[int, int, int]:
        """Retire the earliest rows of one thread. Return it, the time and the number of tasks finished."""
        thread, before = self.core_to_thread[self.running[0][1]], self.depths()
        start = now = max(self.running[0][0] + self.cycles(0.5), self.thread_free_at[thread])
        rows = finished = 0
        while self.running and self.running[0][0] <= now and self.core_to_thread[self.running[0][1]] == thread:
            _, core, register_id, dispatched, task = heapq.heappop(self.running)
            now += self.cycles(0.25)
            self.aicpu[core].add(self.aicpu_form.format(core, register_id, dispatched, now))
            self.load[core] -= 1
            rows += 1
            task.rows_to_finish -= 1
            if not task.blocks_to_dispatch:
                task.ready_at = max(task.ready_at, now)
            if not task.rows_to_finish:
                finished += 1
                for consumer in task.consumers:
                    consumer.ready_at = max(consumer.ready_at, task.ready_at)
                    consumer.waiting_for -= 1
                    if not consumer.waiting_for:
                        self.ready[consumer.kernel.shape].append(consumer)
                task.consumers = []
        self.loop_iter[thread] += 1 + int(3 * self.rng.random())
        self.thread_free_at[thread] = now + 1
        self.phases[thread].add(
            self.complete_form.format(start, now + 1, self.loop_iter[thread], rows, before, self.depths())
        )
        return thread, now, finished

    def run(self, tasks: Iterator[Task]) -> None:
        thread, now, finished = 0, self.origin, WINDOW
        while True:
            for task in itertools.islice(tasks, finished):
                self.admit(task, now)
            # Without new work, only the thread that freed a core can have something to do.
            threads = [(thread + step) % THREADS for step in range(THREADS if finished else 1)]
            for depth, candidate in itertools.product((1, 2), threads):
                if not any(self.ready):
                    break
                self.dispatch(candidate, now, depth)
            if not self.running:
                return
            thread, now, finished = self.complete()


def write_run(folder: Path, count: int, seed: int) -> None:
    rng = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    records_style, deps_style = Style(seed, ": ", ", ", "\n    "), Style(seed, ":", ",", "")
    with ExitStack() as stack:
        graph = Graph(rng, deps_style, stack, folder)
        scheduler = Scheduler(rng, records_style, stack, folder)
        with create(folder / "name_map_decoder.json") as out:
            out.write(records_style.dumps(graph.name_map()) + "\n")
        scheduler.run(itertools.islice(graph, count))
        metadata: dict[str, object] = {
            "clock_freq_hz": scheduler.clock_hz,
            "num_cores": CORES,
            "core_types": ["aic"] * CLUSTERS + ["aiv"] * (2 * CLUSTERS),
            "core_to_thread": scheduler.core_to_thread,
        }
        records: dict[str, Section] = {
            "chip_swimlane_level": "3",
            "metadata": records_style.dumps(metadata),
            "aicore_tasks": scheduler.aicore,
            "aicpu_tasks": scheduler.aicpu,
            "aicpu_scheduler_phases": scheduler.phases,
        }
        write_object(folder / "chip_swimlane_records.json", records_style, records)
        deps: dict[str, Section] = {"tasks": (graph.tasks,), "tensors": (graph.tensors,), "edges": (graph.edges,)}
        write_object(folder / "deps.json", deps_style, deps)
