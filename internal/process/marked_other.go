//go:build !linux

package process

func killMarked(string) {}
