// The bits of the constants in lanes.go.
#define DT          0x3C888889
#define WALL        0x41200000
#define MINUS_WALL  0xC1200000
#define GRAVITY     0xBE276C8C
#define REBOUND     0xBF4CCCCD // -restitution
#define MIN_NORMAL  0x00800000
#define ONE         0x3F800000
#define SIGN        0x80000000

// Predicates of VCMPPS, false for NaN.
#define LESS    $0x11
#define GREATER $0x1E

// SPLAT fills the vector y, whose low half is x, with bits. It overwrites AX.
#define SPLAT(bits, x, y) \
	MOVL         $bits, AX \
	VMOVD        AX, x     \
	VPBROADCASTD x, y

// COLUMNS loads the columns of the Bodies at b into R8 to R13.
#define COLUMNS(b) \
	MOVQ Bodies_X(b), R8   \
	MOVQ Bodies_Y(b), R9   \
	MOVQ Bodies_Z(b), R10  \
	MOVQ Bodies_VX(b), R11 \
	MOVQ Bodies_VY(b), R12 \
	MOVQ Bodies_VZ(b), R13
