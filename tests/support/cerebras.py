"""Writes small runs of the Cerebras simulator, in CTF layouts that a seed varies."""

import json
import random
import struct

WIDTH = 4
RETURN, JUMP = 0x6D8003C0, 0x6D800040
# Each field with its least size in bytes; 0 is a string.
EVENTS = {
    "hwm_dispatch_trace_entry": dict(cycle=8, tile_index=4, uid=4, inst_bin=4, inst_ptr=2, task_color=1, term_op=1,
                                     name=0),
    "hwm_pipe_trace_entry": dict(cycle=8, tile_index=4, uid=4, dest=4, src0=4, src1=4, src2=4, stage=1, imm=1),
    "wavelet_trace_entry": dict(cycle=8, ident=8, tile_index=4, index=2, data=2, fields=4),
    "backpressure_trace_entry": dict(cycle=8, tile_index=4, back_pressure=4, link=1),
    "unknown_entry": dict(note=0, cycle=8),
}
DISPATCH, PIPE, WAVELET, BACKPRESSURE, UNKNOWN = EVENTS


def vary(fields, rng):
    """Returns (name, size, alignment) for each field, in some order."""
    varied = [(name, size and rng.choice([wider for wider in (1, 2, 4, 8) if wider >= size]),
               rng.choice((1, 2, 4, 8)) if size else 1) for name, size in fields.items()]
    rng.shuffle(varied)
    return varied


def declare(fields):
    return "struct { " + " ".join(
        f"integer {{ size = {8 * size}; align = {8 * align}; signed = false; }} {name};" if size else f"string {name};"
        for name, size, align in fields) + " } align(1)"


def describe(header, context, record, events):
    """Returns metadata, given its structs. Each of the events is an id, a name and a struct."""
    return (f"/* CTF 1.8 */\ntrace {{ major = 1; minor = 8; byte_order = le; packet.header := {header}; }};\n"
            f"stream {{ packet.context := {context}; event.header := {record}; }};\n" + "".join(
                f'event {{ id = {number}; name = "{name}"; fields := {fields}; }};\n'
                for number, name, fields in events))


def pack(packet, fields, values):
    packet += b"\xa5" * (-len(packet) % max(align for _, _, align in fields))
    for name, size, align in fields:
        packet += b"\xa5" * (-len(packet) % align)
        packet += values.get(name, 0).to_bytes(size, "little") if size else values.get(name, "").encode() + b"\0"


def write_trace(run, events, seed=0):
    """Each of the events is a name and a dictionary of values."""
    rng = random.Random(seed)
    layouts = {name: vary(fields, rng) for name, fields in EVENTS.items()}
    ids = dict(zip(EVENTS, rng.sample(range(200), len(EVENTS))))
    header, context = [("magic", 4, 1)], vary(dict(packet_size=4, content_size=4), rng)
    record = vary(dict(id=1, timestamp=8), rng)
    traces = run / "simfab_traces"
    traces.mkdir(parents=True)
    (traces / "global_simdata.json").write_text(json.dumps({"xsize": WIDTH, "ysize": 2}))
    (traces / "metadata").write_text(describe(declare(header), declare(context), declare(record),
                                              [(ids[name], name, declare(fields)) for name, fields in layouts.items()]))

    def begin(**sizes):
        packet = bytearray()
        pack(packet, header, {"magic": 0xC1FC1FC1})
        pack(packet, context, sizes)
        return packet

    with open(traces / "stream0", "wb") as stream:
        for first in range(0, len(events), 7):
            packet, tail = begin(), rng.randrange(20)
            for name, values in events[first:first + 7]:
                pack(packet, record, {"id": ids[name]})
                pack(packet, layouts[name], values)
            start = begin(content_size=8 * len(packet), packet_size=8 * (len(packet) + tail))
            stream.write(start + packet[len(start):] + b"\xa5" * tail)


def write_program(path, functions, width=1, height=1, flags=2):
    """The functions are 32 bytes each, from the address 0x100. It runs on a rectangle of tiles from tile 0."""
    names, symbols = b"\0", bytes(24)
    for index, name in enumerate(functions):
        symbols += struct.pack("<IBBHQQ", len(names), 0x12, 0, 1, 0x100 + 32 * index, 32)
        names += name.encode() + b"\0"
    body = 64 + 56 + 3 * 64
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        struct.pack("<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1", 2, 0, 1, 0, 64, 120, flags, 64, 56, 1, 64, 3, 2)
        + struct.pack("<IIQQQQQQ", 1, 0, 0, 0, height << 20 | width, 0, 0, 0) + bytes(64)
        + struct.pack("<IIQQQQIIQQ", 0, 2, 0, 0, body, len(symbols), 2, 1, 8, 24)
        + struct.pack("<IIQQQQIIQQ", 0, 3, 0, 0, body + len(symbols), len(names), 0, 0, 1, 0) + symbols + names)


def write_sample(run):
    """Tile 0 runs a task that suspends two calls deep and resumes. One wavelet crosses three tiles."""
    functions = ["main", "outer", "wait", "scheduler"]
    steps = [(0, "main", 0, 0), (10, "outer", 0, 0), (30, "wait", 0, 0), (35, "wait", 1, None),
             (100, "scheduler", 0, 0), (104, "scheduler", 1, JUMP), (108, "wait", 2, 0), (110, "wait", 3, RETURN),
             (120, "outer", 2, RETURN), (150, "main", 2, None)]
    events = [(DISPATCH, dict(cycle=cycle, uid=cycle, inst_ptr=0x80 + 16 * functions.index(name) + word, task_color=3,
                              inst_bin=encoding or 0, term_op=int(encoding is None), name="mov"))
              for cycle, name, word, encoding in steps]
    events += [(PIPE, dict(cycle=11 + n, uid=10, stage=6, dest=n, src0=0xFFFFFFFF)) for n in range(3)]
    events += [(WAVELET, dict(cycle=20 + 9 * tile, tile_index=tile, ident=2**63 + 1, fields=5)) for tile in range(3)]
    events += [(BACKPRESSURE, dict(cycle=cycle, tile_index=1, back_pressure=cycle % 7)) for cycle in (5, 6, 47)]
    write_trace(run, events)
    write_program(run / "out/bin/pe.elf", functions)
    return run
