package sweep

import "github.com/ulplab/ulplab/analysis/chart"

// survival returns, as steps up to a tick, the share of jobs in which an event has not yet happened.
func survival(s sample, end float64) (steps chart.Series) {
	jobs := float64(len(s.values))
	if jobs == 0 {
		return steps
	}
	share := 1.0
	steps.Add(min(0, s.values[0]), share)
	for i, tick := range s.values[:s.with] {
		if i+1 < s.with && s.values[i+1] == tick {
			continue
		}
		steps.Add(tick, share)
		share = 1 - float64(i+1)/jobs
		steps.Add(tick, share)
	}
	steps.Add(end, share)
	return steps
}

// lastTick returns the latest tick that some jobs are known to have reached.
func lastTick(rows []Row, s sample) (last float64) {
	if s.with > 0 {
		last = s.values[s.with-1]
	}
	for _, row := range rows {
		if row.lastTick() > last {
			last = row.lastTick()
		}
	}
	return last
}

func survivalPanel(title string, lines ...chart.Series) chart.Panel {
	return chart.Panel{
		Title: title, Series: lines,
		X: chart.Axis{Label: "tick", Whole: true}, Y: chart.Axis{Label: "share of jobs", Include: chart.Values{0, 1}},
	}
}
