// An audit library for glibc's loader. It appends the real path of each executable and
// shared library that a process loads to the file that ULPLAB_LOADED names.
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

unsigned la_version(unsigned version) { return version; }

unsigned la_objopen(struct link_map *map, Lmid_t space, uintptr_t *cookie) {
    char path[PATH_MAX];
    const char *list = getenv("ULPLAB_LOADED");
    if (!list || !realpath(map->l_name[0] ? map->l_name : "/proc/self/exe", path)) return 0;
    int file = open(list, O_WRONLY | O_APPEND | O_CREAT, 0666);
    write(file, path, strlen(path) + 1);
    close(file);
    return 0;
}
