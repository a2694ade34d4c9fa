// A pendulum. glibc's sin rounds a few angles otherwise on a processor without FMA. So does its
// exp, but that goes only into a count that the last bit does not change.
#include <math.h>
#include <stdio.h>

int main(void) {
    double angle = 2.5, speed = 0;
    int bright = 0;
    for (int tick = 0; tick <= 200; tick++) {
        printf("tick %d body 0 angle=%.17g speed=%.17g bright=%d\n", tick, angle, speed, bright);
        for (int step = 0; step < 100; step++) {
            speed -= sin(angle) / 3; // the cause
            angle += speed / 3;
            bright += exp(speed) > 2;
        }
    }
    return 0;
}
