//go:build amd64 || arm64

package tracer

import "golang.org/x/sys/unix"

// architectures are those whose calls are known. A 64-bit x86 also runs 32-bit programs.
var architectures = [...]uint32{unix.AUDIT_ARCH_X86_64, unix.AUDIT_ARCH_I386, unix.AUDIT_ARCH_AARCH64}

// numbers are those of a call on each of the architectures.
type numbers [len(architectures)]int

// These stand where a number or an argument's position would.
const (
	none = -1
	cwd  = -1 // a relative path starts at the working folder
)

// operand is a file that a call names. Its numbers are positions among the arguments.
type operand struct {
	folder  int // the descriptor at which a relative path starts, or cwd
	path    int // none where the descriptor is the file itself
	op      Op
	follows bool
}

// call says where a system call has its files. Its further fields are positions too, or 0.
type call struct {
	paths     []operand
	openFlags int // such as O_CREAT, which decide the operation
	openHow   int // the address of those
	atFlags   int // such as AT_SYMLINK_NOFOLLOW
}

func paths(operands ...operand) call { return call{paths: operands} }
func path(op Op) call                { return paths(operand{cwd, 0, op, true}) }
func link(op Op) call                { return paths(operand{cwd, 0, op, false}) }
func file(op Op) call                { return paths(operand{0, none, op, true}) }
func at(op Op, follows bool) call    { return paths(operand{0, 1, op, follows}) }

func opens(folder, path, flags int) call {
	return call{paths: []operand{{folder, path, Read, true}}, openFlags: flags}
}

func (c call) withFlags(position int) call {
	c.atFlags = position
	return c
}

var calls = []struct {
	name    string
	numbers numbers
	call
}{
	{"open", numbers{2, 5, none}, opens(cwd, 0, 1)},
	{"openat", numbers{257, 295, 56}, opens(0, 1, 2)},
	{"openat2", numbers{437, 437, 437}, call{paths: []operand{{0, 1, Read, true}}, openHow: 2}},
	{"creat", numbers{85, 8, none}, path(Replace)},
	{"execve", numbers{59, 11, 221}, path(Execute)},
	{"execveat", numbers{322, 358, 281}, at(Execute, true)},
	{"getdents", numbers{78, 141, none}, file(List)},
	{"getdents64", numbers{217, 220, 61}, file(List)},
	{"stat", numbers{4, 106, none}, path(Look)},
	{"stat64", numbers{none, 195, none}, path(Look)},
	{"lstat", numbers{6, 107, none}, link(Look)},
	{"lstat64", numbers{none, 196, none}, link(Look)},
	{"newfstatat", numbers{262, 300, 79}, at(Look, true).withFlags(3)},
	{"statx", numbers{332, 383, 291}, at(Look, true).withFlags(2)},
	{"statfs", numbers{137, 99, 43}, path(Look)},
	{"statfs64", numbers{none, 268, none}, path(Look)},
	{"access", numbers{21, 33, none}, path(Look)},
	{"faccessat", numbers{269, 307, 48}, at(Look, true)},
	{"faccessat2", numbers{439, 439, 439}, at(Look, true).withFlags(3)},
	{"readlink", numbers{89, 85, none}, link(Look)},
	{"readlinkat", numbers{267, 305, 78}, at(Look, false)},
	{"chdir", numbers{80, 12, 49}, path(Look)},
	{"getxattr", numbers{191, 229, 8}, path(Look)},
	{"lgetxattr", numbers{192, 230, 9}, link(Look)},
	{"listxattr", numbers{194, 232, 11}, path(Look)},
	{"llistxattr", numbers{195, 233, 12}, link(Look)},
	{"inotify_add_watch", numbers{254, 292, 27}, paths(operand{cwd, 1, Look, true})},
	{"mkdir", numbers{83, 39, none}, link(Create)},
	{"mkdirat", numbers{258, 296, 34}, at(Create, false)},
	{"mknod", numbers{133, 14, none}, link(Create)},
	{"mknodat", numbers{259, 297, 33}, at(Create, false)},
	{"symlink", numbers{88, 83, none}, paths(operand{cwd, 1, Create, false})},
	{"symlinkat", numbers{266, 304, 36}, paths(operand{1, 2, Create, false})},
	{"link", numbers{86, 9, none}, paths(operand{cwd, 0, Link, false}, operand{cwd, 1, Create, false})},
	{"linkat", numbers{265, 303, 37}, paths(operand{0, 1, Link, false}, operand{2, 3, Create, false})},
	{"rename", numbers{82, 38, none}, paths(operand{cwd, 0, Move, false}, operand{cwd, 1, Move, false})},
	{"renameat", numbers{264, 302, 38}, paths(operand{0, 1, Move, false}, operand{2, 3, Move, false})},
	{"renameat2", numbers{316, 353, 276}, paths(operand{0, 1, Move, false}, operand{2, 3, Move, false})},
	{"unlink", numbers{87, 10, none}, link(Remove)},
	{"unlinkat", numbers{263, 301, 35}, at(Remove, false)},
	{"rmdir", numbers{84, 40, none}, link(Remove)},
	{"truncate", numbers{76, 92, 45}, path(Change)},
	{"truncate64", numbers{none, 193, none}, path(Change)},
	{"chmod", numbers{90, 15, none}, path(Change)},
	{"fchmod", numbers{91, 94, 52}, file(Change)},
	{"fchmodat", numbers{268, 306, 53}, at(Change, true)},
	{"fchmodat2", numbers{452, 452, 452}, at(Change, true).withFlags(3)},
	{"chown", numbers{92, 182, none}, path(Change)},
	{"chown32", numbers{none, 212, none}, path(Change)},
	{"lchown", numbers{94, 16, none}, link(Change)},
	{"lchown32", numbers{none, 198, none}, link(Change)},
	{"fchown", numbers{93, 95, 55}, file(Change)},
	{"fchown32", numbers{none, 207, none}, file(Change)},
	{"fchownat", numbers{260, 298, 54}, at(Change, true).withFlags(4)},
	{"utime", numbers{132, 30, none}, path(Change)},
	{"utimes", numbers{235, 271, none}, path(Change)},
	{"futimesat", numbers{261, 299, none}, at(Change, true)},
	{"utimensat", numbers{280, 320, 88}, at(Change, true).withFlags(3)},
	{"utimensat_time64", numbers{none, 412, none}, at(Change, true).withFlags(3)},
	{"setxattr", numbers{188, 226, 5}, path(Change)},
	{"lsetxattr", numbers{189, 227, 6}, link(Change)},
	{"fsetxattr", numbers{190, 228, 7}, file(Change)},
	{"removexattr", numbers{197, 235, 14}, path(Change)},
	{"lremovexattr", numbers{198, 236, 15}, link(Change)},
	{"fremovexattr", numbers{199, 237, 16}, file(Change)},
}
