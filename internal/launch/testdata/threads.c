// Threads and a child each print a sum, which every mode changes. An argument is a value for the
// program to put into its own control register. With LATE set, it does so after its first line.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xmmintrin.h>

static unsigned mode;
static volatile int started, go;

static void *add(void *result) {
    __sync_fetch_and_add(&started, 1);
    while (!go) {} // with no system call at which to stop
    _mm_setcsr(_mm_getcsr() | mode);
    volatile double sum = 0, tiny = 1e-300;
    for (int i = 1; i < 1000; i++) sum += (i % 3 ? 1.0 : -1.0) / (i + sum);
    tiny *= 1e-20;
    sprintf(result, "%a %a", sum, tiny);
    return NULL;
}

int main(int argc, char **argv) {
    char results[4][99];
    pthread_t threads[3];
    volatile double three = 3;
    mode = argc > 1 ? atoi(argv[1]) : 0;
    if (!getenv("LATE")) _mm_setcsr(_mm_getcsr() | mode);
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, add, results[i]);
    while (started < 2) {}
    printf("%a %a\n", 1 / three, 5 / three);
    fflush(stdout);
    go = 1;
    pthread_create(&threads[2], NULL, add, results[2]);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    if (fork() == 0) {
        add(results[3]);
        return printf("%s\n%s\n%s\n%s\n", results[0], results[1], results[2], results[3]) < 0;
    }
    wait(NULL);
}
