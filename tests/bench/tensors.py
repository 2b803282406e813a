"""Generates an args dump."""

import json
import random
import struct

BLOCK = 262147  # a prime, so that rows differ


def write_square(path, side, seed):
    """One FLOAT32 tensor of normal values."""
    generator = random.Random(seed)
    block = struct.pack(f"<{BLOCK}f", *(generator.gauss(0, 1) for _ in range(BLOCK)))
    size = 4 * side * side
    path.mkdir(parents=True, exist_ok=True)
    with open(path / "args.bin", "wb") as payload:
        for done in range(0, size, len(block)):
            payload.write(block[:size - done])
    record = {"task_id": "0x1", "role": "input", "stage": "before_dispatch", "arg_index": 0, "dtype": "FLOAT32",
              "shape": [side, side], "bin_offset": 0, "bin_size": size}
    (path / "args_dump.json").write_text(json.dumps({"bin_file": "args.bin", "args": [record]}))
