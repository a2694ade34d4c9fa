// A spring in C. Where the machine has FMA, a build with -ffp-contract=fast
// differs from one with -ffp-contract=off.
#include <stdio.h>

int main(void) {
    double x = 0.3, v = 0;
    for (int tick = 0; tick <= 200; tick++) {
        printf("tick %d body 0 x=%.17g v=%.17g\n", tick, x, v);
        v -= x * 0.1;
        x += v * 0.1;
    }
    return 0;
}
