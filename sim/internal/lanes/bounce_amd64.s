//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "lanes_amd64.h"

// BOUNCE moves the Bodies at DI, from SI up to DX. Y0 is x, Y3 is y, Y1 is z and
// Y2 is vy. Y4 marks the lanes that are below the floor.
#define BOUNCE(STEP) \
	COLUMNS(DI)                   \
	TIME_STEP                     \
	SPLAT(GRAVITY, X9, Y9)        \
	SPLAT(MINUS_WALL, X10, Y10)   \
	SPLAT(REBOUND, X11, Y11)      \
loop:                             \
	VMOVUPS   (R11)(SI*4), Y0     \
	VMOVUPS   (R13)(SI*4), Y1     \
	VADDPS    (R12)(SI*4), Y9, Y2 \
	STEP(Y0, R8, Y0)              \
	STEP(Y1, R10, Y1)             \
	STEP(Y2, R9, Y3)              \
	VCMPPS    LESS, Y10, Y3, Y4   \
	VMULPS    Y11, Y2, Y5         \
	VBLENDVPS Y4, Y5, Y2, Y2      \
	VMAXPS    Y3, Y10, Y3         \
	VMOVUPS   Y0, (R8)(SI*4)      \
	VMOVUPS   Y3, (R9)(SI*4)      \
	VMOVUPS   Y1, (R10)(SI*4)     \
	VMOVUPS   Y2, (R12)(SI*4)     \
	NEXT(loop)

// func bounceAVX2(b *Bodies, lo, hi int)
TEXT ·bounceAVX2(SB), NOSPLIT, $0-24
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	BOUNCE(STRICT_STEP)

// func bounceFusedAVX2(b *Bodies, lo, hi int)
TEXT ·bounceFusedAVX2(SB), NOSPLIT, $0-24
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	BOUNCE(FUSED_STEP)

// func bounceWideAVX2(b *Bodies, lo, hi int)
TEXT ·bounceWideAVX2(SB), NOSPLIT, $0-24
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	BOUNCE(WIDE_STEP)
