"""Runs of the Cerebras simulator: tiles that call functions and pass wavelets east, under much backpressure."""

import json
import math
import random
import struct

from support import cerebras

PACKET_SIZE = 4096
N_BEHAVIOURS = 7
FUNCTIONS = [f"kernel_{index}" for index in range(24)]
CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}
LAYOUTS = {**cerebras.EVENTS, cerebras.BACKPRESSURE: dict(cycle=8, tile_index=4, back_pressure=8, link=4)}
# Each tile repeats one of a few behaviours, with its own numbers in place of these.
ANY_TILE, ANY_ROW = 0xFEDCBA98, 0xF1E2D3C4


def record(event, **values):
    values["tile_index"] = ANY_TILE
    return struct.pack("<QQ", list(LAYOUTS).index(event), 0) + b"".join(
        struct.pack("<" + CODES[size], values.get(name, 0)) if size else values[name].encode() + b"\0"
        for name, size in LAYOUTS[event].items())


def behave(rng):
    """Yields the records of one instruction at a time."""
    stack, cycle, level = [], 0, 0
    for uid in range(2**31):
        cycle += rng.randrange(1, 5) if stack else rng.randrange(1, 80)
        move = rng.random() if stack else 0
        if move < 0.11 and len(stack) < 5:
            stack.append([rng.randrange(len(FUNCTIONS)), 0])
        function, word = stack[-1]
        leaves = move > 0.89
        stack[-1][1] = word % 15 + 1
        records = [record(cerebras.DISPATCH, cycle=cycle, uid=uid, inst_ptr=0x80 + 16 * function + word,
                          inst_bin=cerebras.RETURN if leaves else rng.getrandbits(24), task_color=stack[0][0] % 4,
                          term_op=int(leaves and len(stack) == 1), name=rng.choice(["FMACS", "LD16", "ADD16"]))]
        del stack[len(stack) - leaves:]
        records += [record(cerebras.PIPE, cycle=cycle + stage, uid=uid, stage=stage, dest=rng.getrandbits(16))
                    for stage in (3, 6)]
        if uid % 3:
            records.append(record(cerebras.WAVELET, cycle=cycle, ident=ANY_ROW << 32 | uid, fields=uid // 50 % 8))
        for sample in range(8):
            level = min(max(level + rng.choice((-1, 1)), 0), 15)
            records.append(record(cerebras.BACKPRESSURE, cycle=cycle, back_pressure=level, link=(uid + sample) % 5))
        yield len(records), b"".join(records)


def write_run(path, n_events, seed, n_tiles=256):
    def declare(fields):
        return cerebras.declare([(name, size, 1) for name, size in fields.items()])

    side, traces = math.isqrt(n_tiles), path / "simfab_traces"
    traces.mkdir(parents=True)
    cerebras.write_program(path / "out/bin/pe.elf", FUNCTIONS, width=side, height=side)
    (traces / "global_simdata.json").write_text(json.dumps({"xsize": side, "ysize": side}))
    (traces / "metadata").write_text(cerebras.describe(
        declare(dict(magic=4)), declare(dict(packet_size=8, content_size=8)), declare(dict(id=8, timestamp=8)),
        [(number, event, declare(fields)) for number, (event, fields) in enumerate(LAYOUTS.items())]))

    behaviours = [behave(random.Random(seed * N_BEHAVIOURS + index)) for index in range(N_BEHAVIOURS)]
    header, word = struct.Struct("<IQQ"), struct.Struct("<I").pack
    content = b""
    with open(traces / "stream0", "wb") as stream:
        def flush():
            start = header.pack(0xC1FC1FC1, 8 * PACKET_SIZE, 8 * (header.size + len(content)))
            stream.write((start + content).ljust(PACKET_SIZE, b"\0"))

        while n_events > 0:
            steps = [next(behaviour) for behaviour in behaviours]
            for tile in range(side * side):
                count, records = steps[tile % N_BEHAVIOURS]
                if header.size + len(content) + len(records) > PACKET_SIZE:
                    flush()
                    content = b""
                content += records.replace(word(ANY_TILE), word(tile)).replace(word(ANY_ROW), word(tile // side))
                n_events -= count
        flush()


def write_wide_run(path, n_events, seed):
    write_run(path, n_events, seed, n_tiles=10_000)
