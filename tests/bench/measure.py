"""Time and peak memory of a command, or of the window until it shows a run."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from support.desktop import Desktop
from support.programs import GUI


@dataclass
class Cost:
    seconds: float
    mebibytes: float
    cpu_seconds: float = 0
    status: int = 0  # negative for a signal


def medians_of(measures, repeats):
    """The measures take turns, so that a busy spell of the machine falls on all of them."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [Cost(statistics.median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs),
                 statistics.median(cost.cpu_seconds for cost in costs)) for costs in zip(*rounds)]


def run_once(command, check=True):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if check and process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime,
                process.returncode)


def command_costs(*commands, repeats=5):
    return medians_of([partial(run_once, command) for command in commands], repeats)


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


def window_costs(*windows, repeats=5):
    """Each window is a command and the pattern of the title to wait for."""
    with tempfile.TemporaryDirectory() as home, Desktop(Path(home)) as desktop:
        measures = [partial(open_once, desktop, command, title) for command, title in windows]
        medians_of(measures, 1)  # Fills the font cache.
        return medians_of(measures, repeats)


def opening_cost(path):
    """From the start of the process. Memory is what it takes beyond the start page."""
    loaded, empty = window_costs(([GUI, path], " Makespan$"), ([GUI], "^Makespan$"), repeats=3)
    return Cost(loaded.seconds, loaded.mebibytes - empty.mebibytes)
