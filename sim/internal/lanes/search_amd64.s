//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "lanes_amd64.h"

// ROW tests the body in Y8 to Y10, whose slot is in Y11, against the run of
// cells at DX, a vector at a time. Lanes past the run's end are masked off.
// It stores whole vectors and then advances by the number of matches, so that
// no branch depends on the distances.
#define ROW(again) \
	MOVL         (DX), BX                             \
	MOVL         (4*const_cellsSearched)(DX), CX      \
	VPBROADCASTD (DX), Y4                             \
	VPBROADCASTD (4*const_cellsSearched)(DX), Y5      \
again:                                                \
	CMPQ         R13, room-8(SP)                      \
	JGT          full                                 \
	VSUBPS       (R8)(BX*4), Y8, Y0                   \
	VSUBPS       (R9)(BX*4), Y9, Y1                   \
	VSUBPS       (R10)(BX*4), Y10, Y2                 \
	VMULPS       Y0, Y0, Y0                           \
	VMULPS       Y1, Y1, Y1                           \
	VMULPS       Y2, Y2, Y2                           \
	VADDPS       Y1, Y0, Y0                           \
	VADDPS       Y2, Y0, Y0                           \
	VPADDD       Y4, Y6, Y3                           \
	VPCMPGTD     Y3, Y5, Y3                           \
	VCMPPS       LESS, Y12, Y0, Y1                    \
	VCMPPS       GREATER, Y13, Y0, Y0                 \
	VANDPS       Y1, Y3, Y3                           \
	VANDPS       Y0, Y3, Y3                           \
	VMOVMSKPS    Y3, AX                               \
	VPMOVZXBD    (R14)(AX*8), Y0                      \
	VPADDD       Y4, Y0, Y0                           \
	VMOVDQU      Y11, (R11)(R13*4)                    \
	VMOVDQU      Y0, (R12)(R13*4)                     \
	POPCNTL      AX, AX                               \
	ADDQ         AX, R13                              \
	VPADDD       Y7, Y4, Y4                           \
	ADDL         $8, BX                               \
	CMPL         BX, CX                               \
	JLT          again

// func searchAVX2(grid *Grid, c *Contacts, lo, hi int) int
TEXT ·searchAVX2(SB), NOSPLIT, $24-40
	MOVQ c+8(FP), DI
	MOVQ Contacts_self(DI), R11
	MOVQ Contacts_other(DI), R12
	MOVQ (Contacts_self+8)(DI), AX
	SUBQ $8, AX
	MOVQ AX, room-8(SP)
	XORQ R13, R13                 // contacts so far

	MOVQ    grid+0(FP), DI
	MOVQ    lo+16(FP), SI
	MOVQ    Grid_x(DI), R8
	MOVQ    Grid_y(DI), R9
	MOVQ    Grid_z(DI), R10
	MOVLQSX Grid_row(DI), AX
	MOVLQSX Grid_plane(DI), BX
	SUBQ    AX, BX
	SHLQ    $2, AX
	SHLQ    $2, BX
	MOVQ    AX, nextRow-16(SP)
	MOVQ    BX, nextPlane-24(SP)
	LEAQ    ·setLanes(SB), R14

	VPMOVZXBD    (255*8)(R14), Y6 // 0 to 7
	VBROADCASTSS Grid_reach2(DI), Y12
	SPLAT(8, X7, Y7)
	VBROADCASTSS Grid_least2(DI), Y13

body:
	VBROADCASTSS (R8)(SI*4), Y8
	VBROADCASTSS (R9)(SI*4), Y9
	VBROADCASTSS (R10)(SI*4), Y10
	VMOVD        SI, X11
	VPBROADCASTD X11, Y11
	MOVQ         Grid_from(DI), AX
	MOVL         (AX)(SI*4), AX
	MOVQ         Grid_first(DI), DX
	LEAQ         (DX)(AX*4), DX

	ROW(row0)
	ADDQ nextRow-16(SP), DX
	ROW(row1)
	ADDQ nextPlane-24(SP), DX
	ROW(row2)
	ADDQ nextRow-16(SP), DX
	ROW(row3)

	INCQ SI
	CMPQ SI, hi+24(FP)
	JLT  body
	MOVQ R13, ret+32(FP)
	VZEROUPPER
	RET

full:
	MOVQ $-1, ret+32(FP)
	VZEROUPPER
	RET
