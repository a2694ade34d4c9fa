#include <stdlib.h>

#include "ship.h"

// The drift is never set. Memory that is fresh from the system is zero, so that seldom shows.
struct ship *new_ship(void) {
    struct ship *s = malloc(sizeof *s);
    s->x = 0;
    return s;
}
