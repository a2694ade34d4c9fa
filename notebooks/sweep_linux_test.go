package notebooks

import (
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
	"github.com/ulplab/ulplab/internal/testuser"
)

func TestAModelInACellNeedsNoVersionAndRunsOnSlurm(t *testing.T) {
	testenv.OnlyInFull(t)
	testenv.StartSlurm(t)
	u := newUser(t)
	model := u.goBlocks(here("../docs/your-model.md"))[0]
	const cell = `import ("github.com/ulplab/ulplab/experiments/sweep"; "github.com/ulplab/ulplab/experiments/twin")
%%
o := sweep.Options{Out: where}
if where == "cluster" {
	o.Slurm = &sweep.Slurm{JobsPerTask: 2}
}
r := kernel.Must(sweep.Run(context.Background(), twin.Experiment(model), o, "b.inject-ulps=1", "replicate=1..4"))
fmt.Println("ran", r.Ran, r.All().Table())`
	run := func(where, model string) string {
		u.Write("in.ipynb", testuser.Notebook("var where = `"+where+"`", model, cell))
		return u.Exec(0, testuser.Ulplab, "notebook", "run", "in.ipynb")
	}
	local := run("local", model)
	u.Expect(local, "ran 4", "visible")
	u.Expect(run("local", model+"\n// A remark.\nfunc unused() {}"), "ran 0")
	u.Expect(run("local", strings.Replace(model, "3.9", "3.8", 1)), "ran 4")
	u.Expect(run("cluster", model), local)
}
