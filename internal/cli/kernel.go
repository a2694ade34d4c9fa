package cli

import (
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/kernel/server"
)

func kernelCommand(embedded fs.FS) *cobra.Command {
	return group("kernel", "Register the Go kernel with Jupyter or VS Code", installCommand(embedded), startCommand(embedded))
}

func addKernel(cmd *cobra.Command, k *server.Kernel) {
	*k = server.Auto
	addParams(cmd, experiments.Choice(k, "kernel", "what runs the cells; auto takes GoNB if it is installed", server.Auto, server.GoNB, server.Embedded))
}

func installCommand(embedded fs.FS) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "install",
		Short:   `Register the kernelspec "ulplab", in JUPYTER_DATA_DIR or Jupyter's usual place`,
		Example: "  ulplab kernel install",
		Args:    onlyFlags,
	}
	var kernel server.Kernel
	addKernel(cmd, &kernel)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		source, err := server.FindSource(embedded)
		if err != nil {
			return err
		}
		spec, err := server.Install(cmd.Context(), source, kernel)
		if err != nil {
			return err
		}
		return printText(cmd, words.Printable(spec.String())+"\n")
	}
	return cmd
}

func startCommand(embedded fs.FS) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "start CONNECTION_FILE",
		Short:       "Run the embedded kernel; Jupyter does this",
		Example:     "  ulplab kernel start kernel-1234.json",
		Args:        takes(1, 1, "Jupyter's connection file"),
		Annotations: map[string]string{takesInterrupts: "yes"},
	}
	source := server.Source{Checkout: true}
	addPath(cmd, &source.Dir, "source", "folder", "the checkout that cells import ulplab from")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if source.Dir == "" {
			source, err = server.FindSource(embedded)
			if err != nil {
				return err
			}
		}
		return server.Serve(cmd.Context(), source, args[0], data.Host().Version)
	}
	return cmd
}
