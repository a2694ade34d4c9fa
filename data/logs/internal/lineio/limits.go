package lineio

// The limits of a log, which docs/log-formats.md lists. Sizes are in bytes.
const (
	MostPeers     = 16 // whose checksums in one file are taken as runs
	MaxLineBytes  = 32 << 20
	MaxColumns    = 16384
	MaxNameBytes  = 256
	MaxTickRows   = 1 << 24 // rows of one tick
	MaxTickCells  = 1 << 27 // its entities times the file's columns
	MaxHeldBytes  = 1 << 30 // of rows in memory, for a window or a sort
	MaxSortedRows = 10_000_000
	MaxLabels     = 1 << 20   // different names of entities
	MaxRuns       = 256       // in one file
	MaxInflation  = 500       // of a gzipped file, once past FreeInflation
	FreeInflation = 128 << 20 // bytes
	MaxInputBytes = 256 << 30 // after decompression
	RadixPrefix   = 100_000   // checksums
	SurveyBytes   = 2 << 20   // of a file's start, from which its layout is worked out
)
