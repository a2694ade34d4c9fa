"""Writes a file of arrays, or compares two bit for bit, a tick at a time.

    arrays.py write FILE TICKS
    arrays.py compare A B
"""
import sys

import numpy as np

command, path, last = sys.argv[1:]
shape = (512, 512)
if path.endswith(".nc"):
    import netCDF4


def create(ticks):
    if path.endswith(".npy"):
        return np.lib.format.open_memmap(path, "w+", "f8", (ticks, *shape))
    file = netCDF4.Dataset(path, "w", format="NETCDF3_CLASSIC")
    for name, length in zip(("time", "y", "x"), (None, *shape)):
        file.createDimension(name, length)
    return file.createVariable("dens", "f8", ("time", "y", "x"))


def read(path):
    if path.endswith(".npy"):
        return np.load(path)
    file = netCDF4.Dataset(path)
    file.set_auto_maskandscale(False)
    return file["dens"]


if command == "write":
    dens, rng = create(int(last)), np.random.default_rng(1)
    for tick in range(int(last)):
        dens[tick] = rng.random(shape)
    dens.flush() if path.endswith(".npy") else dens.group().close()
else:
    a, b = read(path), read(last)
    print("same" if all(np.array_equal(a[tick].view("u8"), b[tick].view("u8")) for tick in range(len(a))) else "differs")
