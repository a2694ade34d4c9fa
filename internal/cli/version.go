package cli

import (
	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/sim"
)

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the version, the build and the machine",
		Example: "  ulplab version --json",
		Args:    onlyFlags,
	}
	asJSON := addJSON(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		host := data.Host()
		host.CodePath = sim.CodePath()
		if !*asJSON {
			return printText(cmd, report.ProvenanceTable(host).String())
		}
		return printJSON(cmd, struct {
			data.Provenance
			TraceFormat int `json:"trace_format"`
		}{host, trace.Format})
	}
	return cmd
}
