package cli

import (
	"encoding/json"
	"io/fs"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/experiments/sweep"
)

// taskCommand is what a Slurm task runs.
func taskCommand(embedded fs.FS) *cobra.Command {
	cmd := &cobra.Command{Use: "task SUBMISSION INDEX", Hidden: true, Args: takes(2, 2, "a folder and a number")}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		index, err := strconv.Atoi(args[1])
		if err != nil {
			return err
		}
		task, err := sweep.OpenTask(args[0], index)
		if err != nil {
			return err
		}
		e, err := experimentOf(cmd, embedded, task)
		if err != nil {
			return err
		}
		return task.Run(cmd.Context(), e)
	}
	return cmd
}

func experimentOf(cmd *cobra.Command, embedded fs.FS, task *sweep.Task) (e experiments.Experiment, err error) {
	if task.About.Command == nil {
		return findExperiment(cmd.Context(), embedded, task.Experiment, task.Axes)
	}
	var p program.Program
	if err := json.Unmarshal(task.About.Definition, &p); err != nil {
		return e, err
	}
	return experimentOn(p, task.About.Target)
}
