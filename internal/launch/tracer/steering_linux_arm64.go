package tracer

import "golang.org/x/sys/unix"

// steer is never called, since [CanSteer] is false.
func (s *Steering) steer(int, unix.WaitStatus) {}
