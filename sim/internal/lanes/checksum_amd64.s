//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "lanes_amd64.h"

// WEIGH adds eight values of a column, times their weights, to two sums. AVX2
// has no 64-bit product, so full takes the products with the weights' low
// halves (Y8 even lanes, Y9 odd lanes) and top those with the high halves
// (Y10), of which only 32 bits count.
#define WEIGH(column, full, top) \
	VMOVDQU   (column)(SI*4), Y11 \
	VMOVSHDUP (column)(SI*4), Y12 \
	VPMULUDQ  Y8, Y11, Y13        \
	VPMULUDQ  Y9, Y12, Y12        \
	VPMULLD   Y10, Y11, Y11       \
	VPADDQ    Y13, Y12, Y12       \
	VPADDQ    Y12, full, full     \
	VPADDD    Y11, top, top

// FOLD sets Y6 to Y6*31 + full + (top << 32).
#define FOLD(full, top) \
	VPSLLQ $5, Y6, Y7    \
	VPSUBQ Y6, Y7, Y6    \
	VPSRLQ $32, top, Y7  \
	VPADDD Y7, top, top  \
	VPSLLQ $32, top, top \
	VPADDQ top, Y6, Y6   \
	VPADDQ full, Y6, Y6

// func checksumAVX2(b *Bodies, lo, hi int, low, high *uint32) uint64
TEXT ·checksumAVX2(SB), NOSPLIT, $0-48
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	MOVQ low+24(FP), BX
	MOVQ high+32(FP), CX
	COLUMNS(DI)
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	VPXOR Y6, Y6, Y6

loop:
	VMOVDQU   (BX), Y8
	VMOVSHDUP (BX), Y9
	VMOVDQU   (CX), Y10
	WEIGH(R8, Y0, Y1)
	WEIGH(R9, Y2, Y3)
	WEIGH(R10, Y4, Y5)
	ADDQ      $32, BX
	ADDQ      $32, CX
	ADDQ      $8, SI
	CMPQ      SI, DX
	JLT       loop

	FOLD(Y0, Y1)
	FOLD(Y2, Y3)
	FOLD(Y4, Y5)
	VEXTRACTI128 $1, Y6, X7
	VPADDQ       X7, X6, X6
	VPSRLDQ      $8, X6, X7
	VPADDQ       X7, X6, X6
	VMOVQ        X6, ret+40(FP)
	VZEROUPPER
	RET
