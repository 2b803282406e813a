"""Trouble with files, pipes and disks ends in a message, and leaves nothing behind."""

import os
import resource
import shutil
import signal
import subprocess
import tarfile
from pathlib import Path

from support import examples
from support.programs import CLI, SAMPLE, ScratchTest

NOBODY = 65534
RUNS = {
    "capture": examples.simpler_run() | examples.dump() | examples.host_log(),
    "ranks": examples.rank_tree(),
    "folded": examples.folded(),
    "cerebras": examples.cerebras_run(),
    "npu": examples.npu_raw("40xx"),
}


def is_reading(process, path):
    try:
        return any(link.readlink() == path for link in Path(f"/proc/{process.pid}/fd").iterdir())
    except OSError:
        return False


def stop_while_reading(process, path):
    """Returns False if the process ended first."""
    while process.poll() is None:
        if is_reading(process, path):
            process.send_signal(signal.SIGSTOP)
            os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            if is_reading(process, path):
                return True
            process.send_signal(signal.SIGCONT)
    return False


class FaultTest(ScratchTest):
    def start(self, *arguments, **how):
        return self.enterContext(subprocess.Popen(
            [CLI, *arguments], cwd=self.scratch, encoding="utf-8", env={**os.environ, "LC_ALL": "C.UTF-8"},
            **{"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **how}))

    def finish(self, process, *statuses):
        """Returns its messages, which must all be its own."""
        try:
            messages = process.communicate(timeout=120)[1]
        finally:
            process.kill()
        self.assertIn(process.returncode, statuses, messages)
        self.assertRegex(messages, r"\A(makespan-cli: .*\n)%s\Z" % ("+" if process.returncode == 1 else "*"))
        self.assertEqual(list(self.scratch.glob(".makespan-*")), [])
        return messages

    def test_a_file_that_changes_while_it_loads(self):
        def replace(path):
            path.with_name("new").write_bytes(b"[1, 2")
            path.with_name("new").rename(path)

        for files in (examples.capture(), examples.deps(), examples.chrome(), examples.speedscope(), examples.folded(),
                      examples.host_log()):
            (name, content), = files.items()
            path = self.scratch.resolve() / name
            for change in (lambda path: os.truncate(path, 30), replace, Path.unlink):
                with self.subTest(name=name, change=change.__name__):
                    for _ in range(50):
                        path.write_bytes(content[:1] + (b" " * 1023 + b"\n") * 8000 + content[1:])
                        process = self.start("info", name)
                        if stop_while_reading(process, path):
                            break
                        self.finish(process, 0)
                    else:
                        self.fail("it was never caught reading")
                    change(path)
                    process.send_signal(signal.SIGCONT)
                    self.finish(process, 0, 1)
            path.unlink(missing_ok=True)

    def test_each_file_of_a_run_as_something_else(self):
        for kind, files in RUNS.items():
            for name in files:
                for make in (os.mkfifo, os.mkdir, lambda path: path.symlink_to(path.name)):
                    with self.subTest(kind=kind, name=name, make=make.__name__):
                        shutil.rmtree(self.scratch / "run", ignore_errors=True)
                        examples.write(self.scratch / "run", files)
                        (self.scratch / "run" / name).unlink()
                        make(self.scratch / "run" / name)
                        command = (["args"] if "args" in name else ["ranks", "--dispatch-id", "4:2"]
                                   if kind == "ranks" else ["info"])
                        self.finish(self.start(*command, "run"), 0, 1)

    def test_a_fifo_that_is_named(self):
        examples.write(self.scratch / "run", examples.host_log())
        for name in ("fifo", "fifo.tar"):
            os.mkfifo(self.scratch / name)
        for arguments in (["info", "fifo"], ["info", "fifo.tar"], ["stats", "fifo"], ["host-timing", "fifo"],
                          ["args", "fifo"], ["compare", SAMPLE, "fifo"],
                          ["host-timing", "run", "--host-phase-records", "fifo"],
                          *(["stats", SAMPLE, flag, "fifo"] for flag in ("--deps-json", "--func-names", "-k"))):
            with self.subTest(arguments):
                self.assertIn("not a regular file", self.cli(*arguments, status=1).stderr)

    def test_links_that_lead_round(self):
        (self.scratch / "loop").symlink_to("loop")
        self.assertIn("symbolic links", self.cli("info", "loop", status=1).stderr)
        run = self.copy_sample("tree/run")
        for folder in (run, run.parent):
            for name in ("up", "rank0", "d0", "out"):
                (folder / name).symlink_to(folder)
        self.assertEqual(self.cli("critical-path", "tree", "--format", "json").stdout.count('"directory"'), 1)
        for command in ("ranks", "host-timing", "args", "tiles"):
            self.finish(self.start(command, "tree"), 0, 1)

    def test_unreadable_folders_and_files(self):
        """Root reads everything, so it runs a copy of the program as another user."""
        program = shutil.copy(CLI, self.scratch)
        self.scratch.chmod(0o755)
        closed, usable = self.copy_sample("tree/closed"), self.copy_sample("tree/usable")
        self.addCleanup(closed.chmod, 0o700)

        def run(path, status):
            return self.finish(self.start("stats", path, executable=program,
                                          user=NOBODY if os.getuid() == 0 else None), status)

        for mode in (0o444, 0):
            closed.chmod(mode)
            self.assertIn("Permission denied", run("tree/closed", 1))
            run("tree", 0)
        (usable / "deps.json").chmod(0)
        self.assertRegex(run("tree/usable", 0), "warning.*deps.json: Permission denied")

    def test_a_closed_pipe(self):
        for arguments in (["critical-path"], ["deps", "--edge-mode=reduced", "-o", "deps.txt"],
                          ["export", "--to=chrome", "-o", "/dev/stdout"]):
            for is_ignored in (False, True):
                reader, writer = os.pipe()
                os.close(reader)
                process = self.start(*arguments, SAMPLE, stdout=writer, restore_signals=not is_ignored)
                os.close(writer)
                messages = self.finish(process, 1 if is_ignored else -signal.SIGPIPE)
                self.assertEqual("Broken pipe" in messages, is_ignored)

    def test_a_full_disk(self):
        with open("/dev/full", "w") as full:
            self.assertIn("No space", self.finish(self.start("stats", SAMPLE, stdout=full), 1))

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

        (self.scratch / "out").write_text("earlier")
        for arguments in (["stats"], *(["export", "--to", kind] for kind in ("chrome", "perfetto", "png", "pdf"))):
            with self.subTest(arguments):
                self.assertIn("out: cannot write", self.finish(
                    self.start(*arguments, SAMPLE, "-o", "out", preexec_fn=limit, restore_signals=False), 1))
                self.finish(self.start(*arguments, SAMPLE, "-o", "out", preexec_fn=limit), -signal.SIGXFSZ)
                self.assertEqual((self.scratch / "out").read_text(), "earlier")
        with tarfile.open(self.scratch / "run.tar", "w") as archive:
            archive.add(SAMPLE, "run")
        self.assertIn("TMPDIR", self.finish(self.start("info", "run.tar", preexec_fn=limit, restore_signals=False), 1))
