// A spring that gives the same bits on every leg but x87: contraction is off, and sqrt and fma have one right answer.
#include <math.h>
#include <stdio.h>

int main(void) {
    double x = 0.3, v = 0;
    for (int tick = 0; tick <= 200; tick++) {
        printf("tick %d body 0 x=%.17g v=%.17g\n", tick, x, v);
        v -= x * 0.1 / sqrt(1 + x * x);
        x = fma(v, 0.1, x);
    }
    return 0;
}
