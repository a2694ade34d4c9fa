//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "lanes_amd64.h"

// DRIFT moves DX positions at R8 by their velocities at R9. Y2 gets the sign bit in
// the lanes that are beyond a wall.
#define DRIFT(STEP) \
	XORQ SI, SI                 \
	TIME_STEP                   \
	SPLAT(WALL, X9, Y9)         \
	SPLAT(MINUS_WALL, X10, Y10) \
	SPLAT(SIGN, X11, Y11)       \
loop:                           \
	VMOVUPS (R9)(SI*4), Y1      \
	STEP(Y1, R8, Y0)            \
	VANDNPS Y0, Y11, Y2         \
	VCMPPS  GREATER, Y9, Y2, Y2 \
	VANDPS  Y11, Y2, Y2         \
	VXORPS  Y2, Y1, Y1          \
	VMINPS  Y0, Y9, Y0          \
	VMAXPS  Y0, Y10, Y0         \
	VMOVUPS Y0, (R8)(SI*4)      \
	VMOVUPS Y1, (R9)(SI*4)      \
	NEXT(loop)

// func driftAVX2(p, v []float32)
TEXT ·driftAVX2(SB), NOSPLIT, $0-48
	MOVQ p_base+0(FP), R8
	MOVQ p_len+8(FP), DX
	MOVQ v_base+24(FP), R9
	DRIFT(STRICT_STEP)

// func driftFusedAVX2(p, v []float32)
TEXT ·driftFusedAVX2(SB), NOSPLIT, $0-48
	MOVQ p_base+0(FP), R8
	MOVQ p_len+8(FP), DX
	MOVQ v_base+24(FP), R9
	DRIFT(FUSED_STEP)

// func driftWideAVX2(p, v []float32)
TEXT ·driftWideAVX2(SB), NOSPLIT, $0-48
	MOVQ p_base+0(FP), R8
	MOVQ p_len+8(FP), DX
	MOVQ v_base+24(FP), R9
	DRIFT(WIDE_STEP)
