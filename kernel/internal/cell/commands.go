package cell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/launch"
)

const help = `This is ulplab's embedded Go kernel. Each cell is compiled and run as a program.
Declarations carry over to later cells and replace earlier ones. Values do not, unless
kernel.Keep stores them, for kernel.Kept to read.
Imports are added as needed.

  %% [ARGS]        the rest of the cell is the body of main, after flag.Parse()
  %args ARGS       arguments for this cell's program
  %env NAME VALUE  set an environment variable, for builds too
  %cd [DIR]        change, or show, the working folder
  %ls              list the declarations that carry over
  %rm NAME...      forget some of them
  %reset           forget all of them
  %help            show this
  !COMMAND         run a shell command; !* runs it in the cells' Go module

Tab completes, and Shift-Tab shows help. Other commands, and GoNB's own widgets and input, need GoNB:
https://github.com/janpfeifer/gonb`

func (e *Engine) command(ctx context.Context, text string) error {
	if script, ok := strings.CutPrefix(text, "!"); ok {
		return e.shell(ctx, script)
	}
	args, err := fields(text)
	if err != nil {
		return err
	}
	switch magic, args := args[0], args[1:]; magic {
	case "%%", "%main", "%args":
		if magic == "%args" || len(args) > 0 {
			e.args = args
		}
	case "%env":
		return e.setEnv(args)
	case "%cd":
		return e.changeDir(args)
	case "%ls", "%list":
		e.list()
	case "%rm", "%remove":
		return e.remove(args)
	case "%reset":
		if len(args) > 0 {
			return needsGoNB(text)
		}
		e.decls = nil
	case "%help":
		e.print(help)
	default:
		return needsGoNB(magic)
	}
	return nil
}

func needsGoNB(what string) error {
	return fmt.Errorf("%s needs GoNB (https://github.com/janpfeifer/gonb); %%help lists what this kernel has", what)
}

var (
	word    = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|[^\s"])+`)
	quoted  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	escapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`)
)

// fields splits a command at spaces, except between double quotes.
func fields(text string) ([]string, error) {
	if strings.Contains(quoted.ReplaceAllString(text, ""), `"`) {
		return nil, errors.New("a quote is not closed")
	}
	words := word.FindAllString(text, -1)
	for i, w := range words {
		words[i] = quoted.ReplaceAllStringFunc(w, func(q string) string { return escapes.Replace(q[1 : len(q)-1]) })
	}
	return words, nil
}

func (e *Engine) environ() []string {
	return slices.Concat(os.Environ(), []string{"PWD=" + e.cwd, "GONB_DIR=" + e.cwd, "GONB_TMP_DIR=" + e.scratch}, e.env)
}

func (e *Engine) setEnv(args []string) error {
	if len(args) == 1 {
		args = strings.SplitN(args[0], "=", 2)
	}
	if len(args) != 2 || args[0] == "" || strings.Contains(args[0], "=") || strings.Contains(args[0]+args[1], "\x00") {
		return errors.New("%env takes a name and a value; put a value with spaces in double quotes")
	}
	e.env = append(e.env, args[0]+"="+args[1])
	return nil
}

func (e *Engine) changeDir(args []string) error {
	if len(args) > 1 {
		return errors.New("%cd takes one folder; put a name with spaces in double quotes")
	}
	for _, dir := range args {
		if home, err := os.UserHomeDir(); err == nil && (dir == "~" || strings.HasPrefix(dir, "~/")) {
			dir = home + dir[1:]
		}
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(e.cwd, dir)
		}
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return fmt.Errorf("%s is not a folder", dir)
		}
		e.cwd = dir
	}
	e.print(e.cwd)
	return nil
}

func (e *Engine) list() {
	var lines []string
	for _, d := range e.decls {
		for _, key := range d.liveNames() {
			lines = append(lines, fmt.Sprintf("%-6s %s", d.keyword, key))
		}
	}
	slices.Sort(lines)
	if len(lines) == 0 {
		lines = []string{"Nothing is declared."}
	}
	e.print(lines...)
}

func (e *Engine) remove(keys []string) error {
	if len(keys) == 0 {
		return errors.New("%rm takes names, as %ls lists them")
	}
	for i := range keys {
		keys[i] = strings.Replace(keys[i], "~", ".", 1) // as GoNB writes a method
		if !slices.Contains(e.Names(), keys[i]) {
			return fmt.Errorf("%s is not declared; %%ls lists what is", keys[i])
		}
	}
	e.decls = forget(e.decls, func(key string) bool {
		ofType, _, _ := strings.Cut(key, ".") // methods go with their type
		return slices.Contains(keys, key) || slices.Contains(keys, ofType)
	})
	return nil
}

func (e *Engine) shell(ctx context.Context, script string) error {
	script, inModule := strings.CutPrefix(script, "*")
	shell, err := exec.LookPath("bash")
	if err != nil {
		shell = "/bin/sh"
	}
	cmd := launch.Command{Line: []string{shell, "-c", script}, Dir: e.cwd, Env: e.environ()}
	if inModule {
		cmd.Dir, cmd.Env = e.scratch, e.buildEnv()
	}
	defer e.packagesChanged() // a command such as go get may change them
	_, err = e.run(ctx, process{Command: cmd})
	return err
}
