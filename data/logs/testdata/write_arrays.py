"""Writes files of arrays with NumPy, netCDF4, h5py and pyarrow, into the current folder.

expected.json has, for some of them, each field's values at each tick, as those libraries give them.
"""
import gzip
import json
import os
import shutil

import h5py
import netCDF4
import numpy as np
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet

rng = np.random.default_rng(7)
expected = {}


def expect(path, ticks, **fields):
    expected[path] = {"ticks": list(ticks), "fields": {name: [np.asarray(x, dtype="f8").ravel().tolist() for x in values] for name, values in fields.items()}}


def nudged(array, *index):
    copy = array.copy()
    copy[index] = np.nextafter(copy[index], copy.dtype.type(np.inf))
    return copy


def folder(name):
    os.makedirs(name)
    return name


# Every type, in both byte orders and both layouts.
for code in "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 b1".split():
    values = rng.normal(0, 40, (5, 3, 4))
    values = values > 0 if code == "b1" else (abs(values) if code[0] == "u" else values).astype(code)
    for order in "<>":
        for layout in "CF":
            path = f"type-{code}-{'le' if order == '<' else 'be'}-{layout}.npy"
            np.save(path, np.array(values, dtype=order + code, order=layout))
            expect(path, range(5), value=values)

dens, velo = rng.normal(size=(6, 3, 4)), rng.normal(size=(6, 5)).astype("f4")
steps, x, y = np.arange(6) * 10, np.linspace(0, 1.5, 4), np.array([10.0, 20, 30])

particles = np.zeros((6, 2), dtype=np.dtype([("kind", "u1"), ("pos", ">f8", (3,)), ("q", "c8")], align=True))
particles["kind"], particles["pos"], particles["q"] = 3, rng.normal(size=(6, 2, 3)), rng.normal(size=(6, 2)) + 2j
np.save("structured.npy", particles)
parts = {"kind": particles["kind"], "pos": particles["pos"], "q.r": particles["q"].real, "q.i": particles["q"].imag}
expect("structured.npy", range(6), **parts)

wide = rng.normal(size=(40, 3000))  # larger than the reader's window
np.save("wide-F.npy", np.asfortranarray(wide))
expect("wide-F.npy", range(40), value=wide)
np.savez("last-axis.npz", t=np.arange(5) / 4, y=velo)
expect("last-axis.npz", [0, 25, 50, 75, 100], y=velo.T)
np.savez_compressed("run.npz", step=steps, dens=dens, velo=velo)
expect("run.npz", steps.tolist(), dens=dens, velo=velo)
np.savez("long-double.npz", step=steps, dens=dens, exact=np.longdouble(velo))
np.savez("names-a.npz", dens=dens, name=np.array(["é", "", "b"] * 2))
np.savez("names-b.npz", dens=dens, name=np.array(["é", "", "b", "e", "", "b"]))
np.savez("pickle.npz", dens=dens, settings=np.array({"dt": 1}))
with open("appended.npy", "wb") as f:
    np.save(f, dens)
    np.save(f, velo)


def write_netcdf(path, format="NETCDF3_CLASSIC", dens=dens, times=steps, y=y, fill=None, **attributes):
    with netCDF4.Dataset(path, "w", format=format) as f:
        f.history = "written as " + path
        for name, length in (("time", None), ("y", len(y)), ("x", 4), ("n", 5), ("letters", 3)):
            f.createDimension(name, length)
        v = f.createVariable("dens", dens.dtype, ("time", "y", "x"), fill_value=fill, zlib=format == "NETCDF4")
        v[:] = dens
        v.setncatts(attributes)
        f.createVariable("time", times.dtype if times.dtype.kind == "f" else "i4", ("time",))[:] = times
        f.createVariable("x", "f8", ("x",))[:] = x
        f.createVariable("y", "f8", ("y",))[:] = y
        f.createVariable("label", "S1", ("time", "letters"))[:] = np.array([list("ab\0")] * len(times), dtype="S1")


for format in ("NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4_CLASSIC", "NETCDF4"):
    write_netcdf(format + ".nc", format)
    expect(format + ".nc", steps.tolist(), dens=dens)
    write_netcdf(format + "-packed.nc", format, (dens * 100).astype("i2"), scale_factor=np.float32(0.1), units="kg")
shorts = (dens[:, 0, :3] * 40).astype("i1")
with netCDF4.Dataset("unpadded.nc", "w", format="NETCDF3_CLASSIC") as f:  # the records of a single variable are not padded
    f.createDimension("time", None)
    f.createDimension("n", 3)
    f.createVariable("level", "i1", ("time", "n"))[:] = shorts
