"""Writes, for each Arrow type, the files NAME.a, NAME.same and NAME.b, of which only the last differs, at tick 2.

    write_arrow_types.py FOLDER
"""
import sys
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def typed(kind):
    return lambda values: pa.array(values, kind)


def dense(values):
    texts = [isinstance(v, str) for v in values]
    offsets = [texts[:i].count(t) for i, t in enumerate(texts)]
    children = [pa.array([v for v in values if not isinstance(v, str)], pa.int64()), pa.array([v for v in values if isinstance(v, str)], pa.string())]
    return pa.UnionArray.from_dense(pa.array(map(int, texts), pa.int8()), pa.array(offsets, pa.int32()), children)


def sparse(values):
    texts = [isinstance(v, str) for v in values]
    return pa.UnionArray.from_sparse(pa.array(map(int, texts), pa.int8()), [pa.array([int(v) for v in values]), pa.array([str(v) for v in values])])


floats = pa.list_(pa.float64())
long = list(range(40))
wide = [0.5] * 2000
# How to make the column, its four values, and another third value.
cases = {
    "decimal": (typed(pa.decimal128(5, 2)), [Decimal("1.5")] * 4, Decimal("1.51")),
    "decimal-long": (typed(pa.decimal128(38, 30)), [Decimal("1.5")] * 4, Decimal("1.500000000000000000000000000001")),
    "decimal256": (typed(pa.decimal256(60, 2)), [Decimal("1.5")] * 4, Decimal("-1.5")),
    "decimal-whole": (typed(pa.decimal128(38, 0)), [1, 2, 10**30, 3], 10**30 + 1),
    "duration": (typed(pa.duration("us")), [1, 2, 3, 4], 5),
    "timestamp": (typed(pa.timestamp("ns", "Europe/Paris")), [10**18] * 4, 10**18 + 1),
    "date32": (typed(pa.date32()), [1, 2, 3, 4], 5),
    "date64": (typed(pa.date64()), [0, 0, 0, 0], 86400000),
    "time32": (typed(pa.time32("ms")), [1, 2, 3, 4], 5),
    "time64": (typed(pa.time64("ns")), [1, 2, 3, 4], 5),
    "interval": (typed(pa.month_day_nano_interval()), [(1, 2, 3)] * 4, (1, 2, 4)),
    "binary": (typed(pa.binary()), [b"\1", b"", b"\1", b"a" * 40], b"\0\1"),
    "run-ends": (lambda v: pc.run_end_encode(pa.array(v)), [1.5, 1.5, 1.5, 2.5], 2.5),
    "map": (typed(pa.map_(pa.string(), pa.float64())), [{"a": 1}, {}, {"a": 0.0, "b": 2}, None], {"a": -0.0, "b": 2}),
    "union-dense": (dense, [1, "2", 3, "4"], "3"),
    "union-sparse": (sparse, [1, "2", 3, "4"], "3"),
    "list-starts-null": (typed(floats), [None, None, [1, 2], [3, 4]], [1, 3]),
    "list-ragged": (typed(floats), [[], [1], [1, 2], [1, 2, 3, 4, 5]], [1, 3]),
    "list-grows": (typed(floats), [[1, 2]] * 4, [1, 2, 3, 4, 5]),
    "list-was-empty": (typed(floats), [[]] * 4, [1]),
    "list-long": (typed(floats), [[], [1], long, long], long[:-1] + [0]),
    "list-wide": (typed(pa.list_(pa.float32(), 2000)), [wide] * 4, wide[:-1] + [0]),
    "list-of-lists": (typed(pa.large_list(floats)), [[], [[1]], [[1], [2, 3]], None], [[1, 2], [3]]),
    "list-of-structs": (pa.array, [[], [{"k": "a"}], [{"k": "a"}, {"k": "b"}], []], [{"k": "a"}, {"k": "c"}]),
}


def write(name, column):
    ticks = np.arange(len(column))
    table = pa.table({"tick": ticks, "x": ticks / 7, "nothing": pa.nulls(len(column)), "v": column})
    with pa.ipc.new_file(f"{sys.argv[1]}/{name}", table.schema) as file:
        file.write_table(table, max_chunksize=max(2, len(column) // 2))


for name, (make, values, other) in cases.items():
    write(f"{name}.a", make(values))
    write(f"{name}.same", make(values))
    write(f"{name}.b", make(values[:2] + [other] + values[3:]))

# Equal values in other forms.
write("duration.same", pa.array([1000, 2000, 3000, 4000], pa.duration("ns")))
write("decimal-long.same", pa.array([Decimal("1.5")] * 4, pa.decimal128(20, 1)))
write("map.same", cases["map"][0]([{"a": 1}, {}, {"b": 2, "a": 0.0}, None]))

halves = np.arange(1 << 16).astype(np.uint16).view(np.float16)
halves = halves[~np.isnan(halves)]
write("half.a", pa.array(halves))
write("half.same", pa.array(halves.astype(np.float32)))
halves[2] = halves[3]
write("half.b", pa.array(halves))
