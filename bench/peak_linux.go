package main

import (
	"os"
	"syscall"
)

func peakBytes(p *os.ProcessState) int64 { return int64(p.SysUsage().(*syscall.Rusage).Maxrss) << 10 }
