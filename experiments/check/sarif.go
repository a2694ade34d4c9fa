package check

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

// These are the parts of SARIF 2.1.0 that a check uses.
type (
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifResult struct {
		Rule      string          `json:"ruleId"`
		Level     string          `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

// SARIF returns the causes as a SARIF 2.1.0 log, which code hosts show on a pull request. An inconclusive check is one warning.
// Paths start at root, which should be the top of the repository. What has no line is put at the start of the file fallback.
func (r *Result) SARIF(root, fallback string) []byte {
	var run sarifRun
	run.Tool.Driver.Name, run.Tool.Driver.Rules, run.Results = "ulplab", []sarifRule{}, []sarifResult{}
	add := func(rule, level, text string, at Place) {
		if !slices.Contains(run.Tool.Driver.Rules, sarifRule{rule}) {
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule})
		}
		var l sarifLocation
		l.Physical.Artifact.URI, l.Physical.Region.StartLine = uriOf(root, cmp.Or(at.File, fallback)), max(at.Line, 1)
		run.Results = append(run.Results, sarifResult{rule, level, sarifMessage{plainSARIF.Replace(text)}, []sarifLocation{l}})
	}
	for _, c := range r.Causes {
		text := words.Sentences(c.Evidence, c.Advice)
		if c.Fix != "" {
			text += "\nFixed: " + c.Fix
		}
		at := firstBelow(root, slices.Concat([]Place{{File: c.File, Line: c.Line}}, c.Frames, c.CalledFrom))
		if candidate := firstBelow(root, c.Candidates); at.File == "" && candidate.File != "" {
			at, text = candidate, "This line is only a candidate. "+text
		}
		add(string(c.Kind), "error", text, at)
	}
	if r.Verdict == analysis.Inconclusive {
		add(string(r.Verdict), "warning", words.Sentences(append([]string{r.headline() + "."}, legNotes(r.publicLegs())...)...), Place{})
	}
	runs, _ := json.MarshalIndent([]sarifRun{run}, "  ", "  ") // these types always marshal
	return slices.Concat([]byte(outdir.SARIFStart), runs, []byte("\n}\n"))
}

// plainSARIF keeps source code from being read as a link.
var plainSARIF = strings.NewReplacer("[", `\[`, "]", `\]`)

// firstBelow returns the first place that is below a folder, or else the zero one.
func firstBelow(root string, places []Place) Place {
	for _, p := range places {
		if p.File != "" && uriOf(root, p.File) != "." {
			return p
		}
	}
	return Place{}
}

// uriOf returns "." for a file that is not below root.
func uriOf(root, file string) string {
	root, _ = filepath.Abs(root) // without a current folder, nothing is below it
	file, _ = filepath.Abs(file)
	relative, err := filepath.Rel(root, file)
	if err != nil || !filepath.IsLocal(relative) {
		return "."
	}
	return (&url.URL{Path: filepath.ToSlash(relative)}).String()
}
