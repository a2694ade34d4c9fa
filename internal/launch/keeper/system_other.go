//go:build unix && !linux

package keeper

import "errors"

// Other systems have only the process group to go by, and no confinement.

func adoptOrphans()               {}
func threadID() int               { return 0 }
func children() []child           { return nil }
func useOneCore() (func(), error) { return nil, errors.ErrUnsupported }
func confine([]string) error      { return errors.ErrUnsupported }
