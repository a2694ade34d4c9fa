// Gives a program a clock and random bytes that are the same in each run.
//
//   ULPLAB_PIN_CLOCK   a number that chooses where the clock starts, and how far each reading moves it
//   ULPLAB_PIN_RANDOM  a seed
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static uint64_t setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : 0;
}

static const uint64_t second = 1000000000;

// elapsed returns nanoseconds.
static uint64_t elapsed(void) {
    static uint64_t readings;
    uint64_t choice = setting("ULPLAB_PIN_CLOCK");
    return choice * 1371371371 + __sync_add_and_fetch(&readings, 1) * (1000003 + choice * 2371371);
}

int clock_gettime(clockid_t id, struct timespec *t) {
    uint64_t now = elapsed();
    if (id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE) now += (1700000000 + setting("ULPLAB_PIN_CLOCK") * 34672396) * second;
    *t = (struct timespec){now / second, now % second};
    return 0;
}

int timespec_get(struct timespec *t, int base) {
    clock_gettime(CLOCK_REALTIME, t);
    return base;
}

int gettimeofday(struct timeval *t, void *zone) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *t = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

time_t time(time_t *t) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (t) *t = now.tv_sec;
    return now.tv_sec;
}

clock_t clock(void) { return elapsed() / (second / CLOCKS_PER_SEC); }

// fill uses the SplitMix64 generator.
static void fill(void *buffer, size_t size) {
    static uint64_t drawn;
    uint64_t seed = setting("ULPLAB_PIN_RANDOM") << 40;
    for (unsigned char *p = buffer; size--; p++) {
        uint64_t z = (seed + __sync_add_and_fetch(&drawn, 1)) * 0x9E3779B97F4A7C15u;
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
        *p = (z ^ z >> 27) * 0x94D049BB133111EBu >> 56;
    }
}

ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
    fill(buffer, size);
    return size;
}

int getentropy(void *buffer, size_t size) {
    fill(buffer, size);
    return 0;
}

void arc4random_buf(void *buffer, size_t size) { fill(buffer, size); }

uint32_t arc4random(void) {
    uint32_t n;
    fill(&n, sizeof n);
    return n;
}

// This is std::random_device in libstdc++, which would ask the processor.
unsigned _ZNSt13random_device9_M_getvalEv(void *device) { return arc4random(); }

long syscall(long number, ...) {
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_getrandom) return getrandom((void *)a[0], a[1], 0);
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

static int is_random_device(const char *path) { return !strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random"); }

// open_random returns a file of random bytes, more than any seed needs.
static int open_random(void) {
    char bytes[1 << 15];
    fill(bytes, sizeof bytes);
    int file = memfd_create("random", 0);
    return pwrite(file, bytes, sizeof bytes, 0) < 0 ? -1 : file;
}

#define OPEN(name)                                                   \
    int name(const char *path, int flags, ...) {                     \
        va_list list;                                                \
        va_start(list, flags);                                       \
        int mode = va_arg(list, int);                                \
        va_end(list);                                                \
        int (*real)(const char *, int, ...) = dlsym(RTLD_NEXT, #name); \
        return is_random_device(path) ? open_random() : real(path, flags, mode); \
    }                                                                \
    FILE *f##name(const char *path, const char *mode) {              \
        FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "f" #name); \
        return is_random_device(path) ? fdopen(open_random(), "r") : real(path, mode); \
    }
OPEN(open) OPEN(open64)
