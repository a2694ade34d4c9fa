package vocab

// TickKind says how the text of a tick becomes the key by which rows are ordered.
type TickKind uint8

const (
	WholeTicks TickKind = iota // the key is the number
	HexTicks                   // likewise, but it is hexadecimal without 0x
	TimeTicks                  // the key keeps the order of the times
	TwoParts                   // such as an epoch and an iteration
	ThreeParts
)

// TickStyle is how all files of a comparison give their ticks. The ticks 0, 1 and
// 10 do not show whether 10.5 or 1A will follow, so the files are read as having
// whole numbers until a tick shows otherwise, and are then read again.
type TickStyle struct {
	Kind       TickKind
	ByPosition bool // the frames of a trajectory are counted, since their titles do not number them
}
