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

// ADD_PUSH adds d times the force in X4 to one axis of the acceleration at CX.
#define ADD_PUSH(d, axis) \
	VFMADD213SS axis(CX), X4, d \
	VMOVSS      d, axis(CX)

// func pushFusedAVX2(grid *Grid, c *Contacts, n int)
TEXT ·pushFusedAVX2(SB), NOSPLIT, $0-24
	MOVQ   c+8(FP), DI
	MOVQ   Contacts_self(DI), R11
	MOVQ   Contacts_other(DI), R12
	MOVQ   grid+0(FP), DI
	MOVQ   Grid_x(DI), R8
	MOVQ   Grid_y(DI), R9
	MOVQ   Grid_z(DI), R10
	MOVQ   Grid_home(DI), R13
	MOVQ   Grid_push(DI), R14
	MOVQ   n+16(FP), DX
	XORQ   SI, SI
	VMOVSS Grid_reach(DI), X8
	VMULSS X8, X8, X9
	SPLAT(MIN_NORMAL, X10, Y10)
	SPLAT(STIFFNESS, X11, Y11)

loop:
	MOVL        (R11)(SI*4), AX
	MOVL        (R12)(SI*4), BX
	VMOVSS      (R8)(AX*4), X0
	VMOVSS      (R9)(AX*4), X1
	VMOVSS      (R10)(AX*4), X2
	VSUBSS      (R8)(BX*4), X0, X0
	VSUBSS      (R9)(BX*4), X1, X1
	VSUBSS      (R10)(BX*4), X2, X2
	VMULSS      X0, X0, X3
	VFMADD231SS X1, X1, X3
	VFMADD231SS X2, X2, X3       // the squared length
	VUCOMISS    X3, X9
	JLS         next             // out of reach, or NaN
	VUCOMISS    X10, X3
	JLS         next
	VSQRTSS     X3, X3, X3
	VSUBSS      X3, X8, X4
	VMULSS      X11, X4, X4
	VDIVSS      X3, X4, X4
	MOVL        (R13)(AX*4), CX
	IMULQ       $Vec__size, CX
	ADDQ        R14, CX
	ADD_PUSH(X0, Vec_X)
	ADD_PUSH(X1, Vec_Y)
	ADD_PUSH(X2, Vec_Z)

next:
	INCQ SI
	CMPQ SI, DX
	JLT  loop
	VZEROUPPER
	RET

// KICK adds one axis of the acceleration at AX, times dt, to a velocity.
#define KICK(axis, v) \
	VMOVSS      axis(AX), X0      \
	VFMADD213SS (v)(SI*4), X8, X0 \
	VMOVSS      X0, (v)(SI*4)

// func kickFusedAVX2(grid *Grid, b *Bodies, lo, hi int)
TEXT ·kickFusedAVX2(SB), NOSPLIT, $0-32
	MOVQ b+8(FP), DI
	COLUMNS(DI)
	MOVQ grid+0(FP), DI
	MOVQ Grid_place(DI), BX
	MOVQ Grid_push(DI), CX
	MOVQ lo+16(FP), SI
	MOVQ hi+24(FP), DX
	SPLAT(DT, X8, Y8)

loop:
	MOVL  (BX)(SI*4), AX
	IMULQ $Vec__size, AX
	ADDQ  CX, AX
	KICK(Vec_X, R11)
	KICK(Vec_Y, R12)
	KICK(Vec_Z, R13)
	INCQ  SI
	CMPQ  SI, DX
	JLT   loop
	VZEROUPPER
	RET
