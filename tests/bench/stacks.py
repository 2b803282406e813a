"""Constructed folded stacks for benchmarks. The same arguments always give the same bytes."""

import random
from pathlib import Path

VERBS = "add bind call drain fill find join lift mark open probe push rank seal seek send skip trim wait wrap".split()
NOUNS = "arena batch buffer cursor frame heap kernel lane page plan record ring span stream tensor window".split()
SHAPES = ["{0}_{1}{2}", "{1}::{0}<{2}>", "{1}.{0}{2}(2)", "{0}_{1} ({1}.c:{2})"]


def make_names(rng: random.Random, count: int) -> list[str]:
    """Return distinct function names in the styles of several languages."""
    return [rng.choice(SHAPES).format(rng.choice(VERBS), rng.choice(NOUNS), serial) for serial in range(count)]


def write_folded(path: Path, count: int, seed: int) -> None:
    """Write `count` unsorted lines from a walk over one call graph, in which a few callees are hot."""
    rng = random.Random(seed)
    names = make_names(rng, rng.randint(2000, 8000))
    mean_depth, n_callees = rng.randint(10, 18), rng.randint(3, 6)
    stack = [0]
    with path.open("w", encoding="utf-8", newline="") as out:
        for _ in range(count):
            del stack[1 + int(len(stack) * rng.random() ** 0.5):]
            depth = int(mean_depth * rng.uniform(0.3, 1.7))
            while len(stack) < depth:
                callee = (stack[-1] * 7 + 1 + int(n_callees * rng.random() ** 4)) % len(names)
                stack.append(stack[-1] if rng.random() < 0.02 else callee)
            out.write(f"{';'.join([names[frame] for frame in stack])} {1 + int(2000 * rng.random() ** 12)}\n")
