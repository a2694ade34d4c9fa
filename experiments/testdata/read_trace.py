"""Reads two traces with pyarrow, pandas and polars, and checks ulplab's figures against NumPy's.

    python3 read_trace.py CLEAN INJECTED PER_TICK.csv
"""
import json
import pathlib
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.feather
import pyarrow.ipc
import xxhash

FIELDS = ["x", "y", "z", "vx", "vy", "vz"]
clean, injected, per_tick = map(pathlib.Path, sys.argv[1:])
run = json.loads((clean / "run.json").read_text())
bodies, ticks = run["params"]["bodies"], run["params"]["ticks"]

for name, stamp in run["files"].items():
    raw = (clean / name).read_bytes()
    assert (len(raw), xxhash.xxh3_64_hexdigest(raw).upper()) == (stamp["size"], stamp["xxh3"]), name
    metadata = pyarrow.ipc.open_file(clean / name).schema.metadata
    assert metadata[b"ulplab.format"] == b"1" and json.loads(metadata[b"ulplab.params"]) == run["params"]

for read in pyarrow.feather.read_table, pd.read_feather, pl.read_ipc:
    hashes, state = read(clean / "checksums.arrow"), read(clean / "state.arrow")
    by_tick = {f: state[f].to_numpy().reshape(ticks + 1, bodies) for f in ["tick", "entity", *FIELDS]}
    assert list(hashes["tick"].to_numpy()) == list(range(ticks + 1))
    row_hash = 0
    for tick in range(ticks + 1):
        now = {f: column[tick] for f, column in by_tick.items()}
        assert (now["tick"] == tick).all() and list(now["entity"]) == list(range(bodies))
        checksum = 0
        for bits in np.stack([now["x"], now["y"], now["z"]], axis=1).view(np.uint32).ravel().tolist():
            checksum = (checksum * 31 + bits) % 2**64
        state_hash = xxhash.xxh3_64_intdigest(b"".join(now[f].astype("<f4").tobytes() for f in FIELDS))
        entity_hash = xxhash.xxh3_64_intdigest(now["entity"].astype("<i8").tobytes())
        row_hash = xxhash.xxh3_64_intdigest(np.array([tick, checksum, state_hash, entity_hash], "<u8").tobytes(), seed=row_hash)
        stored = [int(hashes[c].to_numpy()[tick]) for c in ["checksum", "state_hash", "entity_hash", "row_hash"]]
        assert stored == [checksum, state_hash, entity_hash, row_hash], (read, tick)


def positions(trace):
    return pd.read_feather(trace / "state.arrow")[FIELDS[:3]].to_numpy().reshape(ticks + 1, bodies, 3)


def ordinal(x):
    bits = x.view(np.int32).astype(np.int64)
    return np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)


rows = pd.read_csv(per_tick, float_precision="round_trip")
assert len(rows) == ticks + 1 and rows.visible.max() > 0
for a, b, row in zip(positions(clean), positions(injected), rows.itertuples()):
    differs = a.view(np.uint32) != b.view(np.uint32)
    ulps, distance = abs(ordinal(a) - ordinal(b))[differs], abs(a.astype(float) - b)
    assert (row.differing, row.visible, row.max_abs) == (differs.any(1).sum(), (distance > 0.01).any(1).sum(), distance.max()), row
    if differs.any():
        assert [row.median_ulps, row.p99_ulps, row.max_ulps] == list(np.percentile(ulps, [50, 99, 100], method="inverted_cdf")), row
        assert np.isclose(row.mean_abs, distance[differs].mean(), rtol=1e-12, atol=0), row
print(f"checked {ticks + 1} ticks")
