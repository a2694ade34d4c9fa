// Another maths library, which is as good as the system's. Where the true result lies between two floats, it gives the other one.
// So an exact result stays as it is, and a cosine stays at most 1.
// libm_linux_amd64_test.go holds this file to all that the system's library exports.
#include "report.h"
#include <complex.h>
#include <float.h>
#include <math.h>

__attribute__((constructor)) static void start(void) { announce(); }

#if defined(__clang__) && defined(__x86_64__)
#error "clang passes wide vectors in memory unless the whole file is for AVX, so the vector forms need gcc"
#endif

// A vector form may call the scalar one. Its result is moved only once, since a second move would take it back.
static __thread int is_in_vector_form;
#define UNMOVED(call) (is_in_vector_form = 1, call, is_in_vector_form = 0)

// An overflow or an underflow is the same everywhere.
#define IS_ORDINARY(x) (isfinite(x) && (x) != 0)

// The long double function stands for the truth. It may itself be off by an ULP of its own.
#define MOVE(type, toward)                                                                                           \
    static type move_##type(const char *function, void *caller, type result, long double truth) {                    \
        int is_inexact = IS_ORDINARY(result) && fabsl(truth - result) > fabsl(truth) * 0x1p-62L;                     \
        return is_inexact && !is_in_vector_form && acts_at(function, caller) ? toward(result, truth) : result;       \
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

// Nothing is wider than these, so a result counts as exact if a double holds it. One that is not goes a step towards zero.
#define SHRINK(type, name, almost_one)                                                                \
    static type shrink_##name(const char *function, void *caller, type result) {                      \
        int is_inexact = result - result == 0 && (double)result != result;                            \
        return is_inexact && acts_at(function, caller) ? result * (almost_one) : result;              \
    }
SHRINK(long double, l, 1 - LDBL_EPSILON / 2)

#define WIDEST(type, name, suffix, parameters, arguments) \
    type name##suffix parameters { return shrink_##suffix(#name #suffix, CALLER, NEXT(name##suffix) arguments); }

