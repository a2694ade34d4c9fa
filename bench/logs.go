package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// style writes the lines of one tick, and returns their size: in bytes, or 1 where the ticks are counted.
type style func(w io.Writer, tick int, r *rand.Rand) int

func csvRows(w io.Writer, tick int, r *rand.Rand) (size int) {
	if tick == 0 {
		size, _ = io.WriteString(w, "tick,id,x,y,z,vx,vy,vz\n")
	}
	v := func() float32 { return r.Float32()*20 - 10 }
	for id := range 4096 {
		n, _ := fmt.Fprintf(w, "%d,%d,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g\n", tick, id, v(), v(), v(), v(), v(), v())
		size += n
	}
	return size
}

// checksumLines takes a format with a tick and a checksum.
func checksumLines(format string) style {
	return func(w io.Writer, tick int, r *rand.Rand) int {
		n, _ := fmt.Fprintf(w, format, tick, r.Uint64())
		return n
	}
}

func valueLines(w io.Writer, tick int, r *rand.Rand) (size int) {
	for i := range 300 {
		n, _ := fmt.Fprintf(w, "tick %d entity%d.%c = %.9g\n", tick, i/3, "xyz"[i%3], r.Float32()*20)
		size += n
	}
	return size
}

// crowd writes a million entities a tick. The format takes the tick, the entity and three floats.
func crowd(header, format string) style {
	return func(w io.Writer, tick int, r *rand.Rand) int {
		if tick == 0 {
			io.WriteString(w, header)
		}
		for id := range 1_000_000 {
			fmt.Fprintf(w, format, tick, id, r.Float32()*20, r.Float32()*20, r.Float32()*20)
		}
		return 1
	}
}

// wideRows writes a table of so many columns.
func wideRows(columns int) style {
	return func(w io.Writer, tick int, r *rand.Rand) (size int) {
		if tick == 0 {
			io.WriteString(w, "tick")
			for i := range columns {
				fmt.Fprint(w, ",c", i)
			}
		}
		fmt.Fprint(w, "\n", tick)
		for range columns {
			fmt.Fprintf(w, ",%.9g", r.Float32())
		}
		return 1
	}
}

// writePair writes two equal logs of a size, and returns the job that compares them.
func (b *bench) writePair(name string, total int, s style) (job, error) {
	j := b.ulplab("Same", "diff", filepath.Join(b.dir, name+"-a"), filepath.Join(b.dir, name+"-b"))
	one, errA := os.Create(j.command[2])
	two, errB := os.Create(j.command[3])
	defer one.Close()
	defer two.Close()
	if err := cmp.Or(errA, errB); err != nil {
		return j, err
	}
	w, r := bufio.NewWriterSize(io.MultiWriter(one, two), 1<<20), rand.New(rand.NewPCG(1, 2))
	for tick, size := 0, 0; size < total; tick++ {
		n := s(w, tick, r)
		size += n
		if n == 0 {
			break // Flush has the error
		}
	}
	return j, cmp.Or(w.Flush(), one.Sync(), two.Sync())
}

func logs(b *bench) error {
	large, errLarge := b.writePair("large", 1e9, csvRows)
	small, errSmall := b.writePair("small", 1e8, csvRows)
	if err := cmp.Or(errLarge, errSmall); err != nil {
		return err
	}
	pandas := job{"read", append([]string{"python3", "-c", "import pandas, sys; [len(pandas.read_csv(p)) for p in sys.argv[1:]]; print('read')"}, large.command[2:]...)}
	costs, err := compete(2, large, small, pandas)
	if err != nil {
		return err
	}
	b.add("diff of two CSV dumps of 1 GB", "pandas reading them", "%.1f× as fast, in %d MB against %d MB", costs[2].seconds/costs[0].seconds, costs[0].megabytes, costs[2].megabytes)
	b.add("diff of two CSV dumps of 1 GB", "two of 100 MB", "%.1f× the time", costs[0].seconds/costs[1].seconds)
	for _, kind := range []struct {
		name string
		style
	}{
		{"with stack traces", checksumLines("[Sync] Frame %d checksum: 0x%016X\nUnityEngine.Debug:Log (object)\nGame.Lockstep:FixedUpdate () (at Assets/Scripts/Lockstep.cs:71)\n\n")},
		{"with prefixes", checksumLines("[2026.03.14-09.26.53:589][417]LogLockstep: Display: Frame=%d StateHash=%016X\n")},
		{"of bare checksum lines", checksumLines("tick %d checksum %016X\n")},
		{"of one value a line", valueLines},
	} {
		const size = 200e6
		j, err := b.writePair("log", size, kind.style)
		if err == nil {
			costs, err = compete(3, j)
		}
		if err != nil {
			return err
		}
		b.add("diff of two console logs "+kind.name, "", "%.0f MB/s, in %d MB", 2*size/1e6/costs[0].seconds, costs[0].megabytes)
	}
	return shapes(b)
}

// shapes measures how the time depends on the entities and on the columns.
func shapes(b *bench) error {
	const ticks, rows = 3, 500
	console, errConsole := b.writePair("crowd", ticks, crowd("", "tick %d entity %d x=%.9g y=%.9g z=%.9g\n"))
	table, errTable := b.writePair("crowd-csv", ticks, crowd("tick,id,x,y,z\n", "%d,%d,%.9g,%.9g,%.9g\n"))
	wide, errWide := b.writePair("wide", rows, wideRows(16_000))
	narrow, errNarrow := b.writePair("narrow", rows, wideRows(1600))
	if err := cmp.Or(errConsole, errTable, errWide, errNarrow); err != nil {
		return err
	}
	costs, err := compete(3, console, table, wide, narrow)
	if err != nil {
		return err
	}
	b.add("diff of two console logs of a million entities", "the same as CSV", "%.1f× the time", costs[0].seconds/costs[1].seconds)
	b.add("diff of two tables of 16,000 columns", "1600 columns", "%.1f× the time", costs[2].seconds/costs[3].seconds)
	return nil
}
