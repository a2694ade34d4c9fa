#pragma once

struct Vec {
    double x, y;
};

inline double dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y; // the cause
}
