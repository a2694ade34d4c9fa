package trace_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
)

// Any simulation can record its own columns.
func Example() {
	dir, err := os.MkdirTemp("", "trace")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	ids, x, hp := []int64{7, 3}, []float64{0.5, 2}, []int32{100, 80}
	rec, err := trace.Create(dir, trace.Options{TickSeconds: 0.02})
	if err != nil {
		log.Fatal(err)
	}
	defer rec.Abort() // a run that ends early is left incomplete
	for tick := range int64(3) {
		columns := []data.Column{data.NewColumn("x", x), data.NewColumn("hp", hp)}
		if err := rec.Record(data.Frame{Tick: tick, Entities: ids, Columns: columns}); err != nil {
			log.Fatal(err)
		}
		x[0], hp[1] = x[0]*2, hp[1]-1
	}
	if err := rec.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := trace.Open(context.Background(), dir)
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	for f, err := range data.Frames(r) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(f.Tick, f.Entities, data.Values[float64](f.Columns[0]), data.Values[int32](f.Columns[1]))
	}
	// Output:
	// 0 [3 7] [2 0.5] [80 100]
	// 1 [3 7] [2 1] [79 100]
	// 2 [3 7] [2 2] [78 100]
}
