//go:build !linux

package process

// KillMarked does nothing where there is no /proc.
func KillMarked(string) {}
