"""Times whole supersingular graphs, each on its first call."""

import time

import isogenie as iso

print("| p | ℓ | Vertices | Time |\n|---|---|---|---|")
for p, degree in [
    (431, 2),
    (10007, 5),
    (10**6 + 3, 2),
    (10**6 + 3, 5),
    (10**6 + 3, 31),
    (10007, 101),
]:
    start = time.perf_counter()
    graph = iso.supersingular_graph(p, degree)
    print(f"| {p} | {degree} | {len(graph)} | {time.perf_counter() - start:.2g} s |", flush=True)
