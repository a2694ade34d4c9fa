// What all preloaded libraries share: a report on what they did, and a switch at each place that calls them.
//
//   ULPLAB_REPORT  a file that gets the lines "in PROGRAM", "at FUNCTION ADDRESS FILE" and "times COUNT"
//   ULPLAB_ONLY    a file with some of the "at" lines. If it is set, the library acts nowhere else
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

#define CALLER ((char *)__builtin_return_address(0) - 1) // inside the call instruction

// NEXT is the function that one of ours stands in front of.
#define NEXT(name) ({ static void *found; (__typeof__(&name))(found ?: (found = dlsym(RTLD_NEXT, #name))); })

// The program may clear its environment, so the settings are read as it starts.
static char report_path[4096], program[4096];
static const char *only;
static size_t only_size;
static pid_t first_process;
static unsigned long times;

static void report(const char *line) {
    int file = open(report_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0) return;
    if (write(file, line, strlen(line)) < 0) abort(); // what is not reported would never be tried
    close(file);
}

static void read_settings(void) {
    if (first_process) return;
    first_process = getpid();
    snprintf(report_path, sizeof report_path, "%s", getenv("ULPLAB_REPORT") ?: "");
    readlink("/proc/self/exe", program, sizeof program - 1);
    int file = open(getenv("ULPLAB_ONLY") ?: "", O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    only_size = lseek(file, 0, SEEK_END);
    only = only_size ? mmap(NULL, only_size, PROT_READ, MAP_PRIVATE, file, 0) : "";
    close(file);
}

// announce says that the library has got into a program.
static void announce(void) {
    char line[4200];
    read_settings();
    snprintf(line, sizeof line, "in %s\n", program);
    report(line);
}

static void count(void) { __atomic_fetch_add(&times, 1, __ATOMIC_RELAXED); }

__attribute__((destructor)) static void report_times(void) {
    char line[40];
    snprintf(line, sizeof line, "times %lu\n", times);
    if (getpid() == first_process) report(line); // a forked child has its parent's count too
}

// report_site returns whether the library is to act there.
static int report_site(const char *function, void *address) {
    Dl_info info;
    struct link_map *module;
    char line[4400];
    int saved = errno;
    read_settings();
    if (dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP)) {
        snprintf(line, sizeof line, "at %s %lx %s\n", function, (unsigned long)address - module->l_addr, *module->l_name ? module->l_name : program);
    } else {
        snprintf(line, sizeof line, "at %s 0 \n", function); // the code was generated at run time
    }
    report(line);
    errno = saved;
    return !only || memmem(only, only_size, line, strlen(line));
}

// acts_at remembers each site as a hash, with the answer in its lowest bit.
static int acts_at(const char *function, void *address) {
    enum { slots = 1 << 16, probes = 8 };
    static uint64_t seen[slots];
    uint64_t key = ((uintptr_t)address * 0x9E3779B97F4A7C15u ^ (uintptr_t)function) * 0xBF58476D1CE4E5B9u | 3;
    uint64_t *slot = &seen[key >> 48];
    for (int i = 1; i < probes && *slot && (*slot | 1) != key; i++) slot = &seen[((key >> 48) + i) % slots];
    uint64_t known = *slot;
    if ((known | 1) != key) *slot = known = key - !report_site(function, address);
    if (known & 1) count();
    return known & 1;
}
