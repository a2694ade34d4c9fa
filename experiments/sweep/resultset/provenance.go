package resultset

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/internal/words"
)

// provenance has the machines' names, and a program's command and files, only in its private form.
func (r *Results) provenance() report.Section {
	hosts, platforms := map[string]bool{}, map[string]bool{}
	for _, row := range r.Rows {
		if row.record != nil {
			_, platform, _ := strings.Cut(row.record.Host, " (")
			hosts[row.record.Host], platforms[strings.TrimSuffix(platform, ")")] = true, true
		}
	}
	section := func(machines string) report.Section {
		var t table.Table
		t.Add("Code", r.plan.Code)
		t.Add("Hosts", machines)
		t.Add("In every job", r.plan.Fixed().String())
		s := report.Section{Title: "How and where this was run", Tables: []table.Table{t}, Appendix: true, Commands: commands(r.plan)}
		s.Say("Intervals are for the median, and assume no distribution. They are from order statistics, or where runs ended early, from Kaplan and Meier's estimate.")
		return s
	}
	s := section(strings.Join(slices.Sorted(maps.Keys(hosts)), ", "))
	s.Public = new(section(fmt.Sprintf("%d (%s)", len(hosts), strings.Join(slices.Sorted(maps.Keys(platforms)), ", "))))
	if len(r.plan.About.Command) > 0 {
		s.Tables, s.Public.Commands = append(s.Tables, r.fileTable()), nil
	}
	return s
}

// commands returns the command that runs the sweep again, if there is one.
func commands(p *store.Plan) []string {
	var axes []string
	for _, c := range p.Axes {
		if c.Name == store.RepeatKey {
			axes = append(axes, fmt.Sprint(store.RepeatsKey, "=", len(c.Values)))
		} else if c.Follows == "" {
			axes = append(axes, c.Name+"="+compact(c.Values))
		}
	}
	axes = append(axes, "--traces", string(p.Traces), "--out", "DIR")
	switch {
	case len(p.About.Command) > 0:
		return []string{words.Command(slices.Concat([]string{"ulplab", "sweep"}, strings.Fields(p.About.Target), axes, p.About.Arguments())...)}
	case p.About.Target != "":
		return []string{"ulplab sweep " + words.ShellPath(p.About.Target) + " " + words.Command(axes...)}
	}
	return nil
}

func (r *Results) fileTable() table.Table {
	t, hashes := table.New("file", "hash"), r.ledger.Contents(r.plan)
	for _, name := range slices.Sorted(maps.Keys(hashes)) {
		t.Add(name, hashes[name])
	}
	return shortened(t)
}

// compact writes values as sweep.Grid reads them, with runs of whole numbers as ranges.
func compact(values []string) string {
	var items []string
	for i := 0; i < len(values); i++ {
		from, err := strconv.Atoi(values[i])
		n := 1
		for err == nil && values[i] == strconv.Itoa(from) && i+n < len(values) && values[i+n] == strconv.Itoa(from+n) {
			n++
		}
		if n > 2 {
			items, i = append(items, values[i]+".."+values[i+n-1]), i+n-1
		} else {
			items = append(items, strings.ReplaceAll(values[i], ",", `\,`))
		}
	}
	return strings.Join(items, ",")
}