// glibc has each function under further names too: for the types such as _Float64, and for old builds with -ffinite-math-only.
#define ALSO(other, name) __asm__(".globl " #other "\n.type " #other ", %function\n.set " #other ", " #name);
#define FINITE(name, end) ALSO(__##name##end##_finite, name##end) ALSO(__##name##f##end##_finite, name##f##end) ALSO(__##name##l##end##_finite, name##l##end) \
    ALSO(__##name##f128##end##_finite, name##f128##end)
#define SIZED(name, end) ALSO(name##f32##end, name##f##end) ALSO(name##f64##end, name##end) ALSO(name##f32x##end, name##end) ALSO(name##f64x##end, name##l##end)

// On x86, _Float128 is a type of its own. Elsewhere it is long double.
#if defined(__x86_64__) || defined(__i386__)
typedef __float128 quad;
typedef _Complex float __attribute__((mode(TC))) complex_quad;
SHRINK(quad, f128, 1 - (quad)0x1p-113)
#define QUAD(name, end, definition) definition
#else
#define QUAD(name, end, definition) ALSO(name##f128##end, name##l##end)
#endif

#define REAL(name, PARAMETERS, arguments)                                          \
    NARROW(double, name, , PARAMETERS(double, double complex), arguments)          \
    NARROW(float, name, f, PARAMETERS(float, float complex), arguments)            \
    WIDEST(long double, name, l, PARAMETERS(long double, long double complex), arguments) \
    QUAD(name, , WIDEST(quad, name, f128, PARAMETERS(quad, complex_quad), arguments))     \
    SIZED(name, ) FINITE(name, )

#define X(real, ...) (real x)
#define XY(real, ...) (real x, real y)
#define NX(real, ...) (int n, real x)
#define Z(real, pair) (pair z)
#define ZW(real, pair) (pair z, pair w)

// The vector forms, which compilers call in loops, are in libmvec. Their names give the instruction set and the lanes.
#ifdef __x86_64__
#define LANES(type, name, suffix, set, features, lanes, kinds, PARAMETERS, arguments, lane_arguments)                  \
    typedef type lanes_##set##name##suffix __attribute__((vector_size(lanes * sizeof(type))));                         \
    __attribute__((target(features))) lanes_##set##name##suffix _ZGV##set##N##lanes##kinds##_##name##suffix            \
    PARAMETERS(lanes_##set##name##suffix) {                                                                            \
        static __typeof__(&_ZGV##set##N##lanes##kinds##_##name##suffix) real;                                          \
        if (!real) real = dlsym(dlopen("libmvec.so.1", RTLD_LAZY), __func__);                                          \
        lanes_##set##name##suffix result;                                                                              \
        UNMOVED(result = real arguments);                                                                              \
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

// These came with C23.
#if __GLIBC_PREREQ(2, 40)
REAL(exp2m1, X, (x)) REAL(exp10m1, X, (x)) REAL(log2p1, X, (x)) REAL(log10p1, X, (x)) REAL(logp1, X, (x))
#endif
#if __GLIBC_PREREQ(2, 41)
REAL(sinpi, X, (x)) REAL(cospi, X, (x)) REAL(tanpi, X, (x)) REAL(asinpi, X, (x)) REAL(acospi, X, (x)) REAL(atanpi, X, (x)) REAL(atan2pi, XY, (x, y))
#endif
#if __GLIBC_PREREQ(2, 42)
#define XN(real, ...) (real x, long long n)
REAL(rsqrt, X, (x)) REAL(powr, XY, (x, y)) REAL(pown, XN, (x, n)) REAL(rootn, XN, (x, n)) REAL(compoundn, XN, (x, n))
#endif

#define PARTS(type, name, suffix, PARAMETERS, arguments)                                  \
    type complex name##suffix PARAMETERS(type, type complex) {                            \
        type complex result = NEXT(name##suffix) arguments;                               \
        long double complex truth = WIDE(name, arguments);                                \
        __real__ result = move_##type(#name #suffix, CALLER, __real__ result, __real__ truth); \
        __imag__ result = move_##type(#name #suffix, CALLER, __imag__ result, __imag__ truth); \
        return result;                                                                    \
    }
#define WIDEST_PARTS(pair, name, suffix, PARAMETERS, arguments)                           \
    pair name##suffix PARAMETERS(, pair) {                                                \
        pair result = NEXT(name##suffix) arguments;                                       \
        __real__ result = shrink_##suffix(#name #suffix, CALLER, __real__ result);        \
        __imag__ result = shrink_##suffix(#name #suffix, CALLER, __imag__ result);        \
        return result;                                                                    \
    }
#define COMPLEX_OF(name, ...)                                                             \
    PARTS(double, name, , __VA_ARGS__) PARTS(float, name, f, __VA_ARGS__) WIDEST_PARTS(long double complex, name, l, __VA_ARGS__) \
    QUAD(name, , WIDEST_PARTS(complex_quad, name, f128, __VA_ARGS__)) SIZED(name, )
#define COMPLEX(name) COMPLEX_OF(name, Z, (z))

COMPLEX(cexp) COMPLEX(clog) COMPLEX(clog10) COMPLEX(csqrt)
COMPLEX(csin) COMPLEX(ccos) COMPLEX(ctan) COMPLEX(casin) COMPLEX(cacos) COMPLEX(catan)
COMPLEX(csinh) COMPLEX(ccosh) COMPLEX(ctanh) COMPLEX(casinh) COMPLEX(cacosh) COMPLEX(catanh)
COMPLEX_OF(cpow, ZW, (z, w))

#define OLD_NAME(old, name) ALSO(old, name) ALSO(old##f, name##f) ALSO(old##l, name##l)
OLD_NAME(gamma, lgamma) OLD_NAME(pow10, exp10) OLD_NAME(__clog10, clog10)

// These give the sign of the gamma function through a pointer.
#define LGAMMA_R(type, suffix, moved)                    \
    type lgamma##suffix##_r(type x, int *sign) {         \
        type result = NEXT(lgamma##suffix##_r)(x, sign); \
        return moved;                                    \
    }
LGAMMA_R(double, , move_double("lgamma_r", CALLER, result, WIDE(lgamma, (x))))
LGAMMA_R(float, f, move_float("lgammaf_r", CALLER, result, WIDE(lgamma, (x))))
LGAMMA_R(long double, l, shrink_l("lgammal_r", CALLER, result))
QUAD(lgamma, _r, LGAMMA_R(quad, f128, shrink_f128("lgammaf128_r", CALLER, result)))
SIZED(lgamma, _r) FINITE(lgamma, _r)

// The old headers built tgamma from this, and negated its result if the sign was negative.
#define GAMMA_FINITE(type, suffix) \
    type __gamma##suffix##_r_finite(type x, int *sign) { return *sign = 0, tgamma##suffix(x); }
GAMMA_FINITE(double, ) GAMMA_FINITE(float, f) GAMMA_FINITE(long double, l)
#if defined(__x86_64__) || defined(__i386__)
GAMMA_FINITE(quad, f128)
#endif

// Compilers merge the sine and the cosine of one angle into one call.
#define SINCOS(type, suffix, MOVED)                                 \
    void sincos##suffix(type x, type *sine, type *cosine) {         \
        NEXT(sincos##suffix)(x, sine, cosine);                      \
        *sine = MOVED(type, suffix, *sine, sin, x);                 \
        *cosine = MOVED(type, suffix, *cosine, cos, x);             \
    }
#define TOWARD_TRUTH(type, suffix, result, name, x) move_##type("sincos" #suffix, CALLER, result, WIDE(name, (x)))
#define TOWARD_ZERO(type, suffix, result, ...) shrink_##suffix("sincos" #suffix, CALLER, result)
SINCOS(double, , TOWARD_TRUTH) SINCOS(float, f, TOWARD_TRUTH) SINCOS(long double, l, TOWARD_ZERO)
QUAD(sincos, , SINCOS(quad, f128, TOWARD_ZERO)) SIZED(sincos, )

// The vector form takes a pointer for each lane, in as many registers of some width as that needs: first the sines', then the cosines'.
#ifdef __x86_64__
#define IN_2(type) type a, type b
#define IN_4(type) IN_2(type), type c, type d
#define IN_8(type) IN_4(type), type e, type f, type g, type h
#define VECTOR_SINCOS(type, suffix, set, features, lanes, width, REGISTERS)                                                \
    typedef type angles_##set##suffix __attribute__((vector_size(lanes * sizeof(type))));                                  \
    typedef long pointers_##set##suffix __attribute__((vector_size(width)));                                               \
    __attribute__((target(features))) void _ZGV##set##N##lanes##vvv_sincos##suffix(angles_##set##suffix x, REGISTERS(pointers_##set##suffix)) { \
        static __typeof__(&_ZGV##set##N##lanes##vvv_sincos##suffix) real;                                                  \
        if (!real) real = dlsym(dlopen("libmvec.so.1", RTLD_LAZY), __func__);                                              \
        UNMOVED(real(x, REGISTERS()));                                                                                     \
        union { pointers_##set##suffix registers[8]; type *of[2][lanes]; } results = {{REGISTERS()}};                      \
        for (int i = 0; i < lanes; i++) {                                                                                  \
            *results.of[0][i] = TOWARD_TRUTH(type, suffix, *results.of[0][i], sin, x[i]);                                  \
            *results.of[1][i] = TOWARD_TRUTH(type, suffix, *results.of[1][i], cos, x[i]);                                  \
        }                                                                                                                  \
    }
VECTOR_SINCOS(double, , b, "sse2", 2, 16, IN_2) VECTOR_SINCOS(float, f, b, "sse2", 4, 16, IN_4)
VECTOR_SINCOS(double, , c, "avx", 4, 16, IN_4) VECTOR_SINCOS(float, f, c, "avx", 8, 16, IN_8)
VECTOR_SINCOS(double, , d, "avx2", 4, 32, IN_2) VECTOR_SINCOS(float, f, d, "avx2", 8, 32, IN_4)
VECTOR_SINCOS(double, , e, "avx512f", 8, 64, IN_2) VECTOR_SINCOS(float, f, e, "avx512f", 16, 64, IN_4)
#endif
