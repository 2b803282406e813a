"""Inputs of extreme shapes, each of which stretches one dimension that is small in the usual workloads."""

import gzip
import json
import random
import shutil
import subprocess
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice

from bench import fabric, hosts, npu, simpler, stacks, tensors, traces
from bench.traces import nested, number
from support import args_dump, cerebras
from support import npu as inference
from support.programs import CLI

N_CORES = 72
N_KERNELS = 8


@dataclass(frozen=True)
class Shape:
    write: Callable  # of a path, a count and a seed
    count: int  # of the large input
    suffix: str = ""


def write_json(path, content):
    with simpler.create(path) as out:
        out.write(json.dumps(content))


def write_lines(path, lines):
    with simpler.create(path) as out:
        out.writelines(lines)


def write_capture(folder, n_tasks, seed, producers, n_cores=N_CORES, n_kernels=N_KERNELS, n_blocks=1, n_runs=1,
                  idle=()):
    """A level-4 run in which task i waits for producers(i). The idle tasks are in the graph, but never run."""
    rng = random.Random(seed)
    waits = [sorted(set(producers(task))) for task in range(n_tasks)]
    rows, dispatches, phases, submits, now = [], [], [], [], 10**9
    for epoch in range(n_runs):
        free, ends, first_row = [now] * n_cores, [], len(rows)
        for task in range(n_tasks):
            ready = finish = max((ends[producer] for producer in waits[task]), default=now)
            for _ in range(n_blocks if task not in idle else 0):
                turn, core = divmod(len(rows) - first_row, n_cores)
                dispatch = max(ready, free[core]) + rng.randrange(5, 50)
                free[core] = end = dispatch + rng.randrange(100, 2000)
                rows.append([core, task + 1, turn + 1, dispatch + 30, end, 10, epoch])
                dispatches.append([core, turn + 1, dispatch, end + 20, epoch])
                kind, time = ("dispatch", dispatch) if len(rows) % 2 else ("complete", end + 20)
                phases.append({"kind": kind, "start_cycles": time - 4, "end_cycles": time,
                               "loop_iter": len(rows), "tasks_processed": 1, "run_epoch": epoch})
                finish = max(finish, end + 20)
            ends.append(finish)
            submits.append({"submit_idx": task, "task_id": task + 1, "start_cycles": now + task - n_tasks,
                            "end_cycles": now + task - n_tasks + 1, "run_epoch": epoch})
        now = max(free) + 1000
    write_json(folder / "chip_swimlane_records.json", {
        "chip_swimlane_level": 4,
        "metadata": {"clock_freq_hz": 50_000_000, "core_types": ["aiv"] * n_cores, "core_to_thread": [0] * n_cores},
        "aicore_tasks": rows, "aicpu_tasks": dispatches, "aicpu_scheduler_phases": [phases],
        "aicpu_orchestrator_phases": [submits]})
    write_json(folder / "deps.json", {
        "tasks": [{"task_id": str(task + 1), "kernel_ids": [-1, -1 if task in idle else task % n_kernels, -1],
                   "block_num": n_blocks} for task in range(n_tasks)],
        "edges": [{"pred": str(producer + 1), "succ": str(task + 1), "source": "explicit", "flags": ["wait"]}
                  for task in range(n_tasks) for producer in waits[task]]})
    # Letters, since names that differ only in a number are one family.
    letters = str.maketrans("0123456789", "abcdefghij")
    write_json(folder / "name_map.json",
               {"callable_id_to_name": {str(k): f"op{k}".translate(letters) for k in range(n_kernels)}})


def previous(task, distance=1):
    return [task - distance] if task >= distance else []


def write_chain(path, count, seed):
    write_capture(path, count, seed, previous)


def write_barrier(path, count, seed):
    middle = count // 2
    write_capture(path, count, seed, lambda task: range(task) if task == middle else [middle] * (task > middle),
                  idle=[middle])


def write_barrier_chain(path, count, seed):
    """Every other task is a barrier after the one before, so each of the rest waits for all that came earlier."""
    write_capture(path, count, seed, lambda task: previous(task) + previous(task, 2) * (task % 2),
                  idle=range(1, count, 2))


def write_hubs(path, count, seed):
    """A chain whose every task also waits for the first, and is waited for by the last."""
    write_capture(path, count, seed, lambda task: range(task) if task == count - 1 else previous(task) + [0][:task])


