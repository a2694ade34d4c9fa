"""The statistics of `ulplab diff` on two traces, with pyarrow and NumPy.

The files are mapped, not read, and nothing is verified. Each step works on a whole
batch of ticks at once. It prints the last tick's figures, which must be ulplab's.
"""
import json
import sys

import numpy as np
import pyarrow as pa


def ordered(values):
    bits = values.view(np.int32)
    return np.where(bits < 0, np.int32(-2**31) - bits, bits).astype(np.int64)


a, b = (pa.ipc.open_file(pa.memory_map(f"{d}/state.arrow")) for d in sys.argv[1:])
bodies, growth, onsets = a.get_batch(0).num_rows, [], []
seen = np.zeros(bodies, bool)
for i in range(a.num_record_batches):
    batches = a.get_batch(i), b.get_batch(i)
    x, y = (np.stack([batch[f].to_numpy().reshape(-1, bodies) for f in ("x", "y", "z", "vx", "vy", "vz")], 1) for batch in batches)
    differs = x.view(np.uint32) != y.view(np.uint32)
    any_field, moved = differs.any(1).sum(1), differs[:, :3].any(1)
    distance = np.abs(x[:, :3].astype(np.float64) - y[:, :3])
    visible = (distance > 0.01).any(1).sum(1)
    ulps = np.abs(ordered(x[:, :3]) - ordered(y[:, :3]))
    for t in np.flatnonzero(any_field):
        u = ulps[t][differs[t, :3]]
        onsets.append(np.count_nonzero(moved[t] & ~seen))
        seen |= moved[t]
        if len(u):
            ranks = [(len(u) * p + 99) // 100 - 1 for p in (50, 99, 100)]
            histogram = np.bincount(np.frexp(u)[1])
            u.partition(ranks)
            growth.append((u[ranks], histogram, moved[t].sum(), any_field[t], visible[t], distance[t].sum() / len(u), distance[t].max()))

(median, p99, most), _, differing, _, visible, _, _ = growth[-1]
print(json.dumps({"final": {"differing": int(differing), "visible": int(visible), "ulps": {"median": int(median), "p99": int(p99), "max": int(most)}}}))
