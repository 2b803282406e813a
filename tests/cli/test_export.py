import gzip
import json
import random
import resource
import signal
import subprocess
from collections import Counter
from xml.etree import ElementTree

from support.programs import AWKWARD_NAMES, CLI, SAMPLE, ScratchTest

SVG = "{http://www.w3.org/2000/svg}"


def make_trace(seed):
    """Slices that nest, touch, overlap and have no length; async ones, instants, counters and flows."""
    chance = random.Random(seed)
    slices = [{"ph": "X", "pid": chance.randrange(2), "tid": chance.randrange(2), "name": chance.choice(AWKWARD_NAMES),
               "ts": chance.randrange(60), "dur": chance.choice([0, 1, 2.5, 5, 30]), "cat": "work",
               "args": {"id": 2 ** 63 + index, "ratio": -0.5, "on": True, "text": '1"2', "more": {"list": [1, None]}}}
              for index in range(80)]
    others = [{"ph": "i", "pid": 0, "tid": 0, "ts": 7, "name": "mark"}]
    for index in range(10):
        first, second = sorted(chance.sample(slices, 2), key=lambda event: event["ts"])
        common = {"name": "n", "cat": "c", "id": index}
        others += [{**common, "ph": phase, "bp": "e", **{key: end[key] for key in ("pid", "tid", "ts")}}
                   for phase, end in (("s", first), ("f", second))]
        others += [{**common, "ph": "b", "pid": 0, "ts": index}, {**common, "ph": "e", "pid": 0, "ts": 40 - index},
                   {"ph": "C", "pid": 1, "ts": index, "name": "depth", "args": {"value": index / 2}}]
    return json.dumps(slices + others)


