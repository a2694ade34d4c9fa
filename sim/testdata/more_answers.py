"""Prints more_answers.csv: awkward sizes and the seeded sums, from docs/models.md and oracle.py alone.

    python3 more_answers.py > more_answers.csv
"""
from fractions import Fraction

import numpy as np

import oracle
from oracle import f32

SEED, TICKS, MASK = 0xBADC0DE, 40, 2**64 - 1


def shuffled_bodies(pos, schedule_seed, tick):
    chunks = [pos[i : i + 128] for i in range(0, len(pos), 128)]
    state = (schedule_seed << 32) + tick
    for i in reversed(range(1, len(chunks))):
        z = state = (state + 0x9E3779B97F4A7C15) & MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
        j = (z ^ z >> 31) % (i + 1)
        chunks[i], chunks[j] = chunks[j], chunks[i]
    return np.concatenate(chunks)


def shuffled(pos, *schedule):
    return np.cumsum(shuffled_bodies(pos, *schedule), axis=0, dtype=f32)[-1]


def kahan(pos, *schedule):
    total, excess = np.zeros(3, f32), np.zeros(3, f32)
    for p in shuffled_bodies(pos, *schedule):
        term = p - excess
        total, excess = total + term, ((total + term) - total) - term
    return total


def tree(pos, *_):
    level = list(pos)
    while len(level) > 1:
        level = [a + b for a, b in zip(level[::2], level[1::2])] + level[len(level) & ~1 :]
    return level[0]


def nearest(value):
    guess = f32(float(value))
    around = [np.nextafter(guess, f32("-inf")), guess, np.nextafter(guess, f32("inf"))]
    return min(around, key=lambda x: (abs(Fraction(float(x)) - value), x.view(np.uint32) & 1))


def exact(pos, *_):
    return np.array([nearest(sum(Fraction(float(x)) for x in axis)) for axis in pos.T], f32)


def pull_to(total, pos, vel):
    d = total / f32(len(pos)) - pos
    length2 = oracle.squared_length(d)[:, None]
    with np.errstate(all="ignore"):
        vel += np.where(length2 > oracle.TINY, d * (f32(1) / np.sqrt(length2)), f32(0)) * oracle.DT
    pos += vel * oracle.DT


print("model,sum,schedule_seed,seed,bodies,tick,checksum")
for model in oracle.bounce, oracle.pull, oracle.collide:
    for bodies in 1, 2, 7, 8, 9, 28, 127, 128, 129, 513, 1031:
        pos, vel = oracle.start(SEED, bodies)
        for _ in range(5 * TICKS):
            model(pos, vel)
        print(f"{model.__name__},ordered,1,{SEED},{bodies},{5 * TICKS},{oracle.checksum(pos):016X}")
for method, schedule_seed in (shuffled, 1), (shuffled, 2), (kahan, 1), (kahan, 2), (tree, 1), (exact, 1):
    for bodies in 1, 37, 1001, 1300:
        pos, vel = oracle.start(SEED, bodies)
        for tick in range(TICKS):
            pull_to(method(pos, schedule_seed, tick), pos, vel)
        print(f"pull,{method.__name__},{schedule_seed},{SEED},{bodies},{TICKS},{oracle.checksum(pos):016X}")
