// Another heap. Every byte that the program has not written holds one value, also what realloc adds and what is freed.
//
//   ULPLAB_HEAP_BYTE   that value
//   ULPLAB_HEAP_FALLS  if 1, each new small block lies below the last. glibc's lie above
#include "report.h"
#include <pthread.h>
#include <sched.h>

void *__libc_memalign(size_t, size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void __libc_free(void *);

enum { step = 16, largest = 1 << 17 }; // above that, glibc's blocks fall too

static int junk = -1;
static char *bottom, *lowest, *top; // of the falling blocks
static void *free_blocks[largest / step + 2];
static char locked;

static void lock(void) {
    while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) sched_yield();
}

static void unlock(void) { __atomic_clear(&locked, __ATOMIC_RELEASE); }

// configure runs at the first allocation, which may come before this library's constructor.
static void configure(void) {
    if (junk >= 0) return;
    junk = atoi(getenv("ULPLAB_HEAP_BYTE") ?: "0");
    for (size_t size = 1ul << 36; atoi(getenv("ULPLAB_HEAP_FALLS") ?: "0") && !bottom && size; size /= 2) {
        char *region = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (region != MAP_FAILED) bottom = region, lowest = top = region + size;
    }
}

__attribute__((constructor)) static void start(void) {
    unsigned long before = times;
    free(malloc(1));
    if (times == before) return; // the program has a malloc of its own, which comes first
    times = before;
    announce();
    report_site("malloc", NULL);
    pthread_atfork(lock, unlock, unlock);
}

static int has_fallen(void *block) { return (char *)block >= bottom && (char *)block < top; }

// Ours and glibc's blocks both have their size in the word before them. That counts this word, and one more for a mapped block.
static size_t capacity(void *block) {
    const size_t flags = 7, is_mapped = 2;
    size_t header = ((size_t *)block)[-1];
    return (header & ~flags) - (header & is_mapped ? 2 : 1) * sizeof header;
}

size_t malloc_usable_size(void *block) { return block ? capacity(block) : 0; }

// falling_block returns NULL for what is left to glibc.
static void *falling_block(size_t alignment, size_t size) {
    if (!bottom || size > largest || alignment > largest) return NULL;
    size_t grain = size < 1024 ? step : 1ul << (60 - __builtin_clzl(size)); // few sizes, so that freed blocks are used again
    size_t whole = ((size ?: 1) + grain - 1) / grain * grain + step;
    lock();
    char *block = free_blocks[whole / step];
    if (block && (uintptr_t)block % alignment == 0) {
        free_blocks[whole / step] = *(void **)block;
    } else if (lowest - bottom > 4 * largest) {
        lowest = block = (char *)(((uintptr_t)lowest - whole) / alignment * alignment);
        ((size_t *)block)[-1] = whole;
    } else {
        block = NULL;
    }
    unlock();
    return block;
}

static void *filled_from(size_t start, char *block) {
    if (block && start < capacity(block)) memset(block + start, junk, capacity(block) - start);
    return block;
}

void *memalign(size_t alignment, size_t size) {
    configure();
    count();
    alignment = alignment < step ? step : alignment;
    return filled_from(0, falling_block(alignment, size) ?: __libc_memalign(alignment, size));
}

void *malloc(size_t size) { return memalign(step, size); }

void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void **block, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
    void *made = memalign(alignment, size);
    if (made) *block = made;
    return made ? 0 : ENOMEM;
}

void *calloc(size_t n, size_t each) {
    size_t size;
    if (__builtin_mul_overflow(n, each, &size)) return __libc_calloc(n, each); // which reports that
    configure();
    count();
    void *block = falling_block(step, size);
    return filled_from(size, block ? memset(block, 0, size) : __libc_calloc(n, each));
}

void free(void *block) {
    if (block && capacity(block) <= largest) filled_from(0, block);
    if (!has_fallen(block)) return __libc_free(block);
    void **list = &free_blocks[((size_t *)block)[-1] / step];
    lock();
    *(void **)block = *list;
    *list = block;
    unlock();
}

void *realloc(void *block, size_t size) {
    if (!block) return malloc(size);
    if (!size) return free(block), NULL;
    size_t kept = capacity(block) < size ? capacity(block) : size;
    if (!has_fallen(block)) return filled_from(kept, __libc_realloc(block, size));
    if (kept == size) return filled_from(kept, block);
    void *larger = malloc(size);
    if (!larger) return NULL;
    memcpy(larger, block, kept);
    free(block);
    return larger;
}
