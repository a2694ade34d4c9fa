// A spring. A compiler for a processor with FMA fuses two lines, and one of them reaches the output.
#include <stdio.h>

int main(void) {
    double x = 0.3, v = 0, energy = 0;
    for (int tick = 0; tick <= 200; tick++) {
        printf("tick %d body 0 x=%.17g v=%.17g\n", tick, x, v);
        v -= x * 0.1; // the cause
        x += v / 7;
        energy += v * v;
    }
    return energy > 1e9;
}
