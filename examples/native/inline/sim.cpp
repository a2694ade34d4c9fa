// A planet on a spring that stiffens. The fused line is in a header, and matters at only one of its two uses.
#include <cstdio>

#include "vec.hpp"

int main() {
    Vec at{0.7, 0.1}, speed{0, 0.3};
    double fastest = 0;
    for (int tick = 0; tick <= 200; tick++) {
        std::printf("tick %d body 0 x=%.17g y=%.17g\n", tick, at.x, at.y);
        double softness = 9 / dot(at, at); // leads to the cause
        speed = {speed.x - at.x / softness, speed.y - at.y / softness};
        at = {at.x + speed.x / 3, at.y + speed.y / 3};
        if (dot(speed, speed) > fastest) fastest = dot(speed, speed);
    }
    return fastest > 1e9;
}
