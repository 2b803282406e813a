"""Small simpler runs, given by their durations."""

import json


def write_chain(folder, *runs):
    """Each run is the microseconds of load, gemm and store, which follow one another on one core."""
    folder.mkdir(parents=True, exist_ok=True)
    rows, now = [], 100
    for epoch, durations in enumerate(runs):
        for task, duration in enumerate(durations, 1):
            rows.append([0, task, task, now, now + duration, 0, epoch])
            now += duration + 10
    for name, content in {
        "chip_swimlane_records.json": {"chip_swimlane_level": 1, "aicore_tasks": rows,
                                       "metadata": {"clock_freq_hz": 1_000_000, "core_types": ["aic"]}},
        "deps.json": {"tasks": [{"task_id": str(task + 1), "kernel_ids": [task, -1, -1]} for task in range(3)],
                      "edges": [{"pred": "1", "succ": "2"}, {"pred": "2", "succ": "3"}]},
        "name_map.json": {"callable_id_to_name": {"0": "load", "1": "gemm", "2": "store"}},
    }.items():
        (folder / name).write_text(json.dumps(content))
    return folder
