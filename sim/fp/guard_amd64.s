#include "textflag.h"

// func readRegister() uint32
TEXT ·readRegister(SB), NOSPLIT, $8-4
	STMXCSR (SP)
	MOVL    (SP), AX
	MOVL    AX, ret+0(FP)
	RET

// func writeRegister(r uint32)
TEXT ·writeRegister(SB), NOSPLIT, $8-4
	MOVL    r+0(FP), AX
	MOVL    AX, (SP)
	LDMXCSR (SP)
	RET