def write_tangle(path, count, seed):
    rng = random.Random(count)
    write_capture(path, count, seed, lambda task: [rng.randrange(task) for _ in range(min(task, 3))])


def write_one_core(path, count, seed):
    write_capture(path, count, seed, lambda task: [], n_cores=1)


def write_many_cores(path, count, seed):
    write_capture(path, count, seed, partial(previous, distance=count // 10), n_cores=count // 10)


def write_many_kernels(path, count, seed):
    write_capture(path, count, seed, partial(previous, distance=50), n_kernels=count)


def write_many_runs(path, count, seed):
    write_capture(path, 10, seed, partial(previous, distance=2), n_runs=count // 10)


def write_many_rows(path, count, seed):
    write_capture(path, 2, seed, previous, n_blocks=count // 2)


def write_many_captures(path, count, seed):
    for index in range(count):
        write_capture(path / f"case_{index}", 10, seed, previous)


def write_one_buffer(path, count, seed):
    """Tasks that update one tensor in place, each with an edge from the last two."""
    view = {"dtype": "FLOAT32", "shape": [64, 64], "start_offset": "0", "strides": [64, 1]}
    ends = {f"{end}_{key}": value for end in ("producer", "consumer") for key, value in view.items()}
    write_json(path, {
        "tasks": [{"task_id": str(task), "kernel_ids": [0, -1, -1],
                   "args": [{"idx": 0, "type": "INOUT", "tensor_id": "7", **view}]} for task in range(count)],
        "tensors": [{"tensor_id": "7", "buffer_addr": "4096", "version": 0, "dtype": "FLOAT32",
                     "buffer_numel": "4096"}],
        "edges": [{"pred": str(pred), "succ": str(task), "arg": 0, "tensor_id": "7", "flags": ["wait"],
                   "source": "tensormap" if pred else "creator", "overlap": "covered", **ends}
                  for task in range(1, count) for pred in {0, task - 1}]})


def write_events(make, path, count, seed):
    """make() yields the events of one index, given the count and a duration."""
    rng = random.Random(seed)
    write_json(path, {"traceEvents": [{"name": f"work{index % N_KERNELS}", "ph": "X", "pid": 1, "tid": 1, **event}
                                      for index in range(count) for event in make(index, count, rng.randint(1, 9))]})


def one_lane(index, count, duration):
    yield {"ts": 10 * (count - index), "dur": duration}


def many_threads(index, count, duration):
    yield {"ts": index, "dur": duration, "tid": index // 2}


def many_processes(index, count, duration):
    yield {"ts": index, "dur": duration, "pid": index // 2}


def many_names(index, count, duration):
    yield {"ts": 10 * index, "dur": duration, "name": f"op_{index}", "cat": f"c{index}", "args": {f"key{index}": 1}}


def deep(index, count, duration):
    """Only the innermost has time of its own; otherwise the text of the stacks is quadratic in itself."""
    yield {"ts": 0, "ph": "B"}
    yield from [{"ts": duration, "ph": "E", "name": None}] * (count if index == count - 1 else 0)


def overlapping(index, count, duration):
    yield {"ts": 10 * index, "dur": 10 * count + duration}


def asynchronous(index, count, duration):
    yield {"ts": 10 * index, "ph": "b", "cat": "request", "id": index}
    yield {"ts": 10 * index + count * duration, "ph": "e", "cat": "request", "id": index}


def many_counters(index, count, duration):
    yield {"ts": index, "ph": "C", "name": f"level{index // 4}", "args": {"value": duration}}


def fan_of_flows(index, count, duration):
    yield {"ts": 10 * index, "dur": duration if index else 10 * count, "tid": 1 + (index > 0)}
    yield {"ts": 10 * index, "ph": "s", "name": "wake", "cat": "flow", "id": index}
    yield {"ts": 10 * index, "ph": "f", "name": "wake", "cat": "flow", "id": index, "bp": "e", "tid": 2}


def write_sequences(path, count, seed):
    """A writer for every ten slices, on a clock that the trace's is offset from."""
    def clock(kind, value):
        return nested(1, number(1, kind), number(2, value))

    with path.open("wb") as out:
        out.write(nested(1, nested(6, clock(6, 10**9 + seed), clock(3, 0))))
        for index in range(count):
            sequence = number(10, 1 + index // 10)
            if index % 10 == 0:
                out.write(nested(1, sequence, number(13, 1), nested(59, number(58, 3)),
                                 nested(12, nested(2, number(1, 1), nested(2, b"work")))))
            for time, fields in ((100 * index, number(9, 1) + number(10, 1)), (100 * index + 60, number(9, 2))):
                out.write(nested(1, sequence, number(8, time), nested(11, number(11, 1 + index % 16), fields)))


def write_stacks(make, path, count, seed):
    rng = random.Random(seed)
    write_lines(path, (f"{stack} {rng.randint(1, 99)}\n" for stack in make(count)))


def flat_stacks(count):
    return (f"main;function_{index}" for index in range(count))


def deep_stacks(count):
    return (";".join(f"f{depth * turn % 1000}" for depth in range(count // 4)) for turn in range(4))


def two_columns(count):
    return (f"main;stage{index % 97};step{index % 1009};leaf{index} {index % 89}" for index in range(count))


def write_many_files(path, count, seed):
    for index in range(count):
        write_stacks(flat_stacks, path / f"{index}.folded", 20, seed + index)


def write_speedscope(make, path, count, seed):
    write_json(path, {"shared": {"frames": [{"name": f"function_{index}"} for index in range(count // 10)]},
                      "profiles": [{"name": f"thread {index}", "unit": "microseconds", "startValue": 0, **profile}
                                   for index, profile in enumerate(make(count, random.Random(seed)))]})


def sampled(count, rng):
    samples = [[0, *sorted(rng.randrange(count // 10) for _ in range(4))] for _ in range(count)]
    yield {"type": "sampled", "endValue": count, "samples": samples, "weights": [1] * count}


def evented_threads(count, rng):
    for frame in range(count // 10):
        yield {"type": "evented", "endValue": 100,
               "events": [{"type": "OC"[index % 2], "frame": frame, "at": 5 * index + rng.randrange(5)}
                          for index in range(20)]}


def write_spans(make, path, count, seed):
    """make() yields the pid, the number of the run and the name of each span below the root."""
    rng, roots = random.Random(seed), {}
    with simpler.create(path) as out:
        for index, (pid, inv, name) in enumerate(islice(make(), count)):
            start = 10**12 + 1000 * index
            roots[pid, inv] = roots.get((pid, inv), (start - 1,))[0], start + 999
            out.write(hosts.record(pid, inv, "ab", f"{hosts.RUN}.{name}", start, rng.randrange(1, 900)))
        out.writelines(hosts.record(pid, inv, "ab", hosts.RUN, start, end - start)
                       for (pid, inv), (start, end) in roots.items())


BIND = ("bind.args", "bind.arena_build", "bind.static_arena", "bind.host_orch", "bind")


def many_pids():
    return ((1 + index // len(BIND), 1, BIND[index % len(BIND)]) for index in range(2**31))


def many_binds():
    return ((1, 1 + index // len(BIND), BIND[index % len(BIND)]) for index in range(2**31))


def one_long_run():
    return ((1, 1, BIND[index % len(BIND)]) for index in range(2**31))


def many_span_names():
    return ((1, 1 + index // 5, f"stage_{index}") for index in range(2**31))


def write_small_ranks(path, count, seed):
    hosts.write_ranks(path, count, seed, n_tasks=20)


def write_many_args(path, count, seed):
    rng = random.Random(seed)
    args_dump.write_dump(path, [
        args_dump.record(index // 4, index % 2, "inout", ("before", "after")[index // 2 % 2], "FLOAT32", [2, 2],
                         args_dump.floats(*(rng.random() for _ in range(4)))) for index in range(count)])


def write_large_tensor(path, count, seed):
    tensors.write_square(path, round(count**0.5), seed)


def write_many_tiles(path, count, seed):
    fabric.write_run(path, count, seed, n_tiles=count // 100)


def write_calls(returns, path, count, seed):
    """One tile enters a thousand functions in turn, and comes back from them at once or never."""
    rng = random.Random(seed)
    cerebras.write_trace(path, [
        (cerebras.DISPATCH, dict(cycle=10 * index + rng.randrange(10), uid=index, name="mov",
                                 **(dict(inst_ptr=0x81) if returns and index % 2 == 0 else
                                    dict(inst_ptr=0x90 + 16 * (index % 999), inst_bin=cerebras.RETURN * returns))))
        for index in range(count)], seed)
    cerebras.write_program(path / "out/bin/pe.elf", [f"function_{index}" for index in range(1000)])


def write_npu_chain(write, path, count, seed):
    write(path, inference.make_model(blocks=count // 7 + seed))


def write_counters(path, tasks):
    inference.RawProfile(tasks).write(path)


def write_npu_barrier(path, count, seed):
    """Transfers that all overlap, before and after one barrier."""
    half = count // 2
    write_counters(path, [
        inference.Task(f"layer{index // 4}?t_Add/{index}", "DMA", start, start + half + seed,
                       **{"updates" if index < half else "waits": [0]})
        for index in range(count) for start in [index + (index >= half) * (half + seed)]])


def repack(pack, write, path, count, seed):
    plain = path.with_name(path.name + ".plain")
    write(plain, count, seed)
    pack(plain, path)
    (shutil.rmtree if plain.is_dir() else type(plain).unlink)(plain)


def to_gzip(plain, path):
    path.write_bytes(gzip.compress(plain.read_bytes(), 1))


def to_tar(plain, path):
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        archive.add(plain, "run")


def to_perfetto(plain, path):
    subprocess.run([CLI, "export", plain, "--to", "perfetto", "-o", path], check=True)


SHAPES = {
    "capture-chain": Shape(write_chain, 50_000),
    "capture-barrier": Shape(write_barrier, 50_000),
    "capture-barrier-chain": Shape(write_barrier_chain, 50_000),
    "capture-hubs": Shape(write_hubs, 50_000),
    "capture-tangle": Shape(write_tangle, 50_000),
    "capture-one-core": Shape(write_one_core, 50_000),
    "capture-many-cores": Shape(write_many_cores, 40_000),
    "capture-many-kernels": Shape(write_many_kernels, 50_000),
    "capture-many-runs": Shape(write_many_runs, 50_000),
    "capture-many-rows": Shape(write_many_rows, 50_000),
    "capture-many-folders": Shape(write_many_captures, 500),
    "capture-archive": Shape(partial(repack, to_tar, simpler.write_run), 10_000, ".tar.gz"),
    "deps-one-buffer": Shape(write_one_buffer, 20_000, ".json"),
    "ranks-many": Shape(write_small_ranks, 500),
    **{f"chrome-{make.__name__.replace('_', '-')}": Shape(partial(write_events, make), 100_000, ".json")
       for make in (one_lane, many_threads, many_processes, many_names, deep, overlapping, asynchronous,
                    many_counters, fan_of_flows)},
    "chrome-gzip": Shape(partial(repack, to_gzip, traces.write_chrome), 100_000, ".json.gz"),
    **{f"perfetto-{make.__name__.replace('_', '-')}":
       Shape(partial(repack, to_perfetto, partial(write_events, make)), 100_000, ".pftrace")
       for make in (many_threads, many_names, deep, fan_of_flows)},
    "perfetto-sequences": Shape(write_sequences, 100_000, ".pftrace"),
    "folded-flat": Shape(partial(write_stacks, flat_stacks), 200_000, ".folded"),
    "folded-deep": Shape(partial(write_stacks, deep_stacks), 400_000, ".folded"),
    "folded-two-columns": Shape(partial(write_stacks, two_columns), 200_000, ".txt"),
    "folded-many-files": Shape(write_many_files, 5_000),
    "folded-gzip": Shape(partial(repack, to_gzip, stacks.write_folded), 50_000, ".txt.gz"),
    "speedscope-sampled": Shape(partial(write_speedscope, sampled), 100_000, ".json"),
    "speedscope-many-threads": Shape(partial(write_speedscope, evented_threads), 100_000, ".json"),
    **{f"host-{make.__name__.replace('_', '-')}": Shape(partial(write_spans, make), 100_000, ".log")
       for make in (many_pids, many_binds, one_long_run, many_span_names)},
    "host-gzip": Shape(partial(repack, to_gzip, hosts.write_log), 7_000, ".log.gz"),
    "args-many": Shape(write_many_args, 50_000),
    "args-large": Shape(write_large_tensor, 2_000_000),
    "cerebras-many-tiles": Shape(write_many_tiles, 1_000_000),
    "cerebras-one-tile": Shape(partial(fabric.write_run, n_tiles=1), 200_000),
    "cerebras-many-functions": Shape(partial(write_calls, True), 50_000),
    "cerebras-deep": Shape(partial(write_calls, False), 5_000),
    "npu-report": Shape(npu.write_report, 100_000, ".json"),
    "npu-text": Shape(partial(write_npu_chain, inference.write_text), 100_000, ".txt"),
    "npu-raw-chain": Shape(partial(write_npu_chain, write_counters), 10_000),
    "npu-raw-barrier": Shape(write_npu_barrier, 20_000),
}