expect("unpadded.nc", range(6), level=shorts)
write_netcdf("nudged.nc", dens=nudged(dens, 3, 1, 2))
write_netcdf("shorter.nc", dens=dens[:4], times=steps[:4])
write_netcdf("later.nc", dens=dens[1:], times=steps[1:])
write_netcdf("other-grid.nc", y=nudged(y, 1))
write_netcdf("other-scale.nc", dens=(dens * 100).astype("i2"), scale_factor=np.float32(0.2), units="kg")
write_netcdf("no-scale.nc", dens=(dens * 100).astype("i2"), units="kg")
write_netcdf("other-units.nc", dens=(dens * 100).astype("i2"), scale_factor=np.float32(0.1), units="g")
write_netcdf("tenths.nc", times=np.arange(6) * 0.1)
write_netcdf("tenths-nudged.nc", times=np.arange(6) * 0.1, dens=nudged(dens, 3, 1, 2))
worked_out = np.cumsum(rng.random(6))
write_netcdf("adaptive.nc", times=worked_out)
write_netcdf("adaptive-nudged.nc", times=nudged(worked_out, 4))
write_netcdf("still.nc", dens=np.ones((6, 3, 4)), times=worked_out)
masked = np.ma.masked_array(dens, mask=np.zeros(dens.shape))
masked[:, 0, 0] = np.ma.masked
write_netcdf("masked.nc", dens=masked, fill=-999.0)
masked[2, 1, 1] = np.ma.masked
write_netcdf("more-masked.nc", dens=masked, fill=-999.0)
masked[3:] = np.ma.masked
write_netcdf("unwritten.nc", dens=masked)
with open("NETCDF3_CLASSIC.nc", "rb") as plain, gzip.open("packed.nc.gz", "wb") as packed:
    shutil.copyfileobj(plain, packed)

with h5py.File("groups.h5", "w") as f:
    f["out/step"] = steps
    f.create_dataset('out/a "b" [0]', data=dens.astype(">f8"), maxshape=(None, 3, 4), compression="gzip", shuffle=True, fletcher32=True)
    f["particles"], f["half"], f["wet"] = particles, velo.astype("f2"), velo > 0
    f["title"], f["alias"] = "é\n", h5py.SoftLink("/half")
expect("groups.h5", steps.tolist(), **{'out/a "b" [0]': dens, "half": velo.astype("f2"), "wet": velo > 0}, **{"particles." + k: v for k, v in parts.items()})
with h5py.File("ragged.h5", "w") as f:
    f["dens"] = dens
    f.create_dataset("neighbours", (2,), dtype=h5py.vlen_dtype("i4"))
with h5py.File("hollow.h5", "w") as f:
    f.create_dataset("dens", (10**6, 10**6), "f8", chunks=(10, 10))
with h5py.File("lzf.h5", "w") as f:
    f.create_dataset("dens", data=np.zeros((6, 1000)), compression="lzf")

# One run in one file, in files that follow each other, and in those of ranks.
folder("segments"), folder("rows-2"), folder("rows-3")
for i, part in enumerate((slice(0, 2), slice(2, 6))):
    write_netcdf(f"segments/out_{i + 9}.nc", dens=dens[part], times=steps[part])
for name, cuts in (("rows-2", (slice(1, 3), slice(0, 1))), ("rows-3", (slice(0, 1), slice(1, 2), slice(2, 3)))):
    for rank, cut in enumerate(cuts):
        write_netcdf(f"{name}/out.nc.{rank:04}", dens=dens[:, cut], y=y[cut])
for ranks in (1, 2, 3):
    name = folder(f"ids-{ranks}")
    for i, step in enumerate(steps):
        for rank, ids in enumerate(np.array_split(rng.permutation(5), ranks)):
            np.save(f"{name}/id_{step}_rank{rank}.npy", ids)
            np.save(f"{name}/velo_{step}_rank{rank}.npy", velo[i, ids])
    expect(name, steps.tolist(), velo=velo)

# Without a fill value, the library gives whatever its memory held for an array that was never written.
with h5py.File("unfilled.h5", "w") as f:
    f["a"] = dens
    f.create_dataset("b", (6, 3), "i8", fill_time="never")
expect("unfilled.h5", list(range(6)), a=dens, b=np.zeros((6, 3)))

table = pa.table({
    "step": np.repeat(steps, 500), "id": np.tile(np.arange(500, dtype="u2"), 6), "x": rng.normal(size=3000), "q": rng.normal(size=3000).astype("f4"),
    "big": pa.array(rng.integers(2**63, 2**64, 3000, dtype="u8")), "mode": rng.choice(["idle", "run", None], 3000), "wet": rng.random(3000) > 0.5,
    "v": rng.normal(size=(3000, 3)).tolist(), "box": [{"w": float(w)} for w in rng.random(3000)], "at": np.arange(3000).astype("datetime64[ms]"),
})
pyarrow.feather.write_feather(table, "table.arrow")
for compression in ("none", "snappy", "gzip", "zstd", "brotli", "lz4"):
    for version in ("1.0", "2.0"):
        pyarrow.parquet.write_table(table, f"table-{compression}-{version}.parquet", compression=compression, data_page_version=version, row_group_size=1300, data_page_size=2000)

with open("expected.json", "w") as f:
    json.dump(expected, f)
