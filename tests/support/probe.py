"""The window with probe.c in it, which tells where its widgets are and how long its main thread was held."""

import codecs
import os
import select
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from support.desktop import APP_ID, PATIENCE_S, wait_for
from support.programs import BUILD, GUI

# Longer than a search entry waits for more typing.
QUIET_S = 0.2


class Widget(NamedTuple):
    """One that is mapped. Its place is on the screen, since the window is in the corner."""

    surface: str  # the type of its window or popover
    type: str
    id: str
    text: str
    x: int
    y: int
    width: int
    height: int

    def at(self, across=0.5, down=0.5):
        return max(self.x + int(across * self.width), 0), max(self.y + int(down * self.height), 0)


class Holds(NamedTuple):
    own_ms: int  # the longest turn of the main loop, less GTK's compositing
    whole_ms: int
    last_busy_ms: int  # by time.monotonic()
    cpu_ms: int  # of all threads, since the start


class ProbedWindow:
    def __init__(self, desktop, *arguments, wrapper=()):
        self.desktop = desktop
        self.process = desktop.start(*wrapper, "env", f"LD_PRELOAD={BUILD / 'tests/libprobe.so'}", GUI, *arguments,
                                     stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=desktop.environment["HOME"])
        self.id = desktop.focus("Makespan$")

    def ask(self, question):
        answer, fd = b"\n", self.process.stdout.fileno()
        with suppress(BrokenPipeError):
            os.write(self.process.stdin.fileno(), f"{question}\n".encode())
        while not answer.endswith(b"\n\n"):
            if not select.select([fd], [], [], PATIENCE_S)[0]:
                raise AssertionError("the main loop has hung")
            if not (piece := os.read(fd, 1 << 16)):
                raise AssertionError(f"the window has ended with status {self.process.wait()}")
            answer += piece
        return [line.split("\t") for line in answer.decode().splitlines() if line]

    def holds(self):
        """The longest are those since the last call."""
        return Holds(*map(int, self.ask("holds")[0]))

    def heap_bytes(self):
        return int(self.ask("heap")[0][0])

    def digest_picture(self, widget_type):
        return self.ask(f"picture {widget_type}")[0][0]

    def widgets(self):
        return [Widget(*fields[:3], codecs.escape_decode(fields[3])[0].decode(errors="replace"), *map(int, fields[4:]))
                for fields in self.ask("widgets")]

    def find(self, **fields):
        """Returns the first widget with these fields, or None."""
        return next((widget for widget in self.widgets() if fields.items() <= widget._asdict().items()), None)

    def wait_for_widget(self, **fields):
        return wait_for(lambda: self.find(**fields), f"a widget with {fields}")

    def read_threads(self, name):
        """Returns the content of a file of /proc for each thread."""
        texts = []
        for thread in Path(f"/proc/{self.process.pid}/task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):
                texts.append((thread / name).read_text())
        return texts

    def children(self):
        return " ".join(self.read_threads("children")).split()

    def settle(self):
        """Returns once no thread has had anything to do for a moment."""
        def is_idle():
            before = time.clock_gettime(clock)
            time.sleep(QUIET_S)
            return time.clock_gettime(clock) - before < 0.002 and all(
                stat.rsplit(") ")[-1][0] == "S" for stat in self.read_threads("stat"))

        clock = ~self.process.pid << 3 | 2  # Linux's id for the CPU clock of a process
        self.ask("")
        wait_for(is_idle, "the program to be idle", interval=0)

    def comes_to_rest(self):
        """Returns whether the main thread stops waking for frames, which settle() may not see between two."""
        def count_wakings():
            status = Path(f"/proc/{self.process.pid}/status").read_text()
            return sum(int(line.split()[1]) for line in status.splitlines() if "ctxt_switches" in line)

        def rests():
            before = count_wakings()
            time.sleep(0.5)
            return count_wakings() - before < 5

        return any(rests() for _ in range(40))

    def input(self, *words):
        self.desktop.run("xdotool", *words)

    def click(self, point, count=1, button=1):
        self.input("mousemove", *point, "click", "--repeat", count, "--delay", 10, button)

    def drag(self, start, end, button=1, steps=4):
        moves = [word for step in range(1, steps + 1)
                 for word in ("sleep", 0.01, "mousemove", *(a + (b - a) * step // steps for a, b in zip(start, end)))]
        self.input("mousemove", *start, "mousedown", button, *moves, "mouseup", button)

    def open(self, path):
        self.desktop.run("gdbus", "call", "--session", "-d", APP_ID, "-o", "/" + APP_ID.replace(".", "/"),
                         "-m", "org.freedesktop.Application.Open", repr([Path(path).as_uri()]), "{}")

    def quit(self):
        """Returns its exit status."""
        self.desktop.run("gdbus", "call", "--session", "-d", APP_ID, "-o", "/" + APP_ID.replace(".", "/"),
                         "-m", "org.gtk.Actions.Activate", "quit", "[]", "{}", check=False)
        return self.process.wait(PATIENCE_S)
