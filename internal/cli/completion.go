package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// completionCommand stands in for cobra's own, which has no example and exits
// with 0 for a shell that it does not know.
func completionCommand() *cobra.Command {
	const shells = "bash, zsh, fish or powershell"
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print a completion script for " + shells,
		Example: `  source <(ulplab completion bash)
  ulplab completion zsh > "${fpath[1]}/_ulplab"
  ulplab completion fish | source
  ulplab completion powershell | Out-String | Invoke-Expression`,
		Args:      takes(1, 1, "one of "+shells),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			root, out := cmd.Root(), cmd.OutOrStdout()
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(out)
			}
			return fmt.Errorf("completion takes %s, not %q", shells, args[0])
		},
	}
}
