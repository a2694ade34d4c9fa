// Adds up shrinking weights with the compensated sum in sum.c.
#include <stdio.h>

double careful_sum(const double *terms, int n);
double largest(const double *terms, int n);

int main(void) {
    double weights[100];
    for (int tick = 0; tick <= 50; tick++) {
        for (int i = 0; i < 100; i++) weights[i] = 1.0 / (1 + tick + i);
        printf("tick %d body 0 sum=%.17g most=%.17g\n", tick, careful_sum(weights, 100), largest(weights, 100));
    }
    return 0;
}
