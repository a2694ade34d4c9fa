// C leaves open which argument is evaluated first. On x86-64, gcc and clang choose differently.
#include <stdio.h>

static unsigned state = 1;

static int roll(void) {
    state = state * 1664525 + 1013904223;
    return state >> 24;
}

static int damage(int attack, int defence) { return 2 * attack - defence; }

int main(void) {
    int health = 10000;
    for (int tick = 0; tick <= 50; tick++) {
        printf("tick %d unit 0 health=%d\n", tick, health);
        health -= damage(roll(), roll());
    }
    return 0;
}
