// Another maths library, which is as good as the system's. Where the true result lies between two floats, it gives the other one.
// So an exact result stays as it is, and a cosine stays at most 1.
#include "report.h"
#include <complex.h>
#include <math.h>

__attribute__((constructor)) static void start(void) { announce(); }

// An overflow or an underflow is the same everywhere.
#define IS_ORDINARY(x) (isfinite(x) && (x) != 0)

// The long double function stands for the truth. It may itself be off by an ULP of its own.
#define MOVE(type, toward)                                                                                           \
    static type move_##type(const char *function, void *caller, type result, long double truth) {                    \
        int is_inexact = IS_ORDINARY(result) && fabsl(truth - result) > fabsl(truth) * 0x1p-62L;                     \
        return is_inexact && acts_at(function, caller) ? toward(result, truth) : result;                             \
    }
MOVE(double, nexttoward)
MOVE(float, nexttowardf)

#define WIDE(name, arguments) ({ int saved = errno; __auto_type wide = NEXT(name##l) arguments; errno = saved; wide; })

#define NARROW(type, name, suffix, parameters, arguments)                       \
    type name##suffix parameters {                                              \
        type result = NEXT(name##suffix) arguments;                             \
        if (!IS_ORDINARY(result)) return result;                                \
        return move_##type(#name #suffix, CALLER, result, WIDE(name, arguments)); \
    }

// Nothing is wider than a long double, so one counts as exact if a double holds it.
#define LONG(name, parameters, arguments)                                       \
    long double name##l parameters {                                            \
        long double result = NEXT(name##l) arguments;                           \
        int is_inexact = IS_ORDINARY(result) && (double)result != result;       \
        return is_inexact && acts_at(#name "l", CALLER) ? nextafterl(result, 0) : result; \
    }

#define REAL(name, PARAMETERS, arguments)                   \
    NARROW(double, name, , PARAMETERS(double), arguments)   \
    NARROW(float, name, f, PARAMETERS(float), arguments)    \
    LONG(name, PARAMETERS(long double), arguments)

#define X(type) (type x)
#define XY(type) (type x, type y)
#define NX(type) (int n, type x)
#define Z(type) (type complex z)
#define ZW(type) (type complex z, type complex w)

// The vector forms, which compilers call in loops, are in libmvec. Their names give the instruction set and the lanes.
#ifdef __x86_64__
#define LANES(type, name, suffix, set, features, lanes, kinds, PARAMETERS, arguments, lane_arguments)                  \
    typedef type lanes_##set##name##suffix __attribute__((vector_size(lanes * sizeof(type))));                         \
    __attribute__((target(features))) lanes_##set##name##suffix _ZGV##set##N##lanes##kinds##_##name##suffix            \
    PARAMETERS(lanes_##set##name##suffix) {                                                                            \
        static __typeof__(&_ZGV##set##N##lanes##kinds##_##name##suffix) real;                                          \
        if (!real) real = dlsym(dlopen("libmvec.so.1", RTLD_LAZY), __func__);                                          \
        lanes_##set##name##suffix result = real arguments;                                                             \
        for (int i = 0; i < lanes; i++) result[i] = move_##type(#name #suffix, CALLER, result[i], WIDE(name, lane_arguments)); \
        return result;                                                                                                 \
    }
#else
#define LANES(...)
#endif
#define VECTOR(name, ...)                                                                                              \
    LANES(double, name, , b, "sse2", 2, __VA_ARGS__) LANES(float, name, f, b, "sse2", 4, __VA_ARGS__)                  \
    LANES(double, name, , c, "avx", 4, __VA_ARGS__) LANES(float, name, f, c, "avx", 8, __VA_ARGS__)                    \
    LANES(double, name, , d, "avx2", 4, __VA_ARGS__) LANES(float, name, f, d, "avx2", 8, __VA_ARGS__)                  \
    LANES(double, name, , e, "avx512f", 8, __VA_ARGS__) LANES(float, name, f, e, "avx512f", 16, __VA_ARGS__)

#define ONE(name) REAL(name, X, (x)) VECTOR(name, v, X, (x), (x[i]))
#define TWO(name) REAL(name, XY, (x, y)) VECTOR(name, vv, XY, (x, y), (x[i], y[i]))

ONE(sin) ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan)
ONE(sinh) ONE(cosh) ONE(tanh) ONE(asinh) ONE(acosh) ONE(atanh)
ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(log) ONE(log2) ONE(log10) ONE(log1p)
ONE(cbrt) ONE(erf) ONE(erfc)
TWO(pow) TWO(atan2) TWO(hypot)
REAL(tgamma, X, (x)) REAL(lgamma, X, (x))
REAL(j0, X, (x)) REAL(j1, X, (x)) REAL(jn, NX, (n, x)) REAL(y0, X, (x)) REAL(y1, X, (x)) REAL(yn, NX, (n, x))
REAL(cabs, Z, (z)) REAL(carg, Z, (z))

#define PARTS(type, name, suffix, PARAMETERS, arguments)                                  \
    type complex name##suffix PARAMETERS(type) {                                          \
        type complex result = NEXT(name##suffix) arguments;                               \
        long double complex truth = WIDE(name, arguments);                                \
        __real__ result = move_##type(#name #suffix, CALLER, __real__ result, __real__ truth); \
        __imag__ result = move_##type(#name #suffix, CALLER, __imag__ result, __imag__ truth); \
        return result;                                                                    \
    }
#define COMPLEX(name) PARTS(double, name, , Z, (z)) PARTS(float, name, f, Z, (z))

COMPLEX(cexp) COMPLEX(clog) COMPLEX(csqrt)
COMPLEX(csin) COMPLEX(ccos) COMPLEX(ctan) COMPLEX(casin) COMPLEX(cacos) COMPLEX(catan)
COMPLEX(csinh) COMPLEX(ccosh) COMPLEX(ctanh) COMPLEX(casinh) COMPLEX(cacosh) COMPLEX(catanh)
PARTS(double, cpow, , ZW, (z, w)) PARTS(float, cpow, f, ZW, (z, w))

// Compilers merge the sine and the cosine of one angle into one call.
#define SINCOS(type, name)                                          \
    void name(type x, type *sine, type *cosine) {                   \
        NEXT(name)(x, sine, cosine);                                \
        *sine = move_##type(#name, CALLER, *sine, WIDE(sin, (x)));  \
        *cosine = move_##type(#name, CALLER, *cosine, WIDE(cos, (x))); \
    }
SINCOS(double, sincos) SINCOS(float, sincosf)
