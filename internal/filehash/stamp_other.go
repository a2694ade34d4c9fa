//go:build !linux && !darwin

package filehash

import "io/fs"

func systemFacts(fs.FileInfo) (changed int64, inode uint64) { return 0, 0 }
