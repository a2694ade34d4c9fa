//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "lanes_amd64.h"

// ADVANCE moves one axis: d is the way to the centre, Y6 its reciprocal length
// and Y7 the lanes that are far enough from it.
#define ADVANCE(d, p, v) \
	VMULPS  Y6, d, d        \
	VANDPS  Y7, d, d        \
	VMULPS  Y8, d, d        \
	VADDPS  (v)(SI*4), d, d \
	VMOVUPS d, (v)(SI*4)    \
	VMULPS  Y8, d, d        \
	VADDPS  (p)(SI*4), d, d \
	VMOVUPS d, (p)(SI*4)

// func pullAVX2(b *Bodies, lo, hi int, cx, cy, cz float32)
TEXT ·pullAVX2(SB), NOSPLIT, $0-36
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	COLUMNS(DI)
	SPLAT(DT, X8, Y8)
	SPLAT(ONE, X9, Y9)
	SPLAT(MIN_NORMAL, X10, Y10)
	VBROADCASTSS cx+24(FP), Y11
	VBROADCASTSS cy+28(FP), Y12
	VBROADCASTSS cz+32(FP), Y13

loop:
	VSUBPS  (R8)(SI*4), Y11, Y0
	VSUBPS  (R9)(SI*4), Y12, Y1
	VSUBPS  (R10)(SI*4), Y13, Y2
	VMULPS  Y0, Y0, Y3
	VMULPS  Y1, Y1, Y4
	VMULPS  Y2, Y2, Y5
	VADDPS  Y4, Y3, Y3
	VADDPS  Y5, Y3, Y3
	VSQRTPS Y3, Y6
	VDIVPS  Y6, Y9, Y6
	VCMPPS  GREATER, Y10, Y3, Y7
	ADVANCE(Y0, R8, R11)
	ADVANCE(Y1, R9, R12)
	ADVANCE(Y2, R10, R13)
	ADDQ    $8, SI
	CMPQ    SI, DX
	JLT     loop
	VZEROUPPER
	RET
