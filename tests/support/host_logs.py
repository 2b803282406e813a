"""Small made-up host logs and rank trees."""

import json

WALL = "chip.run.runner_run.device_wall"


def span(name, ts, dur, attributes="", pid=7, inv=1, depth=None):
    depth = max(name.count(".") - 1, 0) if depth is None else depth
    return (f"[T0x1][TIMING] emit: [STRACE] v=1 pid={pid} tid={pid} inv={inv} hid=AB depth={depth} name={name} "
            f"ts={ts} dur={dur} {attributes}\n")


def run(start, sched=500, root="", **call):
    return (span(WALL + ".sched", 700, sched, "clk=dev", **call) + span(WALL, 0, 2000, "clk=dev", **call)
            + span("chip.run.runner_run", start, 5000, **call) + span("chip.run", start - 1000, 8000, root, **call))


class HostFiles:
    """For a ScratchTest."""

    def write(self, name, text):
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text if isinstance(text, str) else json.dumps(text))
        return path

    def write_capture(self, folder, **more):
        return self.write(f"{folder}/chip_swimlane_records.json", {
            "chip_swimlane_level": 3, "metadata": {"clock_freq_hz": 10**9, "core_types": ["aic"]},
            "aicore_tasks": [[0, 1, 1, 1000400, 1000600]],
            "aicpu_scheduler_phases": [[{"kind": "dispatch", "start_cycles": 1000300, "end_cycles": 1000700}]],
            **more})

    def write_tree(self, sidecars=False, **more):
        for rank in range(2):
            self.write_capture(f"tree/rank{rank}/d0")
            self.write(f"tree/host.{7 + rank}.log",
                       run(2000000 + 100 * rank, root="run_id=4 dispatch_id=1 slot_id=0 generation=1", pid=7 + rank))
            if sidecars:
                self.write(f"tree/rank{rank}/d0/dispatch_identity.json", {
                    "schema_version": 1, "run_id": 4, "task_slot": 2, "group_size": 2, "group_index": rank,
                    "chip_rank": rank, "local_capture_index": 0, "endpoint_dispatch_id": 1, "pipeline_slot": 0,
                    "pipeline_generation": 1, "callable_digest": "a" * 64, "host_pid": 7 + rank, **more})
        self.write("tree/host.3.log", span("node.submit", 1990000, 50, "run_id=4 task_slot=2", pid=3, inv=4))
