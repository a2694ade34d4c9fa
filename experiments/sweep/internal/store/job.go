package store

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/sim"
)

// Job is one point of the grid.
type Job struct {
	ID     string
	Params data.Params // one for each axis
}

// Job returns job i. The last axis varies fastest.
func (p *Plan) Job(i int) Job {
	j := Job{Params: make(data.Params, len(p.Axes))}
	for k, c := range slices.Backward(p.Axes) {
		j.Params[k], i = data.Param{Name: c.Name, Value: c.Values[i%len(c.Values)]}, i/len(c.Values)
	}
	for k, c := range p.Axes {
		if c.Follows != "" {
			j.Params[k].Value = c.Defaults[j.Params.Get(c.Follows)]
		}
	}
	identity := append(strconv.AppendQuote(strconv.AppendQuote(nil, p.Experiment), p.Code), p.About.Measuring...)
	for _, param := range j.Own(p) {
		if param != (data.Param{Name: RepeatKey, Value: "1"}) { // so that repeats can be added later
			identity = strconv.AppendQuote(append(identity, param.Name...), param.Value)
		}
	}
	if p.Hashed != nil {
		identity = p.Hashed.appendHashes(identity, j.Settings(p))
	}
	j.ID = Digest(identity)
	return j
}

// Digest returns a short hash.
func Digest(text []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(text)) }

// Own returns the job's parameters, less those that only other jobs of the grid have.
func (j Job) Own(p *Plan) data.Params {
	own := make(data.Params, 0, len(j.Params))
	for k, param := range j.Params {
		if p.Axes[k].Follows == "" || param.Value != "" {
			own = append(own, param)
		}
	}
	return own
}

// Seed returns the seed that the job's replicate stands for, or "".
func (j Job) Seed() string {
	n, err := strconv.ParseUint(j.Params.Get(ReplicateKey), 10, 64)
	if err != nil {
		return ""
	}
	return fmt.Sprint(sim.ReplicateSeed(n))
}

// Settings returns the values that the experiment gets.
func (j Job) Settings(grid *Plan) (settings data.Params) {
	for _, p := range j.Own(grid) {
		if p.Name == ReplicateKey {
			p = data.Param{Name: "seed", Value: j.Seed()}
		}
		if p.Name != RepeatKey {
			settings = append(settings, p)
		}
	}
	return settings
}

// Label names a job by its swept parameters.
func (j Job) Label(p *Plan) string {
	var swept data.Params
	for k, c := range p.Axes {
		if len(c.Values) > 1 {
			swept = append(swept, j.Params[k])
		}
	}
	return cmp.Or(swept.String(), j.Own(p).String(), j.ID)
}
