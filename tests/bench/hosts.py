"""Generates a serving log and a rank tree. They say nothing of real hardware."""

import json
import random

from bench import simpler

RUN = "chip.run"
RUNNER = RUN + ".runner_run"
WALL = RUNNER + ".device_wall"
PHASES = ("preamble", "so_load", "graph_build", "config_validate", "arena_wire", "orch", "sched", "post_orch")


def record(pid, inv, hid, name, ts, dur, attributes=""):
    return (f"[mono_ns={ts + dur}][T0x7f3a1c{pid:06x}][TIMING] emit_host_span: [STRACE] v=1 pid={pid} tid={pid} "
            f"inv={inv} hid={hid} depth={name.count('.') - 1} name={name} ts={ts} dur={dur} {attributes}\n")


def write_log(path, runs, seed):
    """Four processes take turns. A run has 15 spans, children first, and some are followed by chatter."""
    generator = random.Random(seed)
    hids = [f"{generator.getrandbits(64):x}" for _ in range(3)]
    now = 6 * 10**15
    with simpler.create(path) as out:
        for run in range(runs):
            call = (4000 + run % 4, 1 + run // 4, generator.choices(hids, (90, 9, 1))[0])
            bind, device = generator.randrange(200_000, 400_000), generator.randrange(2_000_000, 3_000_000)
            spans = [(RUN + ".bind.args", now + 10, bind // 3, "ntensor=14"),
                     (RUN + ".bind.prebuilt", now + bind // 2, bind // 3), (RUN + ".bind", now + 5, bind)]
            spans += [(f"{WALL}.{phase}", 1000 * index, generator.randrange(1, device - 9000), "clk=dev")
                      for index, phase in enumerate(PHASES)]
            spans += [(WALL, 0, device, "clk=dev"), (RUNNER, now + bind + 10, device + 50_000),
                      (RUN + ".validate", now + bind + device + 60_000, 20_000),
                      (RUN, now, bind + device + 90_000, f"run_id={run} dispatch_id={run} slot_id=0 generation=1")]
            out.writelines(record(*call, *span) for span in spans)
            if generator.random() < 0.2:
                out.write(f"INFO [engine] {' '.join(generator.choices(simpler.WORDS, k=12))}\n")
            now += bind + device + 150_000


def write_rank(folder, rank, count, pid, start, wall_ns):
    """What places the capture in the folder on the host's clock."""
    (folder / "dispatch_identity.json").write_text(json.dumps({
        "schema_version": 1, "run_id": 1, "task_slot": 0, "group_size": count, "group_index": rank,
        "chip_rank": rank, "local_capture_index": 0, "endpoint_dispatch_id": 1, "pipeline_slot": 0,
        "pipeline_generation": 1, "callable_digest": "a" * 64, "host_pid": pid}))
    spans = [(WALL, 0, wall_ns, "clk=dev"), (RUNNER, start + 1000, wall_ns + 50_000),
             (RUN, start, wall_ns + 60_000, "run_id=1 dispatch_id=1 slot_id=0 generation=1")]
    (folder.parents[1] / f"host.{pid}.log").write_text("".join(record(pid, 1, "ab", *span) for span in spans))


def write_ranks(root, count, seed, n_tasks=5_000):
    """One group task. The ranks' files are links to those of the first."""
    first = root / "rank0/d0"
    simpler.write_run(first, n_tasks, seed)
    files = list(first.iterdir())
    for rank in range(count):
        folder, pid, start = root / f"rank{rank}/d0", 100 + rank, 10**12 + 1000 * rank
        folder.mkdir(parents=True, exist_ok=True)
        for file in files if rank > 0 else ():
            (folder / file.name).hardlink_to(file)
        write_rank(folder, rank, count, pid, start, 10**9)
