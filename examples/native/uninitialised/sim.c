// Moves a ship.
#include <stdio.h>

#include "ship.h"

int main(void) {
    struct ship *s = new_ship();
    for (int tick = 0; tick <= 50; tick++) {
        printf("tick %d ship 0 x=%lld\n", tick, s->x);
        s->x += 3 + s->drift % 7;
    }
    return 0;
}
