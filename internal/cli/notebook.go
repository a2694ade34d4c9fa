package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/kernel/host"
	"github.com/ulplab/ulplab/sim"
)

func notebookCommand(embedded fs.FS) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run IN.ipynb",
		Short: "Run a notebook as a batch job, with parameters",
		Long: `Run a Go notebook from top to bottom. It needs Go, but no Jupyter or Python.

Each -p gives a new value to a variable or constant of the cell that is tagged
"parameters". With neither --out nor --html, the outputs are printed as text.`,
		Example: "  ulplab notebook run 02-one-ulp.ipynb -p bodies=512 -p model=collide --out out.ipynb --html out.html",
		Args:    takes(1, 1, "one notebook"),
	}
	var b host.Batch
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVarP(&b.Settings, "param", "p", nil, "a parameter, as `name=value`; repeat it for each")
	addPath(cmd, &b.Out, "out", "file", "write the executed notebook")
	addPath(cmd, &b.HTML, "html", "file", "write it as a self-contained page")
	cmd.Flags().BoolVar(&b.HideCode, "hide-code", false, "leave the code out of the page")
	addPath(cmd, &b.Dir, "cwd", "folder", "where the cells run (default: the working folder)")
	cmd.Flags().Var((*timeLimit)(&b.Timeout), "timeout", "the longest that a cell may take, compiling included, such as 90s or 10m")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, err := host.FindSource(embedded)
		if err != nil {
			return err
		}
		bar := newProgress(cmd)
		if b.In, b.Progress = args[0], bar.show; b.Out == "" && b.HTML == "" {
			b.Echo, b.Progress = cmd.OutOrStdout(), nil
		}
		err = b.Run(cmd.Context(), source)
		bar.clear()
		failed, ran := errors.AsType[*host.CellError](err)
		for _, path := range []string{b.Out, b.HTML} {
			if path != "" && (ran || err == nil) {
				fmt.Fprintln(cmd.OutOrStdout(), "Wrote", words.Printable(path))
			}
		}
		if !ran || cmd.Context().Err() != nil {
			return err
		}
		explain(cmd.ErrOrStderr(), err, false)
		for _, line := range failed.Traceback[1:] {
			fmt.Fprintln(cmd.ErrOrStderr(), line)
		}
		return exitError
	}
	return group("notebook", "Run notebooks without Jupyter", cmd)
}

// timeLimit is a duration. A bare number is seconds.
type timeLimit time.Duration

func (t *timeLimit) Type() string { return "time" }

func (t *timeLimit) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeLimit) Set(text string) error {
	unit := ""
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		unit = "s"
	}
	d, err := time.ParseDuration(text + unit)
	if err != nil || d < 0 {
		return &sim.ParamError{Name: "timeout", Takes: "a time such as 90s or 10m", Got: text}
	}
	*t = timeLimit(d)
	return nil
}
