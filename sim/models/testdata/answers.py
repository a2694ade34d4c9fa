"""Prints answers.csv: the three models as docs/models.md words them, in plain Python.

    python3 answers.py > answers.csv
"""
import math
import struct

M64, M128 = 2**64 - 1, 2**128 - 1


def splitmix(state):
    while True:
        state = state + 0x9E3779B97F4A7C15 & M64
        z = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & M64
        z = (z ^ z >> 27) * 0x94D049BB133111EB & M64
        yield z ^ z >> 31


def uniform(seed):
    """The generator of Init: PCG-DXSM, seeded with the tick, loop and chunk all 0."""
    mix = splitmix(seed)
    for part in (0, 0, 0):
        mix = splitmix(next(mix) ^ part)
    state = next(mix) << 64 | next(mix)
    while True:
        state = state * 0x2360ED051FC65DA44385DF649FCCF645 + 0x5851F42D4C957F2D14057B7EF767814F & M128
        hi = state >> 64
        hi = (hi ^ hi >> 32) * 0xDA942042E4DD58B5 & M64
        hi = (hi ^ hi >> 48) * (state & M64 | 1) & M64
        yield (hi & 2**53 - 1) / 2**53


def rk4(p, dt=0.01):
    slope = lambda x, y, z: (10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z)
    along = lambda h, d: [a + h * b for a, b in zip(p, d)]
    k1 = slope(*p)
    k2 = slope(*along(dt / 2, k1))
    k3 = slope(*along(dt / 2, k2))
    k4 = slope(*along(dt, k3))
    return along(dt / 6, [a + 2 * b + 2 * c + d for a, b, c, d in zip(k1, k2, k3, k4)])


def lorenz(u, n, ticks):
    for _ in range(n):
        p, steps = [next(u), next(u), next(u)], 0
        while steps < 1000 or abs(p[0]) < 16:
            p, steps = rk4(p), steps + 1
        for _ in range(ticks):
            p = rk4(p)
        yield p


def logistic(u, n, ticks):
    for _ in range(n):
        x = next(u) * 0.25 + 0.75
        for _ in range(ticks):
            x = 4 * x * (1 - x)
        yield [x]


def ordered(terms):
    total = 0.0
    for term in terms:
        total += term
    return total


def nbody(u, n, ticks, softening=0.02, dt=0.03):
    bodies = [[next(u) * 2 * half - half for half in (0.5, 0.5, 0.5, 1, 1, 1)] for _ in range(n)]
    for _ in range(ticks):
        for body in bodies:
            pulls = []
            for other in bodies:
                d = [other[k] - body[k] for k in range(3)]
                squared = softening * softening + d[0] * d[0] + d[1] * d[1] + d[2] * d[2]
                pulls.append([part * (1 / n / (squared * math.sqrt(squared))) for part in d])
            for k in range(3):
                body[3 + k] += ordered(pull[k] for pull in pulls) * dt
        for k in range(3):
            for body in bodies:
                body[k] += body[3 + k] * dt
            centre = ordered(body[k] for body in bodies) / n
            for body in bodies:
                body[k] -= centre
    return bodies


print("model,seed,entities,ticks,fnv")
for model, seed, n, ticks in [(lorenz, 0xC0FFEE, 1, 6000), (lorenz, 7, 130, 50), (logistic, 0xC0FFEE, 1, 100),
                              (logistic, 7, 300, 70), (nbody, 0xC0FFEE, 3, 1000), (nbody, 7, 270, 8)]:
    h = 14695981039346656037
    for column in zip(*model(uniform(seed), n, ticks)):
        for value in column:
            h = (h ^ struct.unpack("<Q", struct.pack("<d", value))[0]) * 1099511628211 & M64
    print(f"{model.__name__},{seed},{n},{ticks},{h:016X}")
