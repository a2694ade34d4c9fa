//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "lanes_amd64.h"

// func driftAVX2(p, v []float32)
TEXT ·driftAVX2(SB), NOSPLIT, $0-48
	MOVQ p_base+0(FP), R8
	MOVQ p_len+8(FP), DX
	MOVQ v_base+24(FP), R9
	XORQ SI, SI
	SPLAT(DT, X8, Y8)
	SPLAT(WALL, X9, Y9)
	SPLAT(MINUS_WALL, X10, Y10)
	SPLAT(SIGN, X11, Y11)

loop:
	VMOVUPS (R9)(SI*4), Y1
	VMULPS  Y8, Y1, Y0
	VADDPS  (R8)(SI*4), Y0, Y0
	VANDNPS Y0, Y11, Y2
	VCMPPS  GREATER, Y9, Y2, Y2 // beyond a wall
	VANDPS  Y11, Y2, Y2
	VXORPS  Y2, Y1, Y1
	VMINPS  Y0, Y9, Y0
	VMAXPS  Y0, Y10, Y0
	VMOVUPS Y0, (R8)(SI*4)
	VMOVUPS Y1, (R9)(SI*4)
	ADDQ    $8, SI
	CMPQ    SI, DX
	JLT     loop
	VZEROUPPER
	RET
