package logs

const (
	maxLineBytes  = 32 << 20
	maxColumns    = 1024
	maxNameBytes  = 256
	maxTickRows   = 1 << 24 // rows of one tick
	maxTickCells  = 1 << 27 // its entities times the file's columns
	maxHeldBytes  = 1 << 30 // of rows in memory, for a window or a sort
	maxSortedRows = 10_000_000
	maxLabels     = 1 << 20   // different names of entities and text values
	maxRuns       = 256       // in one file
	maxInflation  = 500       // of a gzipped file, once past freeInflation
	freeInflation = 128 << 20 // bytes
	maxInputBytes = 256 << 30 // after decompression
	radixPrefix   = 100_000   // checksums
	surveyBytes   = 2 << 20   // of a file's start, from which its layout is worked out
)
