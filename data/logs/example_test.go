package logs_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs"
)

// To compare logs, experiments.Diff is shorter. Open gives their frames to code of your own.
func ExampleOpen() {
	dir, _ := os.MkdirTemp("", "logs")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "game.log")
	os.WriteFile(path, []byte("[Sim] frame 60 unit 7 hp=30\nAutosave done\n[Sim] frame 120 unit 7 hp=25\n"), 0o666)

	set, err := logs.Open(context.Background(), logs.Options{}, path)
	if err != nil {
		log.Fatal(err)
	}
	defer set.Close()
	for frame, err := range data.Frames(set.Runs[0]) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("tick", frame.Tick, "entity", frame.Entity(0), frame.Columns[0].Name, frame.Columns[0].At(0))
	}
	// Output:
	// tick 60 entity 7 hp 30
	// tick 120 entity 7 hp 25
}
