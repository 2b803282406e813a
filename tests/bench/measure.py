"""Wall time and peak memory of a command, or of the window until it shows a run."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from support.desktop import Desktop
from support.programs import GUI


@dataclass
class Cost:
    seconds: float
    mebibytes: float


def median_of(measure, repeats):
    costs = [measure() for _ in range(repeats)]
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))


def run_once(command):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def command_cost(command, repeats=5):
    return median_of(lambda: run_once(command), repeats)


def open_once(desktop, command, title):
    """The title changes once the run has been drawn."""
    start = time.perf_counter()
    process = desktop.start(*command)
    desktop.find_window(title, interval=0.01)
    seconds = time.perf_counter() - start
    time.sleep(0.5)
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
    process.terminate()
    process.wait()
    return Cost(seconds, int(peak) / 1024)


def window_cost(command, title, repeats=5):
    with tempfile.TemporaryDirectory() as home, Desktop(Path(home)) as desktop:
        open_once(desktop, command, title)
        return median_of(lambda: open_once(desktop, command, title), repeats)


def opening_cost(path):
    """From the start of the process. Memory is what it takes beyond an empty window."""
    cost = window_cost([GUI, path], " Makespan$")
    return Cost(cost.seconds, cost.mebibytes - window_cost([GUI], "^Makespan$", 1).mebibytes)
