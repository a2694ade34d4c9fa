//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "lanes_amd64.h"

// Each of these sets Y3 to the squared length of the vectors in Y0 to Y2.

#define STRICT_LENGTH \
	VMULPS Y0, Y0, Y3 \
	VMULPS Y1, Y1, Y4 \
	VMULPS Y2, Y2, Y5 \
	VADDPS Y4, Y3, Y3 \
	VADDPS Y5, Y3, Y3

#define FUSED_LENGTH \
	VMULPS      Y0, Y0, Y3 \
	VFMADD231PS Y1, Y1, Y3 \
	VFMADD231PS Y2, Y2, Y3

#define ADD_WIDE_SQUARE(d) \
	VEXTRACTF128 $0, d, X6  \
	VEXTRACTF128 $1, d, X7  \
	VCVTPS2PD    X6, Y6     \
	VCVTPS2PD    X7, Y7     \
	VFMADD231PD  Y6, Y6, Y4 \
	VFMADD231PD  Y7, Y7, Y5

#define WIDE_LENGTH \
	VXORPD Y4, Y4, Y4   \
	VXORPD Y5, Y5, Y5   \
	ADD_WIDE_SQUARE(Y0) \
	ADD_WIDE_SQUARE(Y1) \
	ADD_WIDE_SQUARE(Y2) \
	NARROW(Y3)

// Each of these sets Y6 to 1/sqrt(Y3). Y9 is 1.

#define STRICT_INVERSE \
	VSQRTPS Y3, Y6     \
	VDIVPS  Y6, Y9, Y6

#define WIDE_INVERSE \
	VEXTRACTF128 $1, Y3, X5 \
	VCVTPS2PD    X3, Y4     \
	VCVTPS2PD    X5, Y5     \
	VCVTPS2PD    X9, Y6     \
	VSQRTPD      Y4, Y4     \
	VSQRTPD      Y5, Y5     \
	VDIVPD       Y4, Y6, Y4 \
	VDIVPD       Y5, Y6, Y5 \
	NARROW(Y6)

// ADVANCE moves one axis: d is the way to the centre, Y6 its reciprocal length
// and Y7 the lanes that are far enough from it.
#define ADVANCE(STEP, d, p, v) \
	VMULPS  Y6, d, d     \
	VANDPS  Y7, d, d     \
	STEP(d, v, d)        \
	VMOVUPS d, (v)(SI*4) \
	STEP(d, p, d)        \
	VMOVUPS d, (p)(SI*4)

// PULL moves the vector of bodies at SI, and leaves their positions in Y0 to Y2.
#define PULL(LENGTH, INVERSE, STEP) \
	VSUBPS (R8)(SI*4), Y11, Y0  \
	VSUBPS (R9)(SI*4), Y12, Y1  \
	VSUBPS (R10)(SI*4), Y13, Y2 \
	LENGTH                      \
	INVERSE                     \
	VCMPPS GREATER, Y10, Y3, Y7 \
	ADVANCE(STEP, Y0, R8, R11)  \
	ADVANCE(STEP, Y1, R9, R12)  \
	ADVANCE(STEP, Y2, R10, R13)

// PREPARE loads what PULL needs, of the Bodies at DI and the centre in the arguments.
#define PREPARE \
	COLUMNS(DI)                 \
	TIME_STEP                   \
	SPLAT(ONE, X9, Y9)          \
	SPLAT(MIN_NORMAL, X10, Y10) \
	VBROADCASTSS cx+24(FP), Y11 \
	VBROADCASTSS cy+28(FP), Y12 \
	VBROADCASTSS cz+32(FP), Y13

// func pullAVX2(b *Bodies, lo, hi int, cx, cy, cz float32)
TEXT ·pullAVX2(SB), NOSPLIT, $0-36
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	PREPARE

loop:
	PULL(STRICT_LENGTH, STRICT_INVERSE, STRICT_STEP)
	NEXT(loop)

// func pullFusedAVX2(b *Bodies, lo, hi int, cx, cy, cz float32)
TEXT ·pullFusedAVX2(SB), NOSPLIT, $0-36
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	PREPARE

loop:
	PULL(FUSED_LENGTH, STRICT_INVERSE, FUSED_STEP)
	NEXT(loop)

// func pullWideAVX2(b *Bodies, lo, hi int, cx, cy, cz float32)
TEXT ·pullWideAVX2(SB), NOSPLIT, $0-36
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	PREPARE

loop:
	PULL(WIDE_LENGTH, WIDE_INVERSE, WIDE_STEP)
	NEXT(loop)

