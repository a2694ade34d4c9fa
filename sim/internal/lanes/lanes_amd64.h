// The bits of the constants in lanes.go.
#define DT          0x3C888889
#define WALL        0x41200000
#define MINUS_WALL  0xC1200000
#define GRAVITY     0xBE276C8C
#define REBOUND     0xBF4CCCCD // -restitution
#define MIN_NORMAL  0x00800000
#define STIFFNESS   0x43480000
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

// TIME_STEP puts dt in Y8 as float32, and in Y15 as float64.
#define TIME_STEP \
	SPLAT(DT, X8, Y8) \
	VCVTPS2PD X8, Y15

// Each of these sets out to rate*dt plus the vector at SI of the column p, in one
// arithmetic. They need TIME_STEP, and may overwrite Y4, Y5 and Y14.

#define STRICT_STEP(rate, p, out) \
	VMULPS Y8, rate, out       \
	VADDPS (p)(SI*4), out, out

#define FUSED_STEP(rate, p, out) \
	VMOVAPS     rate, out          \
	VFMADD213PS (p)(SI*4), Y8, out

// A product of two float32 is exact in a float64, so fusing it changes nothing.
#define WIDE_STEP(rate, p, out) \
	VEXTRACTF128 $0, rate, X4     \
	VEXTRACTF128 $1, rate, X5     \
	VCVTPS2PD    X4, Y4           \
	VCVTPS2PD    X5, Y5           \
	VCVTPS2PD    (p)(SI*4), Y14   \
	VFMADD213PD  Y14, Y15, Y4     \
	VCVTPS2PD    16(p)(SI*4), Y14 \
	VFMADD213PD  Y14, Y15, Y5     \
	NARROW(out)

// NARROW rounds the float64 in Y4 and Y5 into the two halves of out.
#define NARROW(out) \
	VCVTPD2PSY  Y4, X4          \
	VCVTPD2PSY  Y5, X5          \
	VINSERTF128 $1, X5, Y4, out

// NEXT ends a loop over the vectors from SI up to DX, and then the function.
#define NEXT(loop) \
	ADDQ $8, SI \
	CMPQ SI, DX \
	JLT  loop   \
	VZEROUPPER  \
	RET
