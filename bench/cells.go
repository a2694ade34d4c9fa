package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// cells times a warm notebook cell, as what each further one adds to a batch run.
func cells(b *bench) error {
	const further = 8
	bodies := []struct{ name, want, code string }{
		{"prints a line", "done", `fmt.Println("done")`},
		{"draws a chart of its own numbers", "done", `kernel.Show(chart.Chart{Title: "done", Panels: []chart.Panel{{Series: []chart.Series{{X: chart.Values{0, 1}, Y: chart.Values{1, 2}}}}}})`},
		{"runs a small twin and draws its chart", "The difference", `r := kernel.Must(twin.Run(context.Background(), sim.Collide, experiments.Options{}, "bodies=64", "ticks=300", "b.inject-ulps=1"))` +
			"\nkernel.Show(chart.AbsoluteGrowth(r.Comparison))"},
	}
	var jobs []job
	for i, body := range bodies {
		for _, count := range []int{1, 1 + further} {
			path := filepath.Join(b.dir, fmt.Sprintf("%d-%d.ipynb", i, count))
			err := writeNotebook(path, body.code, count)
			if err != nil {
				return err
			}
			jobs = append(jobs, b.ulplab(body.want, "notebook", "run", path, "--cwd", b.dir))
		}
	}
	costs, err := compete(4, jobs...)
	if err != nil {
		return err
	}
	each := func(i int) float64 { return (costs[2*i+1].seconds - costs[2*i].seconds) / further }
	for i, body := range bodies[1:] {
		b.add("A warm notebook cell that "+body.name, "one that "+bodies[0].name, "%.1f× the time; %.2f s", each(i+1)/each(0), each(i+1))
	}
	return nil
}

// writeNotebook repeats a cell. Each run compiles it in a new folder, so Go's cache does not have it.
func writeNotebook(path, code string, count int) error {
	type cell struct {
		Type   string `json:"cell_type"`
		Source string `json:"source"`
	}
	notebook := struct {
		Format int    `json:"nbformat"`
		Cells  []cell `json:"cells"`
	}{Format: 4}
	for range count {
		notebook.Cells = append(notebook.Cells, cell{"code", "%%\n" + code})
	}
	text, _ := json.Marshal(notebook) // strings always marshal
	return os.WriteFile(path, text, 0o666)
}
