/* Prints springs.csv: the model "springs" of control_test.go in each arithmetic, on x86-64.
 *
 *   gcc -O0 -frounding-math -ffp-contract=off springs.c -lm && ./a.out > springs.csv
 */
#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <tgmath.h>
#include <xmmintrin.h>

enum { N = 700, TICKS = 160, STRICT = 0, UP, DOWN, ZERO, FTZ, FUSED, WIDE, WIDE_DOT };
static const char *names[] = {"strict", "round-up", "round-down", "round-zero", "ftz", "fma", "wide", "wide-dot"};
static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST, FE_TONEAREST, FE_TONEAREST, FE_TONEAREST};

/* F is the model's width, W the next wider one, and BITS an integer of F's size. */
#define SPRINGS(F, W, BITS, tiny)                                                                    \
    static uint64_t springs_##F(int arith) {                                                         \
        static F x[N], v[N], fade[N];                                                                \
        volatile F dt = 0.01;                                                                        \
        for (int i = 0; i < N; i++) x[i] = (F)(i % 97 - 40) / 7, v[i] = 0, fade[i] = tiny;           \
        unsigned before = _mm_getcsr();                                                              \
        fesetround(modes[arith]);                                                                    \
        if (arith == FTZ) _mm_setcsr(_mm_getcsr() | 0x8040);                                         \
        for (int t = 0; t < TICKS; t++) {                                                            \
            F mean = 0;                                                                              \
            for (int i = 0; i < N; i++) mean += x[i];                                                \
            mean /= N;                                                                               \
            for (int i = 0; i < N; i++) {                                                            \
                F d = mean - x[i], size = d * d + v[i] * v[i];                                       \
                if (arith == FUSED) size = fma(v[i], v[i], d * d);                                   \
                if (arith >= WIDE) size = (W)d * d + (W)v[i] * v[i];                                 \
                v[i] += d / sqrt(size + 1) * dt;                                                     \
                if (arith == FUSED) x[i] = fma(v[i], (F)dt, x[i]);                                   \
                else if (arith == WIDE) x[i] = (W)v[i] * dt + x[i];                                  \
                else x[i] = v[i] * dt + x[i];                                                        \
                fade[i] *= (F)0.9375;                                                                \
            }                                                                                        \
        }                                                                                            \
        fesetround(FE_TONEAREST), _mm_setcsr(before);                                                \
        uint64_t h = 14695981039346656037u;                                                          \
        F *columns[] = {x, v, fade};                                                                 \
        for (int k = 0; k < 3; k++)                                                                  \
            for (int i = 0; i < N; i++) {                                                            \
                BITS bits;                                                                           \
                memcpy(&bits, &columns[k][i], sizeof bits), h = (h ^ bits) * 1099511628211u;         \
            }                                                                                        \
        return h;                                                                                    \
    }

SPRINGS(float, double, uint32_t, 0x1p-120f)
SPRINGS(double, long double, uint64_t, 0x1p-1016)

int main(void) {
    puts("arith,float32,float64");
    for (int arith = STRICT; arith <= WIDE_DOT; arith++)
        printf("%s,%016" PRIX64 ",%016" PRIX64 "\n", names[arith], springs_float(arith), springs_double(arith));
}
