package hazards

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
)

// Survey runs the named hazards, or with no names all, and returns one result
// that starts with a table of them. Each setting is name=value, and goes to
// every hazard that has such a parameter.
func Survey(ctx context.Context, o experiments.Options, names []string, settings ...string) (*experiments.Result, error) {
	var all, chosen []*study
	var known []string
	for _, r := range rows() {
		all = append(all, newStudy(r()))
		known = append(known, all[len(all)-1].name)
	}
	for _, name := range names {
		i := slices.Index(known, strings.ToLower(name))
		if i < 0 {
			return nil, fmt.Errorf("there is no hazard %q%s", name, cmp.Or(words.Suggest(name, known), "; there are "+strings.Join(known, ", ")))
		}
		if !slices.Contains(chosen, all[i]) {
			chosen = append(chosen, all[i])
		}
	}
	if len(names) == 0 {
		chosen = all
	}
	if err := configure(chosen, settings); err != nil {
		return nil, err
	}
	command := words.Command(slices.Concat([]string{"ulplab", "hazards"}, names, settings)...)
	return experiments.Experiment{Name: "hazards"}.RunJob(ctx, o, survey{chosen, command})
}

func configure(studies []*study, settings []string) error {
	var known []string
	for _, s := range studies {
		for _, p := range s.Bind() {
			if !slices.Contains(known, p.Name) {
				known = append(known, p.Name)
			}
			for _, setting := range settings {
				if value, ok := strings.CutPrefix(setting, p.Name+"="); ok {
					if err := p.Set(value); err != nil {
						return err
					}
				}
			}
		}
		if err := s.Validate(); err != nil {
			return err
		}
	}
	for _, setting := range settings {
		if name, _, ok := strings.Cut(setting, "="); !ok || !slices.Contains(known, name) {
			return fmt.Errorf("%q does not set a parameter of these hazards; they have %s", setting, strings.Join(known, ", "))
		}
	}
	return nil
}

type survey struct {
	studies []*study
	command string
}

func (survey) Bind() experiments.Params { return nil }

func (v survey) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	r := &experiments.Result{Command: v.command}
	summary := table.New(summaryColumns...)
	var outcomes []*Outcome
	for i, s := range v.studies {
		lab.Progress(s.name, float64(i)/float64(len(v.studies)))
		o, err := s.measure(ctx, lab)
		if err != nil {
			return nil, err
		}
		section := o.section()
		section.Commands = []string{s.command()}
		section.Appendix = len(v.studies) > 5 // a terminal gets the details of a few only
		summary.Add(o.summary()...)
		outcomes, r.Sections, r.Warnings = append(outcomes, o), append(r.Sections, section), append(r.Warnings, o.warnings()...)
	}
	lab.Progress("done", 1)
	t := count(outcomes)
	r.PageTitle, r.Finding = "What breaks determinism, and what fixes it", t.finding()
	r.Title = t.headline()
	r.Summary = report.Section{Tables: []table.Table{summary}, Notes: []string{
		"Real effects happened on this host. For emulated ones, software stood in for another machine, compiler or schedule.",
		"Visible is more than 0.01 apart. Cost is the fastest fixed peer's time over the fastest broken one's, and is rough.",
	}}
	if t.diverged > 1 {
		r.Summary.Charts = []chart.Chart{overview(outcomes)}
	}
	var err error
	r.Details, err = json.Marshal(surveyDetails{outcomes})
	return r, err
}

type surveyDetails struct {
	Hazards []*Outcome `json:"hazards"`
}

// Outcomes returns what each hazard of a [Survey] showed.
func Outcomes(r *experiments.Result) ([]*Outcome, error) {
	var d surveyDetails
	err := json.Unmarshal(r.Details, &d)
	return d.Hazards, err
}
