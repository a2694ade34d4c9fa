package fp

const registerName = "MXCSR"

func readRegister() uint32
func writeRegister(r uint32)

// Bits 0 to 5 are status. Then come DAZ, six masks, the rounding mode and FTZ.

func decode(r uint32) Control {
	return Control{Rounding(r >> 13 & 3), r&bit(true, 6) != 0, r&bit(true, 15) != 0, uint8(^r >> 7 & 0x3F)}
}

func encode(c Control, old uint32) uint32 {
	return old&0x3F | bit(c.FlushInputs, 6) | uint32(^c.Traps&0x3F)<<7 | uint32(c.Rounding&3)<<13 | bit(c.FlushResults, 15)
}
