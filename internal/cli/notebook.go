package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/kernel/server"
)

func notebookCommand(embedded fs.FS) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run IN.ipynb",
		Short: "Run a notebook as a batch job, with parameters",
		Long: `Run a Go notebook from top to bottom. It needs Go, but no Jupyter or Python.

Each -p gives a new value to a variable or constant of the cell that is tagged
"parameters". With neither --out nor --html, the outputs are printed as text.`,
		Example: "  ulplab notebook run 02-one-ulp.ipynb -p bodies=512 -p model=collide --out out.ipynb --html out.html",
		Args:    takes(1, 1, "one notebook, with each parameter as -p name=value"),
	}
	var b server.Batch
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVarP(&b.Settings, "param", "p", nil, "a parameter, as `name=value`; repeat it for each")
	addPath(cmd, &b.Out, "out", "file", "write the executed notebook")
	addPath(cmd, &b.HTML, "html", "file", "write it as a self-contained page")
	cmd.Flags().BoolVar(&b.HideCode, "hide-code", false, "leave the code out of the page")
	addPath(cmd, &b.Dir, "cwd", "folder", "where the cells run (default: the working folder)")
	asJSON := addJSON(cmd)
	cmd.Flags().Var((*timeLimit)(&b.Timeout), "timeout", "the longest that a cell may take, compiling included, such as 90s or 10m (default: no limit)")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, err := server.FindSource(embedded)
		if err != nil {
			return err
		}
		bar := newProgress(cmd)
		b.In, b.Progress = args[0], bar.show
		if b.Out == "" && b.HTML == "" && !*asJSON {
			b.Echo, b.Progress = cmd.OutOrStdout(), nil
		}
		err = b.Run(cmd.Context(), source)
		bar.clear()
		failed, ran := errors.AsType[*server.CellError](err)
		if ran && cmd.Context().Err() == nil || err == nil {
			files, text := slices.DeleteFunc([]string{b.Out, b.HTML}, func(path string) bool { return path == "" }), ""
			for _, path := range files {
				text += "Wrote " + words.Printable(path) + "\n"
			}
			err = cmp.Or(err, printWritten(cmd, *asJSON, text, nil, files...))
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
