package keeper

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

func adoptOrphans() { unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

func threadID() int { return unix.Gettid() }

func children() (found []child) {
	entries, _ := os.ReadDir("/proc") // without it only the process group is ended
	for _, e := range entries {
		pid, err := strconv.Atoi(e.Name())
		if err != nil {
			continue
		}
		text, _ := os.ReadFile("/proc/" + e.Name() + "/stat") // it may be gone
		stat := string(text)                                  // pid (name) state parent …
		start, end := strings.IndexByte(stat, '(')+1, strings.LastIndexByte(stat, ')')
		var state string
		var parent int
		fmt.Sscan(stat[end+1:], &state, &parent)
		if parent == os.Getpid() {
			found = append(found, child{pid, stat[start:end]})
		}
	}
	return found
}

// useOneCore keeps this thread on one core, and so the processes that it starts.
func useOneCore() (restore func(), err error) {
	var all, one unix.CPUSet
	err = unix.SchedGetaffinity(0, &all)
	for core := 0; err == nil && one.Count() == 0; core++ {
		if all.IsSet(core) {
			one.Set(core)
			err = unix.SchedSetaffinity(0, &one)
		}
	}
	return func() { unix.SchedSetaffinity(0, &all) }, err
}

const folderRights = unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR |
	unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO |
	unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_MAKE_SYM | unix.LANDLOCK_ACCESS_FS_REFER

// confine asks Landlock to refuse this thread all writes but those in some places. Libraries
// for Landlock restrict every thread, which the keeper has no need of.
func confine(writable []string) error {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 || version < 2 { // the first version refuses every move from one folder to another
		return errors.ErrUnsupported
	}
	fileRights := uint64(unix.LANDLOCK_ACCESS_FS_WRITE_FILE)
	if version >= 3 {
		fileRights |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	handled := unix.LandlockRulesetAttr{Handled_access_fs: fileRights | folderRights}
	rules, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(rules))
	for _, path := range writable {
		if !allow(rules, path, handled.Handled_access_fs) { // a file takes only its own rights
			allow(rules, path, fileRights)
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// allow returns false for a path that does not exist, too.
func allow(rules uintptr, path string, rights uint64) bool {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, rules, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	return errno == 0
}
