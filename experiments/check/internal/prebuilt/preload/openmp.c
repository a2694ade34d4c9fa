// Gives one thread to each of gcc's parallel regions, except where it is to act. A site is the region's own function.
#include "report.h"

__attribute__((constructor)) static void start(void) { announce(); }

// All start with the same three arguments, and none has over five more.
#define REGION(name)                                                                                     \
    void name(void *body, void *data, unsigned threads, long a, long b, long c, long d, long e) {        \
        NEXT(name)(body, data, acts_at("parallel", body) ? threads : 1, a, b, c, d, e);                  \
    }
REGION(GOMP_parallel)
REGION(GOMP_parallel_sections)
REGION(GOMP_parallel_loop_static)
REGION(GOMP_parallel_loop_dynamic)
REGION(GOMP_parallel_loop_guided)
REGION(GOMP_parallel_loop_runtime)
REGION(GOMP_parallel_loop_nonmonotonic_dynamic)
REGION(GOMP_parallel_loop_nonmonotonic_guided)
REGION(GOMP_parallel_loop_nonmonotonic_runtime)
REGION(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
