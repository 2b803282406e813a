"""A large report of an Intel NPU, in prof_parser's layout. Nearly every task has a name of its own."""

import random

CLUSTERS = 6
TYPES = ("Convolution", "MatMul", "Add", "MVN", "SoftMax", "Multiply")


def write_report(path, count, seed, prefix=""):
    """With a @prefix on its categories, it is a general trace."""
    rng = random.Random(seed)
    threads = [(0, "DMA")] + [(1 + cluster, engine) for cluster in range(CLUSTERS) for engine in ("DPU", "Shave")]
    lines = [[] for _ in threads]
    free = [0] * len(threads)
    layers = []

    def event(name, category, start, duration, pid, tid, args):
        return (f'{{"name":"{name}", "cat":"{prefix}{category}", "ph":"X", "ts":{start / 1000:.3f}, '
                f'"dur":{duration / 1000:.3f}, "pid":{pid}, "tid":{tid}{args}}},\n')

    while count > 0:
        name, kind, start = f"block{len(layers) // 8}/op_{len(layers)}", rng.choice(TYPES), max(free)
        workers = range(2 if kind in ("MVN", "SoftMax") else 1, len(threads), 2)
        tids = [*[0] * rng.randint(2, 12), *list(workers) * rng.randint(1, 8)][:count]
        for index, tid in enumerate(tids):
            pid, engine = threads[tid]
            begin, duration = max(free[tid], start) + rng.randint(0, 99), rng.randint(50, 4000)
            trail = f"/cluster_{pid - 1}" if pid else ""
            args = f', "args":{{"Stall cycles": "{duration}"}}' if engine == "Shave" else ""
            lines[tid].append(event(f"{name}?t_{kind}/tile_{index}{trail}", engine, begin, duration, pid, tid, args))
            free[tid] = begin + duration
        layers.append(event(name, "Layer", start, max(free) - start, CLUSTERS + 1, len(threads),
                            f', "args":{{"Layer type": "{kind}"}}'))
        count -= len(tids)
    with open(path, "w") as out:
        out.write('{"traceEvents":[\n')
        for tid, (pid, engine) in enumerate(threads):
            process = f"Cluster ({pid - 1})" if pid else "DMA"
            out.write(f'{{"name": "process_name", "ph": "M", "pid":{pid}, "args": {{"name" : "{process}"}}}},\n'
                      f'{{"name": "thread_name", "ph": "M", "pid":{pid}, "tid":{tid}, '
                      f'"args": {{"name" : "{engine}"}}}},\n')
        for thread in lines:
            out.writelines(thread)
        out.write("".join(layers).removesuffix(",\n") + '\n],\n"displayTimeUnit": "ns"\n}\n')


def write_plain_twin(path, count, seed):
    write_report(path, count, seed, "x")
