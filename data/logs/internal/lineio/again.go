package lineio

import (
	"context"
	"os"
	"slices"
)

// ReadAgain returns some lines of a file, by number. It leaves out those that it cannot
// read a second time, as from a pipe: they only serve to quote what is known already.
func ReadAgain(ctx context.Context, path string, numbers []int64) map[int64]string {
	found := map[int64]string{}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || len(numbers) == 0 {
		return found
	}
	raw, err := os.Open(path)
	if err != nil {
		return found
	}
	defer raw.Close()
	in, err := OpenInput(ctx, raw)
	if err != nil {
		return found
	}
	lines, err := in.Lines()
	if err != nil {
		return found
	}
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	for l, ok := lines.Next(); ok && len(numbers) > 0; l, ok = lines.Next() {
		if l.Number == numbers[0] {
			found[l.Number], numbers = string(l.Text), numbers[1:]
		}
	}
	return found
}
