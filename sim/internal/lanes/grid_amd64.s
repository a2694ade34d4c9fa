//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "lanes_amd64.h"

// STRIP is Grid.strip. VMAXPS gives its first operand for a NaN.
#define STRIP(column, s) \
	VADDPS (column)(SI*4), Y8, s \
	VMULPS Y9, s, s              \
	VMAXPS Y7, s, s              \
	VMINPS Y10, s, s

// ROWS adds the offsets of the strips s, whose rows lie stride apart, to the
// corners in Y0 and the cells in Y3.
#define ROWS(s, stride) \
	VCVTTPS2DQ s, s           \
	VPADDD     Y13, s, Y4     \
	VPSRLD     $1, s, s       \
	VPSRLD     $1, Y4, Y4     \
	VPMULLD    stride, s, s   \
	VPMULLD    stride, Y4, Y4 \
	VPADDD     s, Y0, Y0      \
	VPADDD     Y4, Y3, Y3

// func locateAVX2(grid *Grid, b *Bodies, lo, hi int)
TEXT ·locateAVX2(SB), NOSPLIT, $0-32
	MOVQ b+8(FP), DI
	COLUMNS(DI)
	MOVQ grid+0(FP), DI
	MOVQ lo+16(FP), SI
	MOVQ hi+24(FP), DX
	MOVQ Grid_cell(DI), BX
	MOVQ Grid_corner(DI), CX
	SPLAT(const_cellsPerStrip, X5, Y5)
	SPLAT(WALL, X8, Y8)
	SPLAT(1, X13, Y13)
	VCVTDQ2PS    Y5, Y6
	VXORPS       Y7, Y7, Y7
	VBROADCASTSS Grid_perStrip(DI), Y9
	VBROADCASTSS Grid_lastStrip(DI), Y10
	VPBROADCASTD Grid_row(DI), Y11
	VPBROADCASTD Grid_plane(DI), Y12

loop:
	STRIP(R8, Y0)
	STRIP(R9, Y1)
	STRIP(R10, Y2)
	VMULPS     Y6, Y0, Y0
	VCVTTPS2DQ Y0, Y0
	VPADDD     Y5, Y0, Y3
	ROWS(Y1, Y11)
	ROWS(Y2, Y12)
	VMOVDQU    Y3, (BX)(SI*4)
	VMOVDQU    Y0, (CX)(SI*4)
	ADDQ       $8, SI
	CMPQ       SI, DX
	JLT        loop
	VZEROUPPER
	RET
