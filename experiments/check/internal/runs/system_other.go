//go:build !linux

package runs

// CanLimitCores says whether [Program.OneCore] has any effect.
const CanLimitCores = false

func onOneCore(run func() error) error { return run() }
