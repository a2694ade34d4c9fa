// Package procgroup runs a program so that what it starts ends with it.
package procgroup

import "time"

// Grace is how long an interrupted process has to end by itself.
const Grace = time.Second
