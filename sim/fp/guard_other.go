//go:build !amd64 && !arm64

package fp

// An empty name means that the rest is never called.
const registerName = ""

func readRegister() uint32          { return 0 }
func writeRegister(uint32)          {}
func decode(uint32) Control         { return Control{} }
func encode(Control, uint32) uint32 { return 0 }
