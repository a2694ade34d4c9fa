package lex

// The names under which a result lists what was set aside.
const (
	AsideTimestamps = "timestamps"
	AsideTimings    = "timings"
	AsideAddresses  = "addresses"
	AsideIDs        = "process and thread ids"
	AsideLevels     = "log levels"
	AsideRowNumbers = "row numbers"
	AsidePattern    = "text outside --pattern"
)
