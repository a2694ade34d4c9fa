package process

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"
)

// KillMarked ends the descendants that left their process group, as a daemon
// does. They are known by a setting that they inherited.
func KillMarked(setting string) {
	// A process may hand over to a new child while the list is read. On a busy machine there
	// are always new ones, so the passes have a limit.
	const mostPasses = 4
	seen, buffer := map[int]bool{}, new(bytes.Buffer)
	for range mostPasses {
		known := len(seen)
		entries, _ := os.ReadDir("/proc") // without it there is no finding them
		for _, e := range entries {
			pid, err := strconv.Atoi(e.Name())
			if err != nil || seen[pid] {
				continue
			}
			seen[pid] = true
			if bytes.Contains(environmentOf("/proc/"+e.Name(), buffer), []byte(setting+"\x00")) {
				syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		if len(seen) == known {
			return
		}
	}
}

// environmentOf returns nothing for a process that is gone or another user's. The environment also
// reads as empty while a process starts another program, so it waits for that.
func environmentOf(process string, buffer *bytes.Buffer) []byte {
	const mostTries = 1000
	wasLoading := true // it may have been, just before the first look
	for range mostTries {
		f, err := os.Open(process + "/environ")
		if err != nil {
			return nil
		}
		buffer.Reset()
		buffer.Grow(64 << 10) // a single read cannot be cut short by an exec
		buffer.ReadFrom(f)
		f.Close()
		isLoading := buffer.Len() == 0 && isLoadingProgram(process)
		if buffer.Len() > 0 || !isLoading && !wasLoading {
			break
		}
		if isLoading {
			time.Sleep(time.Millisecond)
		}
		wasLoading = isLoading
	}
	return buffer.Bytes()
}

// isLoadingProgram reports whether a process has memory, but no code in it yet.
func isLoadingProgram(process string) bool {
	// These are the fields vsize and startcode of proc(5), counted from the one after the name.
	const memory, code = 23 - 3, 26 - 3
	stat, _ := os.ReadFile(process + "/stat") // it may be gone
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	return len(fields) > code && string(fields[memory]) != "0" && string(fields[code]) == "0"
}
