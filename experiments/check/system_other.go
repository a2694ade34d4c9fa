//go:build !linux

package check

const canLimitCores = false

func onOneCore(run func() error) error { return run() }
