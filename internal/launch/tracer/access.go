// Package tracer stops a program's threads at each system call that names a file, and asks what to do.
//
// It can also put the threads into another floating-point mode.
//
// A seccomp filter picks the calls, so all others run at full speed. ptrace reads them. It needs Linux 5.3 on
// x86-64 or arm64. Seccomp's own notifications would do without ptrace, but a signal can interrupt those, and
// calls such as stat would then fail now and then.
package tracer

// Op is what a call does with a file.
type Op int

// The operations. Those from Create on may change something.
const (
	Look Op = iota // at what it is, or whether it exists
	Read
	List
	Execute
	Create  // where nothing is yet
	Write   // or create it
	Update  // open it both to read and to write, or create it
	Replace // empty it, or create it
	Change  // its mode, owner or times
	Link    // give it another name
	Remove
	Move // from there, or over it
)

// Access is one path that a thread has named.
type Access struct {
	Thread  int
	Path    string // absolute, with any links and dots still in it
	Op      Op
	Follows bool // a link at the end of the path
	Creates bool // the file, if it is missing
}

// Observer is told of a program's calls, one at a time, before each is made.
type Observer interface {
	// See returns false to have the call fail with "permission denied".
	See(Access) (allow bool)
	// LoseSight says that a call could not be read.
	LoseSight(why string)
	// SeeThread says that a process has started a further thread.
	SeeThread()
	// Steering returns that of the run in progress, or nil.
	Steering() *Steering
}

// Deleted ends the path that /proc gives for an open file that has no name any more.
const Deleted = " (deleted)"
