#include "textflag.h"

// func readRegister() uint32
TEXT ·readRegister(SB), NOSPLIT, $0-4
	MRS  FPCR, R0
	MOVW R0, ret+0(FP)
	RET

// func writeRegister(r uint32)
TEXT ·writeRegister(SB), NOSPLIT, $0-4
	MOVWU r+0(FP), R0
	MSR   R0, FPCR
	RET
