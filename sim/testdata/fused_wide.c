/* Prints fused_wide.csv: bounce and collide under fma, wide and wide-dot, from docs/models.md.
 *
 *   gcc -O2 -mfma -ffp-contract=off fused_wide.c -lm && ./a.out > fused_wide.csv
 */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 300, TICKS = 200, FUSED = 0, WIDE, WIDE_DOT };
static const float dt = 1.0f / 60, reach = 16.0f / 7;
static float p[N][3], v[N][3];
static int arith;

static float madd(float a, float b, float c) {
    if (arith == FUSED) return fmaf(a, b, c);
    return arith == WIDE ? (float)((double)a * b + c) : a * b + c;
}

static void bounce(void) {
    for (int i = 0; i < N; i++) {
        v[i][1] += -9.81f * dt;
        for (int k = 0; k < 3; k++) p[i][k] = madd(v[i][k], dt, p[i][k]);
        if (p[i][1] < -10) p[i][1] = -10, v[i][1] = -v[i][1] * 0.8f;
    }
}

static void collide(void) {
    for (int i = 0; i < N; i++) {
        float a[3] = {0}, d[3];
        for (int j = 0; j < N; j++) {
            for (int k = 0; k < 3; k++) d[k] = p[i][k] - p[j][k];
            float l = arith == FUSED ? fmaf(d[2], d[2], fmaf(d[1], d[1], d[0] * d[0]))
                                     : (float)(((double)d[0] * d[0] + (double)d[1] * d[1]) + (double)d[2] * d[2]);
            if (!(l < reach * reach && l > FLT_MIN)) continue;
            float s = sqrtf(l);
            for (int k = 0; k < 3; k++)
                a[k] = arith == WIDE ? (float)(a[k] + d[k] * (200 * ((double)reach - s) / s)) : madd(d[k], 200 * (reach - s) / s, a[k]);
        }
        for (int k = 0; k < 3; k++) v[i][k] = madd(a[k], dt, v[i][k]);
    }
    for (int i = 0; i < N; i++)
        for (int k = 0; k < 3; k++)
            if (fabsf(p[i][k] = madd(v[i][k], dt, p[i][k])) > 10) p[i][k] = copysignf(10, p[i][k]), v[i][k] = -v[i][k];
}

int main(void) {
    puts("model,arith,seed,bodies,tick,checksum");
    for (int model = 0; model < 2; model++)
        for (arith = FUSED; arith <= WIDE_DOT; arith++) {
            uint32_t state = 99, bits;
            for (int i = 0; i < 6 * N; i++) {
                float u, half = i % 6 < 3 ? 10 : 1;
                state ^= state << 13, state ^= state >> 17, state ^= state << 5;
                bits = 0x3F800000 | state >> 9, memcpy(&u, &bits, 4);
                (i % 6 < 3 ? p : v)[i / 6][i % 3] = (u - 1) * (2 * half) - half;
            }
            for (int t = 0; t < TICKS; t++) model ? collide() : bounce();
            uint64_t h = 0;
            for (int i = 0; i < 3 * N; i++) memcpy(&bits, &p[i / 3][i % 3], 4), h = h * 31 + bits;
            printf("%s,%s,99,%d,%d,%016" PRIX64 "\n", model ? "collide" : "bounce", (char *[]){"fma", "wide", "wide-dot"}[arith], N, TICKS, h);
        }
}
