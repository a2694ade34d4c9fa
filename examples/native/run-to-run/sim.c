// A random walk whose seed is the time of day.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    srand(time(NULL));
    int x = 0;
    for (int tick = 0; tick <= 50; tick++) {
        printf("tick %d body 0 x=%d\n", tick, x);
        x += rand() % 101 - 50;
    }
    return 0;
}
