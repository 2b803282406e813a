"""Takes inputs through every report and export that makespan-cli lists, and marks what costs too much."""

import gzip
import os
import re
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench import measure
from support.programs import CLI

MAX_GROWTH = 12
# A case is slow if it takes longer than an instant plus its bytes, read and written, at this rate.
INSTANT_SECONDS = 0.1
PICTURE_SECONDS = 0.3  # in its place, where fonts are loaded and pixels compressed
LEAST_BYTES_PER_SECOND = 20e6
# It is large if it takes more memory than this plus a multiple of the bytes that it reads.
BASE_MEBIBYTES = 100
MAX_MEMORY_PER_BYTE = 10
CAPS = ["prlimit", "--cpu=5:6", f"--data={4 << 30}", f"--fsize={2 << 30}", "--core=0"]
N_TRIES = 3

# The ways to call a command, where it needs arguments or a flag brings in other code. Others are called bare.
ARGUMENTS = {
    "explain": ["--task {task}"],
    "overhead": ["", "--counters"],
    "critical-path": ["", "--top 0 --format json"],
    "deps": ["", "--show-tensor-info", "--edge-mode reduced", "--edge-mode reduced_dataflow"],
    "compare": ["", "--top 0"],
    "what-if": ["--no-scheduler-delay", "--scale {task}=0.5"],
    "host-timing": ["", "--tree", "--rounds-table"],
    "bind-phases": ["--keep-first"],
    "ranks": ["--dispatch d0"],
    "args": ["", "--index 0"],
    "top": ["", "--by total --top 0 --format csv"],
    "show": ["--tile {tile}", "--tile {tile} --regs"],
    "find": ["--tile {tile} --func *"],
    **dict.fromkeys(["tile-stats", "funcs", "regs", "wavelets"], ["--tile {tile}"]),
}
# The command whose report names one of these for an input.
NAMED_BY = {"task": "critical-path", "tile": "tiles"}
MORE_EXPORTS = ["--to chrome --overhead", "--to svg --view flame --reverse", "--to perfetto --dispatch d0"]
# These find the exact reduction, whose time is not linear.
REDUCES = re.compile("--edge-mode|^wait-reduction")


def get_help(*command):
    return subprocess.check_output([CLI, *command, "--help"], text=True, env={**os.environ, "LC_ALL": "C.UTF-8",
                                                                              "LANGUAGE": ""})


def list_calls():
    export = get_help("export")
    formats, views = (re.search(f"--{option}=(\\S+)", export)[1].split("|") for option in ("to", "view"))
    ways = {**ARGUMENTS, "export": [f"--to {to} --view {view}" for view in views for to in formats] + MORE_EXPORTS}
    return [f"{command} {arguments}".strip() for command in re.findall(r"^  ([a-z][a-z-]*)  +[A-Z]", get_help(), re.M)
            for arguments in ways.get(command, [""])]


def count_bytes(path):
    """With gzip undone. Each file of a folder counts as at least a block, for the cost of opening it."""
    if path.is_dir():
        return sum(max(count_bytes(child), 4096) for child in path.iterdir())
    if path.suffix != ".gz":
        return path.stat().st_size
    try:
        with gzip.open(path) as file:
            return file.seek(0, os.SEEK_END)
    except (OSError, EOFError):
        return path.stat().st_size


def find_name(path, key):
    report = subprocess.run([*CAPS, CLI, NAMED_BY[key], path, "--format", "json"], capture_output=True).stdout
    found = re.search(rb'"%s": "?(\w+)' % key.encode(), report)
    return found[1].decode() if found else "0"


class Input:
    def __init__(self, path, other):
        """The other is what it is compared with."""
        self.paths = [path, other]
        self.n_bytes = count_bytes(path)
        self.names = {key: find_name(path, key) for key in NAMED_BY}


