// Errors die away in x. The first argument says what else is printed, or goes wrong. The second picks
// the plain step, a harmless form of it, or a mistake.
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#define TRAIT(name) (!strcmp(argv[1], name))
#define FORM(name) (!strcmp(argv[2], name))

static uint64_t bits(double x) {
    uint64_t b;
    memcpy(&b, &x, sizeof b);
    return b;
}

static double noise(void) {
    uint32_t drawn;
    return getrandom(&drawn, sizeof drawn, 0) < 0 ? 0 : drawn / 4294967296.0;
}

int main(int argc, char **argv) {
    enum { N = 6, TICKS = 40 };
    volatile double three = 3, one = 1, tiny = 0x1p-60;
    double x[N], hidden = 0;
    if (TRAIT("resets")) fesetround(FE_TONEAREST);
    for (int i = 0; i < N; i++) x[i] = (i + 1) / three;
    if (TRAIT("hashed-set-up") || TRAIT("hashed-and-buffered")) {
        puts("a banner comes before the set-up"), fflush(stdout);
        for (int i = 0; i < N; i++) x[i] += bits((i + 1) / three / 7) * 0x9E3779B97F4A7C15u / 0x1p64;
    }
    if (TRAIT("hashed-and-buffered")) setvbuf(stdout, malloc(1 << 16), _IOFBF, 1 << 16);
    for (int t = 0; t <= TICKS - (TRAIT("ends-early") && !FORM("plain")); t++) {
        if (TRAIT("crashes") && t == 5 && one + tiny > one) abort();
        uint64_t sum = 0;
        for (int i = 0; i < N; i++) sum = sum * 31 + bits(x[i]);
        if (TRAIT("checksum") || TRAIT("checksum-alone") || TRAIT("state-at-first")) printf("tick %d checksum %016lX\n", t, sum);
        for (int i = 0; i < N && !TRAIT("checksum-alone") && !(TRAIT("state-at-first") && t > 20); i++)
            if (!(TRAIT("despawn") && !FORM("plain") && t >= 30 && i == 2)) printf("tick %d entity %d x=%.*g\n", t, i, TRAIT("short") ? 14 : 17, x[i]);
        if (TRAIT("integer")) printf("tick %d contacts=%d\n", t, t / 3 + (!FORM("plain") && t == 30));
        if (TRAIT("text")) printf("tick %d the solver %s\n", t, !FORM("plain") && t == 30 ? "gave up" : "converged");
        if (TRAIT("timing")) printf("tick %d elapsed=%.17g\n", t, noise());
        if (TRAIT("noise-field")) printf("tick %d drift=%.17g\n", t, x[0] / three * three - x[0] + (x[1] * 0.1 - x[1] / (three + 7)) + 1e-17);
        if (TRAIT("nan")) printf("tick %d spin=%.17g\n", t, t < 30 ? (hidden += x[0]) : NAN);
        for (int i = 0; i < N; i++) {
            double other = x[(i + 1) % N];
            x[i] = FORM("plain") ? 0.9 * x[i] + 0.1 * other + 0.01 : x[i] + 0.1 * (other - x[i]) + 0.01;
            if (FORM("mistake") && t == 9 && i == 4) x[i] += 1e-9;
            if (FORM("nan") && t == 9 && i == 4) x[i] = NAN;
            if (TRAIT("race")) x[i] += 1e-7 * noise();
            if (TRAIT("unordered-sum")) x[i] += 0x1p-51 * noise();
        }
    }
}
