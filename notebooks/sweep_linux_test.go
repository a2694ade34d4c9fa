package notebooks

import (
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
)

func TestAModelInACellNeedsNoVersionAndRunsOnSlurm(t *testing.T) {
	testenv.StartSlurm(t)
	u := newUser(t)
	model := u.goBlocks("../docs/your-model.md")[0]
	const cell = `import ("github.com/ulplab/ulplab/experiments/sweep"; "github.com/ulplab/ulplab/experiments/twin")
%%
o := sweep.Options{Out: where}
if where == "cluster" {
	o.Slurm = &sweep.Slurm{JobsPerTask: 2}
}
r := kernel.Must(sweep.Run(context.Background(), twin.Experiment(model), o, "b.inject-ulps=1", "replicate=1..4"))
fmt.Println("ran", r.Ran, r.All().Table())`
	run := func(where, model string) string {
		u.write("in.ipynb", notebook("var where = `"+where+"`", model, cell))
		return u.run(0, ulplab, "notebook", "run", "in.ipynb")
	}
	local := run("local", model)
	u.expect(local, "ran 4", "visible")
	u.expect(run("local", model+"\n// A remark.\nfunc unused() {}"), "ran 0")
	u.expect(run("local", strings.Replace(model, "3.9", "3.8", 1)), "ran 4")
	u.expect(run("cluster", model), local)
}
