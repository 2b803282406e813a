"""Small inputs that use most of each format. Each function returns files, as their contents by path."""

import json
import math
import struct
import tempfile
import zlib
from pathlib import Path

from support import args_dump, cerebras, npu
from support.host_logs import run, span

NAME = "gemm"  # of a function, wherever the format has names
RECORDS = "chip_swimlane_records.json"


def dumps(value):
    return json.dumps(value, separators=(",", ":")).encode()


def below(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def collect(make):
    """Returns the files that make(folder) writes."""
    with tempfile.TemporaryDirectory() as folder:
        make(Path(folder))
        return {str(path.relative_to(folder)): path.read_bytes()
                for path in sorted(Path(folder).rglob("*")) if path.is_file()}


def deps(ids=range(1, 7), **more):
    """A diamond of kernels, a barrier without rows, and one more kernel."""
    view = dict(shape=[4, 8], strides=[16, 1], start_offset=16, dtype="FLOAT32")
    kernels = [[0, -1, -1], [1, 2, 2], [-1, 1, -1], [0, -1, -1], [-1, -1, -1], [-1, 2, -1]]
    return {"deps.json": dumps({
        "tasks": [dict(task_id=str(task), kernel_ids=kernels[i], block_num=1 + i % 2, early_dispatch=i == 1,
                       args=[dict(idx=0, type=("OUTPUT", "INOUT", "INPUT")[i], tensor_id="9", **view)] if i < 3 else [])
                  for i, task in enumerate(ids)],
        "tensors": [dict(tensor_id="9", buffer_addr="4096", version=0, dtype="FLOAT32", buffer_numel=128)],
        "edges": [dict(pred=str(ids[a]), succ=str(ids[b]), source="explicit", flags=["wait"])
                  for a, b in ((1, 3), (2, 3), (0, 3), (3, 4), (4, 5))]
        + [dict(pred=str(ids[a]), succ=str(ids[b]), source=source, arg=0, tensor_id="9", overlap="covered",
                **{f"{end}_{key}": value for end in ("consumer", "producer") for key, value in view.items()})
           for a, b, source in ((0, 1, "creator"), (1, 2, "tensormap"), (0, 2, "creator"))], **more})}


def name_map():
    return {"name_map.json": dumps({"callable_id_to_name": {"0": "load", "1": NAME, "2": NAME + "_2"},
                                    "orchestrator_name": "layer"})}


def kernel_config():
    return {"kernel_config.py": f'''"""KERNELS = [ in a string. """
ROOT = Path(__file__).parent  # [
KERNELS = [
    {{"func_id": 0, "name": 'lo\\x61d\\u00e9\\101', "source": str(ROOT / "a.cpp"), "signature": [D.IN, (1, 2)]}},
    {{"func_id": 0x1, "name": "{NAME}"}}, {{"func_id": 2, "name": r"a" "_b"}}, \\
    {{"func_id": 1_0, "name": f"{{x}}"}},
]
'''.encode()}


def list_rows(ids, epochs):
    """Yields core, task, sequence number, start, end and epoch."""
    for epoch in range(epochs):
        steps = (0, 0, 10, 30), (0, 1, 45, 90), (2, 1, 47, 80), (3, 2, 95, 120), (1, 3, 130, 150), (2, 5, 170, 200)
        for seq, (core, task, start, end) in enumerate(steps):
            yield core, ids[task], seq, 1000 + 300 * epoch + start, 1000 + 300 * epoch + end + epoch, epoch


def phase(kind, start, end, **more):
    return dict(kind=kind, start_cycles=start, end_cycles=end, **more)


def capture(ids=range(1, 7), epochs=2, metadata=(), **more):
    rows = list(list_rows(ids, epochs))
    queues = dict(shared_at_start=[1, 0, 0], shared_at_end=[0, 2, 0])
    return {RECORDS: dumps({
        "chip_swimlane_level": 4,
        "metadata": {"clock_freq_hz": 10**9, "core_types": ["aic", "aic", "aiv", "aiv"], "core_to_thread": [0, 0, 0, 0],
                     "runtime": "tensormap_and_ringbuffer", **dict(metadata)},
        "aicore_tasks": [[*row[:5], 2, row[5]] for row in rows],
        "scheduler_tasks": {"producer": "aicpu", "records": [[row[0], row[2], row[3] - 5, row[4] + 4, row[5]]
                                                             for row in rows]},
        "scheduler_records": {"streams": [
            dict(producer="aicpu", scheduler_id=0, capture=dict(dropped=0),
                 records=[phase("dispatch", 1002, 1008, tasks_processed=1, loop_iter=1, run_epoch=0),
                          phase("complete", 1031, 1040, tasks_processed=1, run_epoch=0, **queues),
                          phase("resolve", 1033, 1036, run_epoch=0),
                          phase("dummy_task", 1160, 1161, task_id=ids[4], run_epoch=0)],
                 metrics=[dict(record_index=0, pop_hit=3, pop_miss=1, other=2, **queues)])]},
        "aicpu_orchestrator_phases": [[phase("orch_submit", 990 + i, 991 + i, task_id=task, submit_idx=i, run_epoch=0)
                                       for i, task in enumerate(ids[:2])]],
        "aicpu_lifecycle_records": [dict(handshake_start_cycles=900, handshake_complete_cycles=950)], **more})}


def simpler_run(**how):
    return capture(**how) | deps() | name_map()


def host_built_run(**metadata):
    """The graph is built on the host, whose records are placed by the log or by what the metadata says."""
    ids = [1, 2, 1 << 62 | 2 << 32, 1 << 62 | 2 << 32 | 1, 5, 6]
    return capture(ids, 1, dict(runtime="host_build_graph", orchestrator_source="host", **metadata),
                   aicpu_orchestrator_phases=[],
                   host_orchestrator_phases=[[dict(start_host_ns=8100, end_host_ns=8200, task_id=1, submit_idx=0)]],
                   host_device_uploads=[dict(phase="graph_upload", start_host_ns=8300, end_host_ns=8400, detail=64)]
                   ) | deps(ids, runtime="host_build_graph") | {"host.7.log": run(9000).encode()}


def old_capture():
    return {"l2_perf_records.json": dumps({"version": 2, "tasks": [
        dict(task_id=task, core_id=core, func_id=seq % 2, core_type="aic" if core < 2 else "aiv", fanout=[task + 1],
             start_time_us=start / 8, end_time_us=end / 8, dispatch_time_us=start / 8 - 1, finish_time_us=end / 8 + 1)
        for core, task, seq, start, end, _ in list_rows(range(1, 7), 1)],
        "aicpu_scheduler_phases": [[dict(phase="dispatch", start_time_us=120, end_time_us=125.5)]]})}


def dump():
    data = args_dump.floats(1, -2.5, math.nan, math.inf, 0, 3e38)
    return collect(lambda folder: args_dump.write_dump(folder, [
        args_dump.record(1, 0, "inout", "before", "FLOAT32", [2, 3], data, func_id=[0], strides=[3, 1], start_offset=0),
        args_dump.record(1, 0, "inout", "after", "FLOAT32", [2, 3], data[::-1], is_contiguous=True),
        args_dump.record(2, 0, "input", "before", "BFLOAT16", [2, 2, 8], data, truncated=True, run_epoch=1),
        args_dump.record(2, 1, "output", "after", "FP4E2M1", [4], data[:4], raw_shape=[8], offsets=[2]),
        args_dump.record(2, 2, "input", "before", "INT64", [], kind="scalar", value=7),
    ], dropped_records=0, dump_args_level=2))


def host_log():
    counters = "cpu_ns=100 rec_cpu_ns=10 minflt=0 tminflt=0 nvcsw=1 nivcsw=0"
    task = "run_id=4 task_slot=2 worker_id=0 dispatch_id=1"
    return {"host.7.log": "".join([
        "[stamp] today\n[CLOCK_ANCHOR] v=1 pid=7 mono_ns=10 wall_ns=1700000000\n",
        "bind phase=host_orch start_ns=8010 dur_ns=300\n", span("chip.run.bind", 8000, 500),
        run(9000, root="slot_id=0"), span("chip.run.bind.host_orch", 28100, 200, counters, inv=2),
        span("chip.run.bind", 28000, 600, inv=2), run(29000, root="slot_id=1", inv=2),
        span("node.submit", 10, 5, task, pid=3), span("node.dispatch", 30, 5, task, pid=3),
        span(f"ext.a%20b.{NAME}", 6, 1, pid=8), "[HOSTLOG_DROPS] v=1 pid=7 new=1 total=3\n"]).encode()}


def phase_records():
    return {"host_phase_records.jsonl": dumps(
        dict(pid=7, inv=1, records=[dict(phase="submit", start_ns=8100, end_ns=8200, tid=9, detail=4)])) + b"\n"}


def rank_tree():
    files = {"host.3.log": span("node.submit", 1000, 50, "run_id=4 task_slot=2", pid=3, inv=4).encode()}
    for rank in range(2):
        sidecar = dict(schema_version=1, run_id=4, task_slot=2, group_size=2, group_index=rank, chip_rank=rank,
                       local_capture_index=0, endpoint_dispatch_id=1, pipeline_slot=0, pipeline_generation=1,
                       callable_digest="a" * 64, host_pid=7 + rank)
        files |= below(f"rank{rank}/d0", capture(epochs=1) | {"dispatch_identity.json": dumps(sidecar)})
        files[f"host.{7 + rank}.log"] = run(9000 + 100 * rank, root="run_id=4 dispatch_id=1 slot_id=0 generation=1",
                                            pid=7 + rank).encode()
    return files


def chrome():
    return {"trace.json": dumps({"displayTimeUnit": "ns", "traceEvents": [{"pid": 1, "tid": 2, **event} for event in (
        dict(ph="M", name="process_name", args=dict(name="host")),
        dict(ph="M", name="thread_name", args=dict(name="t")),
        dict(ph="M", name="thread_sort_index", args=dict(sort_index=3)),
        dict(ph="X", name=NAME, cat="op", ts=10, dur=50.5, bind_id=7, flow_out=True, args=dict(a=[1, dict(b=2.5)])),
        dict(ph="B", name="inner", ts=20, args=dict(detail="x")), dict(ph="E", ts=30, args=dict(n=2)),
        dict(ph="X", name="across", ts=55, dur=20), dict(ph="B", name="open", ts=90, tid=3),
        dict(ph="X", name=NAME, ts=70, dur=5, tid=3, bind_id=7, flow_in=True),
        dict(ph="i", name="mark", ts=25, s="g"), dict(ph="C", name="memory", ts=12, args=dict(heap=1.5, stack=4)),
        dict(ph="C", name="memory", ts=40, args=dict(heap=9)), dict(ph="b", name="io", id="0x1", ts=11),
        dict(ph="n", name="step", id="0x1", ts=13), dict(ph="e", id="0x1", ts=44), dict(ph="s", id=5, ts=21),
        dict(ph="t", id=5, ts=56), dict(ph="f", id=5, ts=71, tid=3, bp="e"))]})}


def speedscope():
    return {"profile.json": dumps({
        "shared": {"frames": [dict(name="main"), dict(name=NAME, file="a.c", line=9), dict(name="wait")]},
        "activeProfileIndex": 0, "profiles": [
            dict(type="sampled", name="one", unit="milliseconds", startValue=10, endValue=30,
                 samples=[[0, 1], [0, 1, 1], [], [0, 2]], weights=[1, 2.5, 3, 4]),
            dict(type="sampled", unit="bytes", samples=[[2]], weights=[64]),
            dict(type="evented", name="two", unit="milliseconds", startValue=0, endValue=20, events=[
                dict(type=kind, frame=frame, at=at)
                for kind, frame, at in (("O", 0, 0), ("O", 1, 2), ("C", 1, 5.5), ("O", 2, 7), ("C", 0, 9))])]})}


def folded():
    return {"cpu.folded": f"main;{NAME};{NAME} 12\nmain;wait_[k] 2.5\nmain 1\nmain;a b (a.c:3);{NAME} 40\n".encode()}


def varint(value):
    """Always ten bytes, so that a change in place gives any value."""
    return bytes(value >> 7 * i & 0x7F | 0x80 for i in range(9)) + bytes([value >> 63 & 1])


def message(*fields):
    """A field is a number and a value: an integer, a real, bytes, or a list of fields."""
    def short(value):
        return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80, value >> 7])

    out = b""
    for tag, value in fields:
        value = message(*value) if isinstance(value, list) else value
        if isinstance(value, bytes):
            out += short(tag << 3 | 2) + short(len(value)) + value
        elif isinstance(value, float):
            out += short(tag << 3 | 1) + struct.pack("<d", value)
        else:
            out += short(tag << 3) + (short(value) if 0 <= value < 10 else varint(value))
    return out


