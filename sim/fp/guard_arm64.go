package fp

const registerName = "FPCR"

func readRegister() uint32
func writeRegister(r uint32)

// Bit 0 flushes inputs, 8 to 12 and 15 enable traps, 22 and 23 are the rounding
// mode, and 24 flushes both inputs and results.
const controlBits = 1 | 0x9F<<8 | 7<<22

// swap converts between arm64's order of the modes and ours.
var swap = [4]Rounding{Nearest, Up, Down, TowardZero}

func decode(r uint32) Control {
	flush := r&bit(true, 24) != 0
	return Control{swap[r>>22&3], flush || r&1 != 0, flush, uint8(r >> 8 & 0x9F)}
}

func encode(c Control, old uint32) uint32 {
	return old&^controlBits | uint32(c.Traps&0x9F)<<8 | uint32(swap[c.Rounding&3])<<22 | bit(c.FlushInputs || c.FlushResults, 24)
}
