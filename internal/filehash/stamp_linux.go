package filehash

import (
	"io/fs"
	"syscall"
)

func systemFacts(info fs.FileInfo) (changed int64, inode uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctim.Nano(), stat.Ino
}