def perfetto():
    """The numbers are those of ms-perfetto.proto."""
    def event(time, *fields, more=()):
        return [(8, time), (10, 1), (13, 2), (11, list(fields)), *more]

    clocks = [(1, [(1, 6), (2, 1000)]), (1, [(1, 64), (2, 10), (3, 1), (4, 100)]), (1, [(1, 3), (2, 500)]), (2, 6)]
    annotations = [(4, [(1, 1), (11, [(10, b"k"), (12, [(5, 1.5)]), (12, [(17, 1)])])]), (4, [(10, b"j"), (9, b"[1]")])]
    packets = [
        [(10, 1), (13, 1), (6, clocks), (59, [(11, [(11, 2)])]),
         (12, [(table, [(1, 1), (2, NAME.encode())]) for table in (1, 2, 3, 29)])],
        [(60, [(1, 1), (3, [(1, 40), (6, b"host")]), (11, 3)])], [(60, [(1, 2), (4, [(1, 40), (2, 41), (5, b"t")])])],
        [(60, [(1, 3), (5, 1), (2, b"memory"), (8, [(3, 3), (4, 1024), (5, 1)])])],
        [(60, [(1, 4), (5, 1), (2, b"queue"), (12, 20)])], [(60, [(1, 5), (5, 4), (10, b"part")])],
        event(1000, (9, 1), (10, 1), (3, 1), (47, 1.0), *annotations), event(1500, (9, 2)),
        event(12, (9, 3), (23, b"mark"), (11, 5), (48, 1.0), more=[(58, 64)]),
        event(600, (9, 4), (11, 3), (30, 77), more=[(58, 3)]), event(1700, (9, 4), (11, 3), (44, 2.5)),
        event(1800, (23, b"old"), (6, [(2, ord("X")), (3, 20), (8, 7), (13, 2)])),
        event(1900, (23, b"io"), (6, [(2, ord("b")), (6, 5)])),
        [(50, zlib.compress(message((1, event(2000, (9, 1), (11, 4), (23, b"packed"))))))]]
    return {"trace.pftrace": message(*((1, packet) for packet in packets))}


def cerebras_run():
    return collect(cerebras.write_sample)


def npu_tasks():
    tasks = npu.make_model(blocks=1)
    return [npu.Task(f"{NAME}?t_Resize", "M2I", 5, 30, updates=[0]), *tasks]


def npu_report():
    return collect(lambda folder: npu.write_report(folder / "profiling.json", npu_tasks()))


def npu_text():
    return collect(lambda folder: npu.write_text(folder / "report.txt", npu_tasks()))


def npu_raw(device):
    return collect(npu.RawProfile(npu_tasks()[device != "50xx":], device).write)
