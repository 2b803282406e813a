"""Writes small args dumps."""

import json
import math
import struct


def record(task, position, role, stage, dtype, shape, data=b"", **more):
    return {"task_id": f"0x{task:016x}", "arg_index": position, "role": role, "dtype": dtype, "shape": shape,
            "stage": {"before": "before_dispatch", "after": "after_completion"}[stage], "data": data, **more}


def floats(*values):
    return struct.pack(f"<{len(values)}f", *values)


def write_dump(run, records, **manifest):
    """Returns the folder of a dump of records, in the run directory."""
    folder = run / "args_dump"
    folder.mkdir(parents=True)
    payload, listed = bytearray(), []
    for each in map(dict, records):
        data = each.pop("data")
        listed.append({"bin_offset": len(payload), "bin_size": len(data), **each})
        payload += data
    (folder / "args.bin").write_bytes(payload)
    (folder / "args_dump.json").write_text(json.dumps({"bin_file": "args.bin", "args": listed, **manifest}))
    return folder


def make_spoilt_chain(tasks=(1, 2, 3)):
    """The second of three tasks puts a NaN at [1, 20, 7] of a tensor in place, and the third passes it on."""
    shape = [2, 48, 64]
    clean = [math.sin(i % 64 / 7) * math.cos(i // 64 / 9) for i in range(math.prod(shape))]
    spoilt = list(clean)
    spoilt[(48 + 20) * 64 + 7] = math.nan
    spoilt[1] += 2
    first, second, third = tasks
    return [record(first, 0, "output", "after", "FLOAT32", shape, floats(*clean)),
            record(second, 0, "inout", "before", "FLOAT32", shape, floats(*clean)),
            record(second, 0, "inout", "after", "FLOAT32", shape, floats(*spoilt)),
            record(third, 0, "input", "before", "FLOAT32", shape, floats(*spoilt)),
            record(third, 1, "output", "after", "FLOAT32", [4, 4], floats(1, 2, 3, 4, math.inf, math.nan),
                   truncated=True)]