class ExportTest(ScratchTest):
    def report(self, *arguments):
        return json.loads(self.cli(*arguments, "--format", "json").stdout)

    def export(self, source, kind, name, *flags):
        self.cli("export", source, "--to", kind, "-o", name, *flags)
        return self.scratch / name

    def write(self, name, text):
        (self.scratch / name).write_text(text)
        return self.scratch / name

    def frames(self, stacks, *flags):
        tree = ElementTree.parse(self.export(self.write("in.folded", stacks), "svg", "out.svg", *flags))
        return [(group[0].text, float(group[1].get("x")), float(group[1].get("y")))
                for group in tree.findall(f"{SVG}g/{SVG}g")]

    def test_traces_read_back_the_same(self):
        for seed in range(6):
            trace = self.write("in.json", make_trace(seed))
            info, top = self.report("info", trace), self.report("top", trace, "--top", "0")["functions"]
            for kind, name in (("chrome", "out.json.gz"), ("perfetto", "out.pftrace")):
                copy = self.report("info", self.export(trace, kind, name))
                for key in ("slices", "flows", "instants", "counter_samples"):
                    self.assertEqual(copy[key], info[key], (seed, kind, key))
                self.assertEqual(self.report("top", name, "--top", "0")["functions"], top)
            copy = self.export(trace, "speedscope", "out.speedscope.json")
            self.assertEqual(self.report("top", copy, "--top", "0")["functions"], top)
            copy = self.report("top", self.export(trace, "folded", "out.folded"), "--top", "0", "--no-diff")
            self.assertEqual([row["total"] for row in copy["functions"]], [row["total"] for row in top])

        self.export("out.pftrace", "chrome", "again.json")
        for text in (gzip.decompress((self.scratch / "out.json.gz").read_bytes()),
                     (self.scratch / "again.json").read_text()):
            args = min((event["args"] for event in json.loads(text)["traceEvents"] if event.get("cat") == "work"),
                       key=lambda args: args["id"])
            self.assertEqual(args, {"id": str(2 ** 63), "ratio": -0.5, "on": True, "text": '1"2',
                                    "more": {"list": [1, None]}})
        with open(self.scratch / "out.pftrace") as packets:
            subprocess.run(["protoc", "--decode_raw"], stdin=packets, stdout=subprocess.DEVNULL, check=True)

    def test_a_capture_keeps_its_bars_and_arrows(self):
        info = self.report("info", SAMPLE)
        events = json.loads(self.export(SAMPLE, "chrome", "out.json", "--overhead").read_text())["traceEvents"]
        bars = {event["id"]: event for event in events if event["ph"] == "X" and event["cat"] == "event"}
        self.assertEqual(sum(bar["pid"] == 4 and "taskId" in bar["args"] for bar in bars.values()), info["rows"])
        arrows = Counter((event["pid"], event["name"]) for event in events if event["ph"] == "s")
        self.assertEqual(arrows[4, "dependency"] + arrows[4, "hb_violation"], info["arrows"])
        self.assertEqual((arrows[2, "dispatch"], arrows[1, "submit→dispatch"]), (2 * info["rows"], info["rows"]))
        for end in (event for event in events if "bind_id" in event):
            bar = bars[end["bind_id"]]
            self.assertEqual((end["pid"], end["tid"]), (bar["pid"], bar["tid"]))
            self.assertTrue(bar["ts"] <= end["ts"] <= bar["ts"] + bar["dur"] + 1e-9)
        self.assertEqual(len({event["name"] for event in events if event.get("cat") == "overhead"}), 8)
        copy = self.report("info", self.export(SAMPLE, "perfetto", "out.pftrace"))
        self.assertEqual((copy["slices"], copy["flows"]), (sum(event["ph"] == "X" for event in events), info["arrows"]))

    def test_the_critical_path_is_highlighted(self):
        run = self.copy_sample("run")
        path = self.report("critical-path", run, "--traces")["runs"][0]["observed_path"]
        text = (run / "CPM_observed.json").read_text()
        self.assertEqual(self.export(run, "chrome", "out.json", "--highlight", "observed").read_text(), text)
        named = {event["args"]["taskId"] for event in json.loads(text)["traceEvents"]
                 if event["pid"] == 4 and "taskId" in event.get("args", {}) and not event["name"].startswith("·(")}
        self.assertEqual(len(named), len(path))
        self.assertNotEqual((run / "CPM_static.json").read_text(), text)

    def test_folded_stacks_are_sorted_and_merged(self):
        chance = random.Random(1)
        stacks = Counter(";".join(chance.choices(["a", "a b", "a 1x", "a!", "a~", "é"], k=chance.randint(1, 4)))
                         for _ in range(400))
        source = self.write("in.folded", "".join(f"{stack} 1\n" for stack in stacks.elements()) + "z 0.00000001\n")
        lines = self.export(source, "folded", "out.folded").read_text().splitlines()
        self.assertEqual([line for line in lines if line[0] != "z"],
                         sorted((f"{stack} {count}" for stack, count in stacks.items()), key=str.encode))
        tiny = next(line[2:] for line in lines if line[0] == "z")
        self.assertEqual((float(tiny), "e" in tiny), (1e-8, False))

    def test_flame_graph_flags(self):
        stacks = "m;b 1000\nm 500\nm;a 499\nm;b 1\n"
        self.assertEqual(self.frames(stacks, "--minwidth", "30%", "--countname", "µs", "--width", "420"),
                         [("all (2,000 µs, 100.00%)", 10, 72), ("m (2,000 µs, 100.00%)", 10, 56),
                          ("b (1,001 µs, 50.05%)", 109.8, 40)])
        chart = self.frames(stacks, "--flamechart", "--inverted", "--width", "2020", "--height", "20")
        self.assertEqual([(title[0], x, y) for title, x, y in chart[2:]],
                         [("b", 10, 80), ("a", 1510, 80), ("b", 2009, 80)])
        self.assertEqual([title[0] for title, _, _ in self.frames(stacks, "--reverse")], list("aabmmm"))
        self.assertEqual(self.frames("m;a 10 30\nm;b 10 10\n")[2][0], "a (30 samples, 75.00%; +50.00%)")

    def test_pictures(self):
        for view in ("timeline", "graph", "flame"):
            self.assertEqual(self.export(SAMPLE, "png", "out", "--view", view).read_bytes()[:4], b"\x89PNG")
            self.assertRegex(self.export(SAMPLE, "pdf", "out", "--view", view).read_bytes(), rb"(?s)\A%PDF.*%%EOF")
            drawing = ElementTree.parse(self.export(SAMPLE, "svg", "out", "--view", view))
            self.assertGreater(len(list(drawing.iter())), 50)

    def test_only_a_crowded_drawing_has_images(self):
        for n_lanes, has_images in ((10, False), (100, True)):
            (self.scratch / "trace.json").write_text(json.dumps([
                {"ph": "X", "pid": 1, "tid": lane, "name": f"op{index % 7}", "ts": 2 * index, "dur": 1}
                for lane in range(n_lanes) for index in range(400)]))
            self.cli("export", "trace.json", "--to", "svg", "-o", "timeline.svg")
            images = list(ElementTree.parse(self.scratch / "timeline.svg").iter(SVG + "image"))
            self.assertEqual(bool(images), has_images)

    def test_dot_keeps_names_and_follows_the_edge_mode(self):
        run = self.copy_sample_with_awkward_names()
        for mode in ("full", "reduced"):
            graph = json.loads(subprocess.run(["dot", "-Tjson", self.export(run, "dot", "g.dot", "--edge-mode", mode)],
                                              capture_output=True, check=True).stdout)
            self.assertEqual(len(graph["edges"]), len(self.report("deps", run, "--edge-mode", mode)["edges"]))
        drawn = " ".join(step.get("text", "") for node in graph["objects"] for step in node["_ldraw_"])
        for name in ('<&">', "=1+1", "</script>", "back\\N"):
            self.assertIn(name, drawn)
        self.assertEqual(self.cli("deps", run, "--format", "html").stdout, self.export(run, "html", "g").read_text())

    def test_refusals(self):
        run = self.copy_sample("run")
        self.assertIn("input", self.cli("export", run, "--to", "dot", "-o", run / "deps.json", status=1).stderr)
        stacks = self.write("in.folded", "a 1\n")
        for flags, status in ((["--to", "chrome"], 1), (["--to", "svg", "--view", "graph"], 1), ([], 2),
                              (["--to", "svg", "--minwidth", "x"], 2), (["--to", "png", "--width", "9999999"], 2)):
            self.cli("export", stacks, "-o", "out", *flags, status=status)
        self.assertEqual({path.name for path in self.scratch.iterdir()}, {"run", "in.folded"})

    def test_a_failed_export_keeps_the_old_file(self):
        old = self.write("out", "old")
        for handler in (signal.SIG_IGN, signal.SIG_DFL):
            def limit_files():
                signal.signal(signal.SIGXFSZ, handler)
                resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

            done = subprocess.run([CLI, "export", SAMPLE, "--to", "chrome", "-o", old], preexec_fn=limit_files,
                                  capture_output=True)
            self.assertEqual(done.returncode, 1 if handler == signal.SIG_IGN else -signal.SIGXFSZ)
            self.assertEqual((list(self.scratch.iterdir()), old.read_text()), ([old], "old"))
