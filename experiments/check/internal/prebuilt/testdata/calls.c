// Prints results of the maths library that are got in unusual ways, a line each: a name, and the result in hex.
#define _GNU_SOURCE
#include <complex.h>
#include <math.h>
#include <stdio.h>

double old_exp(double), old_gamma(double, int *);
__asm__(".symver old_exp, __exp_finite@GLIBC_2.15\n.symver old_gamma, __gamma_r_finite@GLIBC_2.15");

typedef double doubles __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef long pointers __attribute__((vector_size(16)));
void _ZGVbN2vvv_sincos(doubles, pointers, pointers);
void _ZGVbN4vvv_sincosf(floats, pointers, pointers, pointers, pointers);
#define TO(array, i) (pointers){(long)&array[i], (long)&array[i + 1]}

typedef double four_doubles __attribute__((vector_size(32)));
__attribute__((target("avx"))) void _ZGVcN4vvv_sincos(four_doubles, pointers, pointers, pointers, pointers);

// glibc's form for AVX calls the scalar one.
__attribute__((target("avx"))) static double sine_by_avx(void) {
    double s[4], c[4];
    _ZGVcN4vvv_sincos((four_doubles){0.1, 0.3, 0.5, 0.7}, TO(s, 0), TO(s, 2), TO(c, 0), TO(c, 2));
    return s[3];
}

static void show(const char *name, long double result) { printf("%s %La\n", name, result); }

int main(void) {
    int sign;
    show("__exp_finite", old_exp(0.7));
    double size = old_gamma(-0.3, &sign);
    show("__gamma_r_finite", sign < 0 ? -size : size);
    show("lgamma_r", lgamma_r(0.7, &sign));
    show("sinf64", sinf64(0.7));
    show("cexpl", cimagl(cexpl(0.7L * I)));
    show("clog10", creal(clog10(0.7)));
    _Float128 quad = expf128(0.7);
    show("expf128", quad - (long double)quad);
    long double sine, cosine;
    sincosl(0.7L, &sine, &cosine);
    show("sincosl", cosine);

    double s[2], c[2];
    _ZGVbN2vvv_sincos((doubles){0.3, 0.7}, TO(s, 0), TO(c, 0));
    show("vector-sin", s[1]);
    show("vector-cos", c[0]);
    float sf[4], cf[4];
    _ZGVbN4vvv_sincosf((floats){0.1f, 0.3f, 0.5f, 0.7f}, TO(sf, 0), TO(sf, 2), TO(cf, 0), TO(cf, 2));
    show("vector-sinf", sf[3]);
    show("vector-cosf", cf[2]);
    show("vector-sin-avx", __builtin_cpu_supports("avx") ? sine_by_avx() : s[1]);
}