@dataclass
class Result:
    call: str
    cost: measure.Cost
    n_read: int
    n_written: int
    small: "Result | None" = None  # of a tenth of the input

    @property
    def growth(self):
        return self.cost.cpu_seconds / self.small.cost.cpu_seconds, self.cost.mebibytes / self.small.cost.mebibytes

    @property
    def faults(self):
        cost, grows = self.cost, self.growth if self.small else (0, 0)
        instant = PICTURE_SECONDS if re.search("--to (png|svg|pdf|html)", self.call) else INSTANT_SECONDS
        allowed = instant + (self.n_read + self.n_written) / LEAST_BYTES_PER_SECOND
        # The text of deep stacks is the square of their depth, and time may grow with what has to be written.
        excess = max(1, self.n_written / max(10 * self.small.n_written, 1e6)) if self.small else 1
        if cost.status < 0:
            return [signal.Signals(-cost.status).name]
        return [word for word, holds in (
            ("time grows", grows[0] > MAX_GROWTH * excess and not REDUCES.search(self.call)),
            ("memory grows", grows[1] > MAX_GROWTH),
            ("slow", cost.cpu_seconds > allowed),
            ("large", cost.mebibytes > BASE_MEBIBYTES + MAX_MEMORY_PER_BYTE * self.n_read / 2**20),
        ) if holds]


def opens(path):
    return any(measure.run_once([*CAPS, CLI, *call.split(), path], check=False).status <= 0
               for call in ("info", "ranks --dispatch d0"))


def find_cases(path):
    if opens(path):
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            yield from find_cases(child)


def run(call, source):
    command, *arguments = call.format(**source.names).split()
    paths = source.paths[:1 + (command == "compare")]
    with tempfile.TemporaryDirectory() as folder:
        cost = measure.run_once([*CAPS, CLI, command, *paths, *arguments, "-o", Path(folder, "out")], check=False)
        return Result(call, cost, len(paths) * source.n_bytes, count_bytes(Path(folder)))


def measure_call(call, large, small):
    """Returns None if the call does not apply. A narrow miss may be noise, so it is tried again."""
    tries = []
    while len(tries) < N_TRIES:
        first = run(call, small or large)
        if first.cost.status > 0:
            return None
        result = run(call, large) if small else first
        result.small = first if small else None
        tries.append(result)
        if not result.faults or result.cost.cpu_seconds > 1:
            break
    return min(tries, key=lambda result: (len(result.faults), result.cost.cpu_seconds))


class Sweep:
    """Prints a row for each marked case, and for the slowest of the others on each input."""

    def __init__(self, pattern, lists_all):
        self.calls = [call for call in list_calls() if re.search(pattern, call)]
        self.lists_all = lists_all
        self.results = []
        print("\n| Input | MB | Call | CPU | Growth | MiB | Growth | Marks |\n|---|--:|---|--:|--:|--:|--:|---|")

    def add(self, name, large, small=None):
        results = list(filter(None, (measure_call(call, large, small) for call in self.calls)))
        slowest = max((result for result in results if not result.faults), default=None,
                      key=lambda result: result.cost.cpu_seconds)
        for result in results:
            if result.faults or self.lists_all or (small and result is slowest):
                time, memory = (f"{ratio:.1f}x" for ratio in result.growth) if small else ("", "")
                marks = [f"**{fault}**" for fault in result.faults] + ["refused"] * (result.cost.status > 0)
                print(f"| {name} | {large.n_bytes / 1e6:.1f} | `{result.call}` | {result.cost.cpu_seconds:.3f} s "
                      f"| {time} | {result.cost.mebibytes:.0f} | {memory} | {', '.join(marks)} |", flush=True)
        self.results += results

    def add_cases(self, root):
        for path in find_cases(root):
            self.add(path.relative_to(root.parent), Input(path, path))

    def conclude(self):
        def command_or_format(call):
            return re.match(r"export --to \S+|\S+", call)[0]

        times = sorted(result.cost.cpu_seconds for result in self.results)
        missed = set(map(command_or_format, self.calls)) - {command_or_format(each.call) for each in self.results}
        print(f"\n{len(times)} cases, {sum(bool(result.faults) for result in self.results)} marked."
              + (f" Median {times[len(times) // 2]:.3f} s, longest {times[-1]:.3f} s." if times else "")
              + (f" No input suits: {', '.join(sorted(missed))}." if missed else ""))