// func pullWideDotAVX2(b *Bodies, lo, hi int, cx, cy, cz float32)
TEXT ·pullWideDotAVX2(SB), NOSPLIT, $0-36
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	PREPARE

loop:
	PULL(WIDE_LENGTH, STRICT_INVERSE, STRICT_STEP)
	NEXT(loop)

// KEEP copies the positions that PULL left.
#define KEEP \
	VMOVUPS Y0, (AX)(SI*4) \
	VMOVUPS Y1, (BX)(SI*4) \
	VMOVUPS Y2, (CX)(SI*4)

// ADD2 adds two bodies to the sums, at an offset from R14. X14 has x in lane 0
// and y in lane 1, and X15 has z.
#define ADD2(at) \
	VMOVQ     at(R8)(R14*4), X3            \
	VMOVQ     at(R9)(R14*4), X4            \
	VUNPCKLPS X4, X3, X3                   \
	VMOVHLPS  X3, X3, X4                   \
	VADDPS    X3, X14, X14                 \
	VADDPS    X4, X14, X14                 \
	VADDSS    at(R10)(R14*4), X15, X15     \
	VADDSS    (at+4)(R10)(R14*4), X15, X15

// COPIES loads the copies of the Ahead at DI into AX, BX and CX.
#define COPIES \
	MOVQ Ahead_x(DI), AX \
	MOVQ Ahead_y(DI), BX \
	MOVQ Ahead_z(DI), CX

// func pullAheadAVX2(b *Bodies, a *Ahead, n int, cx, cy, cz float32)
TEXT ·pullAheadAVX2(SB), NOSPLIT, $0-36
	MOVQ b+0(FP), DI
	MOVQ n+16(FP), DX
	PREPARE
	MOVQ a+8(FP), DI
	COPIES
	VXORPS X14, X14, X14
	VXORPS X15, X15, X15
	XORQ   SI, SI
	XORQ   R14, R14

lead:
	PULL(STRICT_LENGTH, STRICT_INVERSE, STRICT_STEP)
	KEEP
	ADDQ $8, SI
	CMPQ SI, $const_lag
	JLT  lead

loop:
	ADD2(0)
	ADD2(8)
	ADD2(16)
	PULL(STRICT_LENGTH, STRICT_INVERSE, STRICT_STEP)
	KEEP
	ADDQ $6, R14
	ADDQ $8, SI
	CMPQ SI, DX
	JLT  loop
	VMOVQ  X14, (Ahead_sum+Vec_X)(DI)
	VMOVSS X15, (Ahead_sum+Vec_Z)(DI)
	VZEROUPPER
	RET

// DIFFER gathers in Y0 the bits in which a vector of positions, at an offset from SI,
// differs from its copy.
#define DIFFER(at) \
	VMOVDQU at(R8)(SI*4), Y5      \
	VMOVDQU at(R9)(SI*4), Y6      \
	VMOVDQU at(R10)(SI*4), Y7     \
	VPXOR   at(AX)(SI*4), Y5, Y5  \
	VPXOR   at(BX)(SI*4), Y6, Y6  \
	VPXOR   at(CX)(SI*4), Y7, Y7  \
	VPOR    Y5, Y6, Y6            \
	VPOR    Y6, Y7, Y7            \
	VPOR    Y7, Y0, Y0

// func resumeAVX2(b *Bodies, a *Ahead, summed int, sum *Vec) (unchanged bool)
TEXT ·resumeAVX2(SB), NOSPLIT, $0-33
	MOVQ b+0(FP), DI
	COLUMNS(DI)
	MOVQ a+8(FP), DI
	COPIES
	MOVQ   summed+16(FP), DX
	MOVQ   DX, R14
	XORQ   SI, SI
	VPXOR  Y0, Y0, Y0
	VMOVQ  (Ahead_sum+Vec_X)(DI), X14
	VMOVSS (Ahead_sum+Vec_Z)(DI), X15

loop:
	ADD2(0)
	ADD2(8)
	ADD2(16)
	ADD2(24)
	DIFFER(0)
	DIFFER(32)
	DIFFER(64)
	ADDQ $8, R14
	ADDQ $24, SI
	CMPQ SI, DX
	JLT  loop
	MOVQ   sum+24(FP), DI
	VMOVQ  X14, Vec_X(DI)
	VMOVSS X15, Vec_Z(DI)
	VPTEST Y0, Y0
	SETEQ  unchanged+32(FP)
	VZEROUPPER
	RET
