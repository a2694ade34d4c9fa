package report

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ulplab/ulplab/analysis/chart"
)

// figure is a drawn chart.
type figure struct {
	chart.Chart
	stem   string // of its files, which no other figure has
	html   string
	images [][]byte // by format
}

func (f figure) file(format chart.Format) string {
	return figureDir + "/" + f.stem + "." + string(format)
}

var notInFileName = regexp.MustCompile(`[^a-z0-9]+`)

// figures draws the charts of each section in parallel, for the page and in some formats.
func (r *Report) figures(formats ...chart.Format) ([][]figure, error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	sections := r.sections()
	figures, taken := make([][]figure, len(sections)), map[string]bool{}
	for i, s := range sections {
		figures[i] = make([]figure, len(s.Charts))
		for j, c := range s.Charts {
			f := &figures[i][j]
			f.Chart, f.stem = c, freeStem(c.Name, taken)
			taken[f.stem] = true
			group.Go(func() error { return f.draw(formats) })
		}
	}
	return figures, group.Wait()
}

func freeStem(name string, taken map[string]bool) string {
	plain := strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(name), "-"), "-")
	plain = cmp.Or(plain[:min(len(plain), 80)], "chart")
	stem := plain
	for n := 2; taken[stem]; n++ {
		stem = fmt.Sprint(plain, "-", n)
	}
	return stem
}

func (f *figure) draw(formats []chart.Format) (err error) {
	c := f.Chart
	c.Name = f.stem
	f.html, err = c.HTML()
	f.images = make([][]byte, len(formats))
	for i := 0; i < len(formats) && err == nil; i++ {
		f.images[i], err = c.Render(formats[i])
	}
	return err
}
