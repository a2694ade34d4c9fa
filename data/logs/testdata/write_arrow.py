"""Writes a CSV file of tick, entity, x, y and z as Arrow, in the ways that pyarrow, pandas and polars do.

    write_arrow.py FILE.csv FOLDER
"""
import sys

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather as feather

source, out = sys.argv[1:]
frame = pd.read_csv(source, dtype={"x": "float32", "y": "float32", "z": "float32"})
table = pa.Table.from_pandas(frame)

frame.assign(at=pd.Timestamp(0), kind=pd.Categorical(["ball"] * len(frame))).to_feather(f"{out}/pandas-lz4")
frame.sort_values("entity", kind="stable").astype({"tick": "uint16", "x": "float64"}).to_feather(f"{out}/pandas-by-entity")
feather.write_feather(table, f"{out}/zstd-batches", compression="zstd", chunksize=7)
with pa.ipc.new_stream(f"{out}/stream", table.schema) as stream:
    stream.write_table(table, max_chunksize=10)

polars = pl.from_pandas(frame)
polars.write_ipc(f"{out}/polars")
polars.with_columns(pl.col("entity").cast(pl.String), note=pl.lit("longer than twelve bytes")).write_ipc(f"{out}/polars-text", compression="lz4")
polars.select("tick", "entity", pos=pl.struct("x", "y", "z")).write_ipc(f"{out}/nested-struct")
polars.select("tick", "entity", pos=pl.concat_list("x", "y", "z")).write_ipc(f"{out}/nested-list")
