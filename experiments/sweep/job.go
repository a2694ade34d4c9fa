package sweep

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
)

// job is one point of the grid.
type job struct {
	id     string
	params data.Params // one for each axis
}

// job returns job i. The last axis varies fastest.
func (p *plan) job(i int) job {
	j := job{params: make(data.Params, len(p.Axes))}
	for k, c := range slices.Backward(p.Axes) {
		j.params[k], i = data.Param{Name: c.Name, Value: c.Values[i%len(c.Values)]}, i/len(c.Values)
	}
	for k, c := range p.Axes {
		if c.Follows != "" {
			j.params[k].Value = c.Defaults[j.params.Get(c.Follows)]
		}
	}
	identity := strconv.AppendQuote(strconv.AppendQuote(nil, p.Experiment), p.Code)
	for _, param := range j.own(p) {
		if param != (data.Param{Name: repeatKey, Value: "1"}) { // so that repeats can be added later
			identity = strconv.AppendQuote(append(identity, param.Name...), param.Value)
		}
	}
	if p.Format == hashedFormat {
		identity = p.Program.appendHashes(identity, j.settings(p))
	}
	j.id = digest(identity)
	return j
}

func digest(text []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(text)) }

// own returns the job's parameters, less those that only other jobs of the grid have.
func (j job) own(p *plan) data.Params {
	own := make(data.Params, 0, len(j.params))
	for k, param := range j.params {
		if p.Axes[k].Follows == "" || param.Value != "" {
			own = append(own, param)
		}
	}
	return own
}

// seed returns the seed that the job's replicate stands for, or "".
func (j job) seed() string {
	n, err := strconv.ParseUint(j.params.Get(replicateKey), 10, 64)
	if err != nil {
		return ""
	}
	return fmt.Sprint(sim.ReplicateSeed(n))
}

// settings returns the values that the experiment gets.
func (j job) settings(grid *plan) (settings data.Params) {
	for _, p := range j.own(grid) {
		if p.Name == replicateKey {
			p = data.Param{Name: "seed", Value: j.seed()}
		}
		if p.Name != repeatKey {
			settings = append(settings, p)
		}
	}
	return settings
}

func (j job) configure(grid *plan, e experiments.Experiment) (experiments.Job, error) {
	var settings []string
	for _, p := range j.settings(grid) {
		settings = append(settings, p.Name+"="+p.Value)
	}
	work := e.New()
	if err := work.Bind().Set(settings...); err != nil {
		return nil, err
	}
	if v, ok := work.(experiments.Validator); ok {
		return work, v.Validate()
	}
	return work, nil
}

// label names a job by its swept parameters.
func (j job) label(p *plan) string {
	var swept data.Params
	for k, c := range p.Axes {
		if len(c.Values) > 1 {
			swept = append(swept, j.params[k])
		}
	}
	return cmp.Or(swept.String(), j.own(p).String(), j.id)
}
