"""Past a limit the refusal names it, and huge numbers in a small file cost nothing: under caps on memory and time."""

import gzip
import re
import resource
import unittest
import zlib

from support import cerebras, examples
from support.programs import IS_SANITIZED, ScratchTest

MIB = 1 << 20
HUGE = 2**31 - 1


def cap(mebibytes):
    """The sanitizers reserve terabytes of addresses, and take many times as long."""
    return {} if IS_SANITIZED else {resource.RLIMIT_DATA: mebibytes * MIB, resource.RLIMIT_CPU: 20}


def claim(files, *changes):
    """Each change is a pattern and its replacement, and must apply to some file."""
    for old, new in changes:
        changed = {name: re.sub(old.encode(), new.encode(), content) for name, content in files.items()}
        assert changed != files, old
        files = changed
    return files


class LimitTest(ScratchTest):
    def cli(self, *arguments, status=0, mebibytes=300):
        return super().cli(*arguments, status=status, limits=cap(mebibytes))

    def refuse(self, files, *words, command=("info",), opened=None, **how):
        examples.write(self.scratch, files)
        message = self.cli(*command, opened or next(iter(files)), status=1, **how).stderr
        for word in words:
            self.assertIn(word, message)

    def test_gzip_bombs(self):
        for name, start, filler in (("trace.json", b'{"traceEvents": [', b" "), ("deps.json", b'{"edges": [', b" "),
                                    ("a.folded", b"a 1\n", b"#" * 65535 + b"\n"), ("host.1.log", b"", b"\0")):
            with self.subTest(name):
                bomb = gzip.compress(start) + gzip.compress(filler * (8 * MIB // len(filler))) * 1000
                self.refuse({f"{name}/{name}": bomb}, name, "limit of 500 times", "uncompressed",
                            opened=name if name == "host.1.log" else None)

    def test_compressed_packets(self):
        def packet(size):
            padding = b"\xa2\x06" + examples.varint(size)[:3] + bytes([size >> 21]) + bytes(size)
            inner = b"\x0a" + examples.varint(len(padding))[:3] + bytes([len(padding) >> 21]) + padding
            packed = zlib.compress(inner)
            body = b"\x92\x03" + examples.varint(len(packed))[:3] + b"\0" + packed
            return b"\x0a" + examples.varint(len(body))[:3] + b"\0" + body

        start = examples.perfetto()["trace.pftrace"]
        self.refuse({"one": start + packet(65 * MIB)}, "limit of 64 MiB")
        self.refuse({"many": start + packet(4 * MIB) * 1000}, "limit of 500 times")

    def test_nesting_and_depth(self):
        self.refuse({"a.json": b'{"edges": [], "a": ' + b"[" * (MIB + 1)}, "limit of 1048576")
        self.refuse({"a.folded": b"a;" * 4 * MIB + b"a 1\n"}, "limit of 4194304 frames")
        self.refuse(claim(examples.dump(), (r"\[2, 3\]", str([1] * 9))), "shape", "8 dimensions",
                    opened="args_dump/args_dump.json")

    @unittest.skipIf(IS_SANITIZED, "half a gigabyte takes minutes")
    def test_long_lines_and_values(self):
        for name, start, words in (("a.folded", b"a 1\n", "line 2 is longer than the limit of 256 MiB"),
                                   ("a.json", b'[{"name": "', "longer than the limit of 256 MiB")):
            with self.subTest(name), open(self.scratch / name, "wb") as file:
                file.write(start)
                file.truncate(1 << 36)
                self.assertIn(words, self.cli("info", name, status=1, mebibytes=1500).stderr)

    def test_large_small_files(self):
        examples.write(self.scratch, examples.deps() | {"kernel_config.py": b""})
        with open(self.scratch / "kernel_config.py", "wb") as file:
            file.truncate(1 << 36)
        self.assertIn("limit of 64 MiB", self.cli("deps", ".", "-k", "kernel_config.py", status=1).stderr)

    def test_times(self):
        self.refuse(claim(examples.capture(), (",1200,", f",{2**61},")), "limit of 2^61")
        self.refuse(claim(examples.capture(), (r",1\d\d\d,2,", f",{2**61 - 1},2,")), "add up", "limit of 2^62")
        self.refuse(claim(examples.chrome(), ('"ts":90', '"ts":4e15'), ('"ts":10,', '"ts":-4e15,')), "146 years")

    def test_a_vast_group_of_ranks(self):
        self.refuse(claim(examples.rank_tree(), ('"group_size":2', f'"group_size":{HUGE}')), "incomplete",
                    command=["ranks"], opened=".", mebibytes=50)

    def test_many_tiny_runs_of_a_large_graph(self):
        rows = [[0, 1, 1, 10 * epoch + 1, 10 * epoch + 5, 0, epoch] for epoch in range(5000)]
        files = examples.capture(aicore_tasks=rows, scheduler_tasks=None)
        files["deps.json"] = examples.dumps({"edges": [[task, task + 1] for task in range(5000)]})
        self.refuse(files, "limit of 256 tasks and edges", command=["critical-path"], mebibytes=50)

    def test_claimed_tiles(self):
        self.write_vast_grid(self.scratch / "run", side=4096)
        self.assertIn("limit of 2097152 tiles", self.cli("info", "run", status=1, mebibytes=50).stderr)

    @unittest.skipIf(IS_SANITIZED, "the sanitizers cannot run under a cap on memory")
    def test_running_out_of_memory(self):
        self.refuse({"a.folded": b"a;" * 4_000_000 + b"a 1\n"}, "out of memory", mebibytes=60)

    def test_huge_claims(self):
        run = examples.simpler_run()
        reports = [["info"], ["summary"], ["critical-path"], ["overhead"], ["stats"], ["what-if"],
                   ["deps", "--edge-mode", "reduced_dataflow", "--show-tensor-info"],
                   ["wait-reduction", "--bl", str(2**62)]]
        exports = [["export", "--to", kind, "-o", "out"] for kind in ("chrome", "svg", "html")]
        shape = f"[{2**20}, {2**20}, {2**20}]"
        for name, files, commands in (
            ("core", claim(run, (r"\[3,", f"[{HUGE},")), reports + exports),
            ("epoch", claim(run, (r",1\]", f",{2**62}]")), reports + exports),
            ("threads", claim(run, (r'"scheduler_id":0', f'"scheduler_id":{2**62}'),
                              (r"\[0,0,0,0\]", f"[0,{HUGE},0,0]")), reports + exports),
            ("blocks", claim(run, ('"block_num":2', f'"block_num":{HUGE}')), reports + exports),
            ("kernel", claim(run, (r'"kernel_ids":\[0', f'"kernel_ids":[{HUGE}')), reports + exports),
            ("view", claim(run, (r"\[4,8\]", f"[{2**40},{2**20}]"), (r"\[16,1\]", f"[{2**22},2]")), reports + exports),
            ("tensor", claim(examples.dump(), (r"\[2, 3\]", shape), ('"bin_size": 4,', f'"bin_size": {2**62},')),
             [["args"], ["args", "--index", "0"], ["args", "--index", "0", "--format", "json"],
              ["args", "--export", "-o", "txt"]]),
            ("depth", claim(examples.host_log(), (r"depth=\d", f"depth={2**62}"), ("slot_id=1", f"slot_id={2**62}")),
             [["info"], ["top"], ["host-timing", "--tree"], *exports[:2]]),
            ("dots", claim(examples.host_log(), (r"\.sched", ".a" * MIB)), [["host-timing", "--tree"]]),
            ("weight", claim(examples.folded(), (" 40", " 1" + "0" * 150)), [["top"], exports[1]]),
            ("grid", examples.collect(self.write_vast_grid),
             [["info"], ["tiles"], ["fabric"], ["top"], ["channels"], *exports[:2]]),
        ):
            examples.write(self.scratch / name, files)
            for command in commands:
                with self.subTest(name=name, command=command):
                    self.cli(command[0], name, *command[1:], mebibytes=150)

    @staticmethod
    def write_vast_grid(run, side=2):
        """The last of sixteen million tiles is busy for centuries."""
        last = dict(tile_index=2**24 - 1, inst_ptr=0x80, name="mov")
        cerebras.write_trace(run, [(cerebras.DISPATCH, dict(cycle=cycle, **last)) for cycle in (0, 2**60)]
                             + [(cerebras.BACKPRESSURE, dict(cycle=cycle, back_pressure=1, **last))
                                for cycle in (0, 2**60)])
        cerebras.write_program(run / "out/bin/pe.elf", ["main"], side, side)
        (run / "simfab_traces/global_simdata.json").write_text('{"xsize": 4096, "ysize": 4096}')
