// Stands between a program and libm. One run records each result in a table. A second run, on another
// libm, gets the recorded results back, except at the calls that it is told to flip.
//
//   ULPLAB_LIBM_TABLE   the table, a file of zeros at first
//   ULPLAB_LIBM_REPORT  unset in the first run; gets a line for each call whose own result differs
//   ULPLAB_LIBM_FLIP    those of such lines whose calls keep their own result
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct entry {
    uint64_t key; // a hash of the function and its arguments, or 0
    double results[2];
};

static struct entry *table;
static size_t entries;
static const char *report, *flips;

__attribute__((constructor)) static void start(void) {
    const char *path = getenv("ULPLAB_LIBM_TABLE");
    int file = path ? open(path, O_RDWR) : -1;
    if (file < 0) return;
    size_t size = lseek(file, 0, SEEK_END);
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped == MAP_FAILED) return;
    entries = size / sizeof *table;
    report = getenv("ULPLAB_LIBM_REPORT");
    flips = getenv("ULPLAB_LIBM_FLIP");
    table = mapped;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    hash = (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9u;
    return hash ^ hash >> 29;
}

static uint64_t key_of(const char *function, double x, double y) {
    uint64_t hash = 1, bits[2];
    memcpy(&bits[0], &x, sizeof x);
    memcpy(&bits[1], &y, sizeof y);
    while (*function) hash = mix(hash, *function++);
    return mix(mix(hash, bits[0]), bits[1]) | 1;
}

// find returns the entry of a key, or NULL. The first run claims one while there is room, so
// the table keeps the earliest calls.
static struct entry *find(uint64_t key) {
    for (size_t i = 0; i < 8; i++) {
        struct entry *e = &table[((key >> 1) + i) % entries];
        if (!report) __sync_bool_compare_and_swap(&e->key, 0, key);
        if (e->key == key) return e;
    }
    return NULL;
}

// is_flipped reports a call as its function, its address and its file.
static int is_flipped(const char *function, void *caller) {
    Dl_info info;
    struct link_map *module;
    char executable[2048] = "", line[4096];
    const char *file = "";
    uintptr_t address = 0; // for code that was generated at run time
    if (dladdr1(caller, &info, (void **)&module, RTLD_DL_LINKMAP)) {
        address = (uintptr_t)caller - module->l_addr - 1; // inside the call instruction
        file = module->l_name;
        if (!*file && readlink("/proc/self/exe", executable, sizeof executable - 1) > 0) file = executable;
    }
    snprintf(line, sizeof line, "<%s %lx %s>\n", function, (unsigned long)address, file);
    int out = open(report, O_WRONLY | O_APPEND);
    if (out >= 0) {
        if (write(out, line, strlen(line)) < 0) abort(); // a call that is not reported would never be tried
        close(out);
    }
    return flips && strstr(flips, line);
}

// settle records a call's results, or replaces them. A double holds any float exactly.
static void settle(const char *function, void *caller, double x, double y, double results[2]) {
    struct entry *e = table ? find(key_of(function, x, y)) : NULL;
    if (!e) return;
    int saved = errno;
    if (!report) {
        memcpy(e->results, results, sizeof e->results);
    } else if (memcmp(e->results, results, sizeof e->results) && !is_flipped(function, caller)) {
        memcpy(results, e->results, sizeof e->results);
    }
    errno = saved;
}

#define WRAP(type, name, parameters, arguments, second)                \
    type name parameters {                                             \
        static type(*real) parameters;                                 \
        if (!real) real = dlsym(RTLD_NEXT, #name);                     \
        double results[2] = {real arguments, 0};                       \
        settle(#name, __builtin_return_address(0), x, second, results); \
        return results[0];                                             \
    }
#define ONE(name) WRAP(double, name, (double x), (x), 0) WRAP(float, name##f, (float x), (x), 0)
#define TWO(name) WRAP(double, name, (double x, double y), (x, y), y) WRAP(float, name##f, (float x, float y), (x, y), y)

ONE(sin) ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan)
ONE(sinh) ONE(cosh) ONE(tanh) ONE(asinh) ONE(acosh) ONE(atanh)
ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(log) ONE(log2) ONE(log10) ONE(log1p)
ONE(cbrt) ONE(erf) ONE(erfc) ONE(tgamma) ONE(lgamma) ONE(j0) ONE(j1) ONE(y0) ONE(y1)
TWO(pow) TWO(atan2) TWO(hypot)

#define SINCOS(type, name)                                          \
    void name(type x, type *sine, type *cosine) {                   \
        static void (*real)(type, type *, type *);                  \
        if (!real) real = dlsym(RTLD_NEXT, #name);                  \
        real(x, sine, cosine);                                      \
        double results[2] = {*sine, *cosine};                       \
        settle(#name, __builtin_return_address(0), x, 0, results);  \
        *sine = results[0], *cosine = results[1];                   \
    }
SINCOS(double, sincos) SINCOS(float, sincosf)
