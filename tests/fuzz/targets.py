"""The fuzzer's targets. Each is a set of seeds: bundles (see ms-bundle.h) that begin with the file to mutate."""

import gzip
import io
import tarfile
import zipfile
from typing import Callable, NamedTuple

from support import examples, npu
from support.examples import RECORDS, below


def bundle(files, first=""):
    names = sorted(files, key=lambda name: not name.endswith(first))
    return b"".join(b"@@ %s\n%s\n" % (name.encode(), files[name]) for name in names)


def in_run(files, first="", before=()):
    return bundle(below("run", files) | below("before", dict(before)), f"run/{first}" if first else "")


def alone(files):
    """With itself to be compared with."""
    return bundle(files | {"before": next(iter(files.values()))})


def captures():
    saved = dict(status="bounded", device_anchor_cycles=1000, host_anchor_ns=9100, host_anchor_min_ns=9000,
                 host_anchor_max_ns=9900)
    return [in_run(examples.simpler_run(), RECORDS), in_run(examples.old_capture()),
            in_run(examples.simpler_run(epochs=1), RECORDS, before=examples.simpler_run(epochs=1)),
            in_run(examples.host_built_run(), RECORDS), in_run(examples.host_built_run(clock_alignment=saved), RECORDS)]


def graphs():
    return [in_run(examples.deps()), in_run(examples.simpler_run(epochs=1), "deps.json"),
            in_run(examples.host_built_run(), "deps.json"), in_run({"deps.json": b'{"edges":[[1,2],[2,3],[1,3]]}'})]


def texts():
    text = rb'[{"a":[1,-2.5e3,"7",true,null,NaN,-Infinity],"b\n\u00e9\ud83d\ude00":{}},"0x1f",18446744073709551615]'
    return [bundle({"scanner.json": each}) for each in (text, text[:-1] + b",]", text.decode().encode("utf-16"))]


def containers():
    files = examples.folded() | below("b", examples.name_map())
    tar, packed = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as tarred, zipfile.ZipFile(packed, "w") as zipped:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tarred.addfile(member, io.BytesIO(content))
            zipped.writestr(zipfile.ZipInfo(name), content)
    stacks = files["cpu.folded"]
    return [bundle({name: content}) for name, content in (
        ("a.tar", tar.getvalue()[:3072]), ("a.zip", packed.getvalue()), ("a", stacks),
        ("a", gzip.compress(stacks, 0, mtime=0) * 2), ("a", stacks.decode().encode("utf-16")),
        ("a", b'{"$schema":"x","version":1,"a":[],"edges":[[1,2]]}'))]


class Target(NamedTuple):
    reader: str  # the folder of model/ whose strings make its dictionary
    seeds: Callable[[], list[bytes]]


TARGETS = {
    "json": Target("io", texts),
    "capture": Target("formats/simpler", captures),
    "deps": Target("formats/simpler", graphs),
    "name-map": Target("formats/simpler", lambda: [in_run(examples.simpler_run(epochs=1), "name_map.json")]),
    "kernel-config": Target("formats/simpler", lambda: [in_run(examples.kernel_config() | examples.deps())]),
    "args-dump": Target("formats/args-dump", lambda: [
        in_run(examples.dump() | more, f"args_dump/{name}")
        for more, name in (({}, "args_dump.json"), ({}, "args.bin"), (examples.deps(), "args_dump.json"))]),
    "host-log": Target("formats/simpler-host", lambda: [
        in_run(examples.host_log(), before=examples.host_log()), in_run(examples.phase_records() | examples.host_log()),
        in_run(examples.host_built_run(), "host.7.log")]),
    "ranks": Target("formats/simpler-ranks", lambda: [
        in_run(examples.rank_tree(), name)
        for name in ("rank0/d0/dispatch_identity.json", f"rank0/d0/{RECORDS}", "host.7.log", "host.3.log")]),
    "chrome": Target("formats/trace-event", lambda: [alone(examples.chrome())]),
    "perfetto": Target("formats/perfetto", lambda: [alone(examples.perfetto())]),
    "speedscope": Target("formats/stacks", lambda: [alone(examples.speedscope())]),
    "folded": Target("formats/stacks", lambda: [
        alone(examples.folded()), bundle({"diff.folded": b"a;b 1 2\na 30 4\n"}),
        in_run(examples.folded() | {"second.folded": b"main;x 3\n"})]),
    "ctf-metadata": Target("formats/cerebras", lambda: [
        in_run(examples.cerebras_run(), f"simfab_traces/{name}") for name in ("metadata", "global_simdata.json")]),
    "ctf-stream": Target("formats/cerebras", lambda: [
        in_run(examples.cerebras_run(), name) for name in ("simfab_traces/stream0", "out/bin/pe.elf")]),
    "npu-report": Target("formats/npu", lambda: [alone(examples.npu_report())]),
    "npu-text": Target("formats/npu", lambda: [alone(examples.npu_text())]),
    "npu-blob": Target("formats/npu", lambda: [in_run(examples.npu_raw(each), "model.blob") for each in npu.DEVICES]),
    "npu-counters": Target("formats/npu", lambda: [
        in_run(examples.npu_raw(each), "profiling.out") for each in npu.DEVICES]),
    "detection": Target("formats", containers),
}
