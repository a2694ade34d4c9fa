package usage

import (
	"os"
	"path"
	"slices"
	"strings"
)

// incidental are the variables that belong to a terminal, a login, a notebook server or a scheduler.
var incidental = strings.Fields(`
	_ PWD OLDPWD SHLVL TMPDIR PS[0-9] PROMPT* HIST* TERM TERM_* TERMINAL_* TERMCAP COLORTERM COLORFGBG COLUMNS LINES LS_COLORS *_TTY
	TMUX* STY ZELLIJ* WINDOW WINDOWID DISPLAY WAYLAND_DISPLAY XAUTHORITY ITERM_* KITTY_* KONSOLE_* GNOME_* VTE_* VSCODE_* WT_* WEZTERM_* ALACRITTY_*
	SSH_* XDG_SESSION_* XDG_RUNTIME_DIR DBUS_* SESSION_MANAGER INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID KRB5CCNAME WSL_INTEROP HOSTNAME HOST
	JPY_* GONB_* ULPLAB_SWEEP_* ULPLAB_STAGE
	SLURM* SBATCH_* SRUN_* SQUEUE_* PBS_* LSB_* LSF_* SGE_* JOB_ID ENVIRONMENT GITHUB_* RUNNER_* ACTIONS_* CI_*`)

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
