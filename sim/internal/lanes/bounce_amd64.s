//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "lanes_amd64.h"

// func bounceAVX2(b *Bodies, lo, hi int)
TEXT ·bounceAVX2(SB), NOSPLIT, $0-24
	MOVQ b+0(FP), DI
	MOVQ lo+8(FP), SI
	MOVQ hi+16(FP), DX
	COLUMNS(DI)
	SPLAT(DT, X8, Y8)
	SPLAT(GRAVITY, X9, Y9)
	SPLAT(MINUS_WALL, X10, Y10)
	SPLAT(REBOUND, X11, Y11)

loop:
	VMULPS  (R11)(SI*4), Y8, Y0
	VADDPS  (R8)(SI*4), Y0, Y0   // x
	VMULPS  (R13)(SI*4), Y8, Y1
	VADDPS  (R10)(SI*4), Y1, Y1  // z
	VADDPS  (R12)(SI*4), Y9, Y2  // vy
	VMULPS  Y8, Y2, Y3
	VADDPS  (R9)(SI*4), Y3, Y3   // y

	VCMPPS    LESS, Y10, Y3, Y4  // below the floor
	VMULPS    Y11, Y2, Y5
	VBLENDVPS Y4, Y5, Y2, Y2
	VMAXPS    Y3, Y10, Y3

	VMOVUPS Y0, (R8)(SI*4)
	VMOVUPS Y3, (R9)(SI*4)
	VMOVUPS Y1, (R10)(SI*4)
	VMOVUPS Y2, (R12)(SI*4)
	ADDQ    $8, SI
	CMPQ    SI, DX
	JLT     loop
	VZEROUPPER
	RET
