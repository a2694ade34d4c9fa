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

// PULL moves the vector of bodies at SI, and leaves their positions in Y0 to Y2.
#define PULL \
	VSUBPS  (R8)(SI*4), Y11, Y0 \
	VSUBPS  (R9)(SI*4), Y12, Y1 \
	VSUBPS  (R10)(SI*4), Y13, Y2 \
	VMULPS  Y0, Y0, Y3 \
	VMULPS  Y1, Y1, Y4 \
	VMULPS  Y2, Y2, Y5 \
	VADDPS  Y4, Y3, Y3 \
	VADDPS  Y5, Y3, Y3 \
	VSQRTPS Y3, Y6 \
	VDIVPS  Y6, Y9, Y6 \
	VCMPPS  GREATER, Y10, Y3, Y7 \
	ADVANCE(Y0, R8, R11) \
	ADVANCE(Y1, R9, R12) \
	ADVANCE(Y2, R10, R13)

// PREPARE loads what PULL needs, of the Bodies at DI.
#define PREPARE \
	COLUMNS(DI) \
	SPLAT(DT, X8, Y8) \
	SPLAT(ONE, X9, Y9) \
	SPLAT(MIN_NORMAL, X10, Y10)

// func pullAVX2(b *Bodies, lo, hi int, cx, cy, cz float32)
TEXT ·pullAVX2(SB), NOSPLIT, $0-36
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	PREPARE
	VBROADCASTSS cx+24(FP), Y11
	VBROADCASTSS cy+28(FP), Y12
	VBROADCASTSS cz+32(FP), Y13

loop:
	PULL
	ADDQ $8, SI
	CMPQ SI, DX
	JLT  loop
	VZEROUPPER
	RET

// KEEP copies the positions that PULL left.
#define KEEP \
	VMOVUPS Y0, (AX)(SI*4) \
	VMOVUPS Y1, (BX)(SI*4) \
	VMOVUPS Y2, (CX)(SI*4)

// ADD2 adds two bodies to the sums, at an offset from SI. X14 has x in lane 0
// and y in lane 1, and X15 has z.
#define ADD2(at) \
	VMOVQ     at(R8)(SI*4), X3      \
	VMOVQ     at(R9)(SI*4), X4      \
	VUNPCKLPS X4, X3, X3            \
	VMOVHLPS  X3, X3, X4            \
	VADDPS    X3, X14, X14          \
	VADDPS    X4, X14, X14          \
	VADDSS    at(R10)(SI*4), X15, X15 \
	VADDSS    (at+4)(R10)(SI*4), X15, X15

// func pullAheadAVX2(b *Bodies, a *Ahead, n int, cx, cy, cz float32)
TEXT ·pullAheadAVX2(SB), NOSPLIT, $0-36
	MOVQ b+0(FP), DI
	MOVQ n+16(FP), DX
	PREPARE
	VBROADCASTSS cx+24(FP), Y11
	VBROADCASTSS cy+28(FP), Y12
	VBROADCASTSS cz+32(FP), Y13
	MOVQ   a+8(FP), DI
	MOVQ   Ahead_x(DI), AX
	MOVQ   Ahead_y(DI), BX
	MOVQ   Ahead_z(DI), CX
	VXORPS X14, X14, X14
	VXORPS X15, X15, X15
	XORQ   SI, SI

lead:
	PULL
	KEEP
	ADDQ $8, SI
	CMPQ SI, $const_lag
	JLT  lead

loop:
	ADD2((-4*const_lag))
	ADD2((-4*const_lag+8))
	ADD2((-4*const_lag+16))
	ADD2((-4*const_lag+24))
	PULL
	KEEP
	ADDQ $8, SI
	CMPQ SI, DX
	JLT  loop
	VMOVQ  X14, (Ahead_sum+Vec_X)(DI)
	VMOVSS X15, (Ahead_sum+Vec_Z)(DI)
	VZEROUPPER
	RET
