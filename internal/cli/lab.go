package cli

import (
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/kernel/server"
)

func labCommand(embedded fs.FS) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lab [DIR]",
		Short: "Open the notebooks in JupyterLab, with a Go kernel",
		Long: `Register the Go kernel, put the shipped notebooks in DIR, and start JupyterLab
there, on this machine only. A notebook that you have edited is never replaced.

DIR is ./ulplab-notebooks, or inside a checkout its own notebooks folder.`,
		Example: "  ulplab lab\n  ulplab lab course --yes --no-browser",
		Args:    takes(0, 1, "at most one folder"),
	}
	var lab server.Lab
	yes := cmd.Flags().BoolP("yes", "y", false, "install JupyterLab into ulplab's cache, if it is missing, without asking")
	cmd.Flags().BoolVar(&lab.NoBrowser, "no-browser", false, "only print the address")
	addParams(cmd, experiments.Int(&lab.Port, "port", "the port on 127.0.0.1; 0 takes 8888 or another free one", 0, 65535))
	addKernel(cmd, &lab.Kernel)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, err := server.FindSource(embedded)
		if err != nil {
			return err
		}
		lab.Dir, lab.Log = strings.Join(args, ""), cmd.ErrOrStderr()
		lab.Agree = func(question string) bool { return *yes || ask(cmd, question) }
		lab.Ready = func(address string) {
			fmt.Fprintf(cmd.OutOrStdout(), "JupyterLab is at %s\nCtrl-C stops it.\n", address)
		}
		return lab.Run(cmd.Context(), source)
	}
	return cmd
}

// ask takes anything but yes, and the end of the input, as no.
func ask(cmd *cobra.Command, question string) bool {
	fmt.Fprint(cmd.ErrOrStderr(), question, " [y/N] ")
	var answer string
	if _, err := fmt.Fscanln(cmd.InOrStdin(), &answer); err == io.EOF {
		fmt.Fprintln(cmd.ErrOrStderr())
	}
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}
