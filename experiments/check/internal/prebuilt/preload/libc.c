// Another C library, in what the standard leaves open: the sequence of rand, and the order of ties after qsort.
#include "report.h"

__attribute__((constructor)) static void start(void) { announce(); }

// scramble maps the numbers up to RAND_MAX onto themselves, so a seed still gives one even sequence.
static int scramble(uint32_t n) {
    n = (n ^ n >> 15) * 0x2C1B3C6Du + 1 & RAND_MAX;
    return (n ^ n >> 13) * 0x297A2D39u & RAND_MAX;
}

#define DRAW(type, name, parameters, arguments)          \
    type name parameters {                               \
        type n = NEXT(name) arguments;                   \
        return acts_at(#name, CALLER) ? scramble(n) : n; \
    }
DRAW(int, rand, (void), ())
DRAW(int, rand_r, (unsigned *seed), (seed))
DRAW(long, random, (void), ())

// glibc's sort keeps ties in their order, so reversing the items first reverses the ties.
static void reverse(char *items, size_t n, size_t size) {
    for (char *a = items, *b = items + (n - 1) * size; a < b; a += size, b -= size) {
        for (size_t i = 0; i < size; i++) {
            char byte = a[i];
            a[i] = b[i];
            b[i] = byte;
        }
    }
}

void qsort(void *items, size_t n, size_t size, int (*compare)(const void *, const void *)) {
    if (n > 1 && acts_at("qsort", CALLER)) reverse(items, n, size);
    NEXT(qsort)(items, n, size, compare);
}

void qsort_r(void *items, size_t n, size_t size, int (*compare)(const void *, const void *, void *), void *context) {
    if (n > 1 && acts_at("qsort_r", CALLER)) reverse(items, n, size);
    NEXT(qsort_r)(items, n, size, compare, context);
}
