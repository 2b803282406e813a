import gzip
import io
import json
import os
import shutil
import signal
import subprocess
import tarfile
import zipfile

from support.desktop import wait_for
from support.programs import CLI, SAMPLE, ScratchTest

STACKS = b"main;work 3\n"


class ArchiveTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.scratch / "tmp"
        self.temporary.mkdir()

    def cli(self, *arguments, status=0):
        done = super().cli(*arguments, status=status, TMPDIR=str(self.temporary))
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertNotIn(f"{self.temporary}/", done.stdout + done.stderr)
        return done

    def pack(self, name, *folders):
        with tarfile.open(self.scratch / name, "w:gz") as archive:
            for folder in folders:
                archive.add(SAMPLE, folder)

    def pack_members(self, name, *members):
        with tarfile.open(self.scratch / name, "w:gz") as archive:
            for path, content, attributes in members:
                member = tarfile.TarInfo(path)
                member.size = len(content)
                for key, value in attributes.items():
                    setattr(member, key, value)
                archive.addfile(member, io.BytesIO(content))

    def test_each_kind_reads_as_the_folder_does(self):
        self.pack("wrapped.tar.gz", "outputs/run")
        self.pack("bare.tgz", ".")
        subprocess.run(["tar", "--zstd", "-cf", self.scratch / "run.tar.zst", "-C", SAMPLE, "."], check=True)
        shutil.make_archive(self.scratch / "run", "zip", SAMPLE.parent, SAMPLE.name)
        for name in ("wrapped.tar.gz", "bare.tgz", "run.tar.zst", "run.zip"):
            self.assertEqual(self.cli("stats", name, "--format=csv").stdout,
                             self.cli("stats", SAMPLE, "--format=csv").stdout)
            self.cli("info", name)
            self.cli(name)

    def test_a_single_trace(self):
        with zipfile.ZipFile(self.scratch / "trace.zip", "w") as archive:
            archive.writestr("trace.json", json.dumps([{"ph": "X", "name": "work", "ts": 0, "dur": 8}]))
            archive.writestr("__MACOSX/._trace.json", "attributes")
        self.assertIn("work", self.cli("top", "trace.zip").stdout)

    def test_one_of_several_runs_can_be_named(self):
        self.pack("runs.tar.gz", "outputs/a", "outputs/b")
        self.assertIn("outputs/a, outputs/b", self.cli("stats", "runs.tar.gz", status=1).stderr)
        self.cli("stats", "runs.tar.gz/outputs/b")
        self.assertIn("runs.tar.gz/c:", self.cli("stats", "runs.tar.gz/c", status=1).stderr)
        self.cli("stats", "runs.tar.gz/../..", status=1)
        self.assertIn("unpack the archive",
                      self.cli("critical-path", "runs.tar.gz", "--report", "path.md", status=1).stderr)

    def test_output_goes_beside_the_archive_and_never_over_it(self):
        self.pack("run.tar.gz", "run")
        self.cli("critical-path", "run.tar.gz", "--report", "path.md")
        self.assertTrue((self.scratch / "path.md").exists())
        self.assertIn("never overwritten", self.cli("stats", "run.tar.gz", "-o", "run.tar.gz", status=1).stderr)

    def test_members_stay_inside(self):
        victim = self.scratch / "victim"
        victim.write_text("intact")
        self.pack_members(
            "run.tar.gz",
            ("1.folded", STACKS, {}),
            ("../../../victim", b"x", {}),
            ("a/../../../../victim", b"x", {}),
            (str(victim), b"x", {}),
            ("link", b"", {"type": tarfile.SYMTYPE, "linkname": str(self.scratch)}),
            ("link/victim", b"x", {}),
            ("hard", b"", {"type": tarfile.LNKTYPE, "linkname": str(victim)}),
            ("hard", b"x", {}),
            ("2.folded", b"", {"type": tarfile.FIFOTYPE}),
            ("deep/" * 100 + "x", b"x", {}))
        done = self.cli("top", "run.tar.gz")
        self.assertIn("work", done.stdout)
        self.assertIn("6 members", done.stderr)
        self.assertEqual(victim.read_text(), "intact")

    def test_refusals_name_the_archive(self):
        self.pack("whole.tar.gz", "run")
        whole = (self.scratch / "whole.tar.gz").read_bytes()
        (self.scratch / "cut.tar.gz").write_bytes(whole[:len(whole) // 2])
        (self.scratch / "text.zip").write_text("no archive")
        self.pack_members("broken.tar.gz", ("run/deps.json", b'{"edges": [}', {}))
        huge = tarfile.TarInfo("1.folded")
        huge.size = 1 << 40
        (self.scratch / "huge.tar.gz").write_bytes(gzip.compress(huge.tobuf() + bytes(4096)))
        folder = tarfile.TarInfo("folder")
        folder.type = tarfile.DIRTYPE
        (self.scratch / "many.tar.gz").write_bytes(gzip.compress(folder.tobuf() * 50001, 1))
        for name, words in (("cut.tar.gz", ": cannot read"), ("text.zip", ": cannot read"),
                            ("broken.tar.gz", "/run/deps.json"), ("huge.tar.gz", ": it unpacks to more than 256"),
                            ("many.tar.gz", ": it has more than 50000")):
            self.assertIn(name + words, self.cli("info", name, status=1).stderr)

    def test_the_folder_goes_when_the_command_is_killed(self):
        self.pack_members("run.tar.gz", ("1.folded", STACKS, {}))
        # Nothing reads this pipe, so the command waits there.
        os.mkfifo(self.scratch / "pipe")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with subprocess.Popen([CLI, "top", "run.tar.gz", "-o", "pipe"], cwd=self.scratch,
                                  env={**os.environ, "TMPDIR": str(self.temporary)},
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as command:
                wait_for(lambda: list(self.temporary.glob("*/*/1.folded")), "the unpacked file")
                command.send_signal(number)
            wait_for(lambda: not list(self.temporary.iterdir()), "the folder to go")
