package usage

import (
	"os"
	"path"
	"slices"
	"strings"
)

// incidental are the variables that belong to a terminal, a login, a notebook server or a scheduler.
var incidental = strings.Fields(`
	_ PWD OLDPWD SHLVL TMPDIR PS[0-9] PROMPT_COMMAND HISTFILE HISTSIZE COLUMNS LINES LS_COLORS COLORTERM COLORFGBG GPG_TTY
	TERM TERMCAP TERM_PROGRAM* TERM_SESSION_ID TMUX TMUX_PANE STY ZELLIJ* WINDOWID DISPLAY WAYLAND_DISPLAY XAUTHORITY
	ITERM_* KITTY_* KONSOLE_* GNOME_TERMINAL_* VTE_VERSION VSCODE_* WT_SESSION WT_PROFILE_ID WEZTERM_* ALACRITTY_*
	SSH_* XDG_SESSION_* XDG_RUNTIME_DIR DBUS_* SESSION_MANAGER INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID KRB5CCNAME WSL_INTEROP HOSTNAME
	JPY_* GONB_* ULPLAB_SWEEP_* ULPLAB_STAGE
	SLURM_* SLURMD_* SBATCH_* SRUN_* SQUEUE_* PBS_* LSB_* LSF_* SGE_*
	GITHUB_* ACTIONS_* RUNNER_NAME RUNNER_TRACKING_ID CI_JOB_* CI_PIPELINE_* CI_RUNNER_* CI_COMMIT_* CI_NODE_*`)

// Environment returns the part for this process's variables.
func Environment() Record {
	r := Record{Variables: map[string]string{}}
	for _, setting := range os.Environ() {
		name, value, _ := strings.Cut(setting, "=")
		isIncidental := slices.ContainsFunc(incidental, func(pattern string) bool {
			matches, _ := path.Match(pattern, name) // the patterns are sound
			return matches
		})
		if name != "" && !isIncidental {
			r.Variables[name] = hash(value)
		}
	}
	return r
}
