// An optimiser works out the sine of a known angle itself, and rounds it otherwise than glibc's sinf does.
#include <math.h>
#include <stdio.h>

int main(void) {
    float slope = 0.68f, x = 0;
    for (int tick = 0; tick <= 50; tick++) {
        printf("tick %d body 0 x=%.9g\n", tick, x);
        x += sinf(slope);
    }
    return 0;
}
