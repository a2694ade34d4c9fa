#include "textflag.h"

// func Reciprocal(x float32) float32
TEXT ·Reciprocal(SB), NOSPLIT, $0-12
	MOVSS x+0(FP), X0
	RCPSS X0, X0
	MOVSS X0, ret+8(FP)
	RET

// func ReciprocalRoot(x float32) float32
TEXT ·ReciprocalRoot(SB), NOSPLIT, $0-12
	MOVSS   x+0(FP), X0
	RSQRTSS X0, X0
	MOVSS   X0, ret+8(FP)
	RET

// func FMA(a, b, c float32) float32
TEXT ·FMA(SB), NOSPLIT, $0-20
	MOVSS       a+0(FP), X0
	MOVSS       b+4(FP), X1
	MOVSS       c+8(FP), X2
	VFMADD231SS X0, X1, X2
	MOVSS       X2, ret+16(FP)
	RET

// The x87 instructions are given as bytes. Those with an operand take it at AX.
#define X87(first, second) BYTE $first; BYTE $second
#define CASE(n, next, first, second) CMPQ BX, $n; JNE next; X87(first, second); next:

// func x87(op Op, control uint16, a, b float64, register *[10]byte) float64
TEXT ·x87(SB), NOSPLIT, $8-48
	MOVQ op+0(FP), BX
	MOVQ SP, AX
	X87(0xD9, 0x38)              // FNSTCW
	LEAQ control+8(FP), AX
	X87(0xD9, 0x28)              // FLDCW
	LEAQ a+16(FP), AX
	X87(0xDD, 0x00)              // FLD
	LEAQ b+24(FP), AX
	CASE(0, notAdd, 0xDC, 0x00)  // FADD
	CASE(1, notSub, 0xDC, 0x20)  // FSUB
	CASE(2, notMul, 0xDC, 0x08)  // FMUL
	CASE(3, notDiv, 0xDC, 0x30)  // FDIV
	CASE(4, notSqrt, 0xD9, 0xFA) // FSQRT
	CASE(5, notSin, 0xD9, 0xFE)  // FSIN
	LEAQ ret+40(FP), AX
	X87(0xDD, 0x10)              // FST, as a double
	MOVQ register+32(FP), AX
	X87(0xDB, 0x38)              // FSTP, all 80 bits
	MOVQ SP, AX
	X87(0xD9, 0x28)              // FLDCW
	RET
