//go:build !unix

package launch

func userMayWrite(string) bool { return true }
