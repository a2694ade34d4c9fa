package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// These are in the errors of [Client.Submit] after which a smaller array may be taken.
var (
	ErrQueueFull = errors.New("the limit on submitted jobs is reached")
	ErrTooLong   = errors.New("the array is too long")
)

// Request is the options of sbatch that all arrays of a sweep share.
type Request struct {
	options  []string
	throttle string // such as "%4", or ""
	cluster  string // "" unless the user names just one
}

var (
	arrayOption   = regexp.MustCompile(`^(?:--array(?:[= ]|$)|-a)(.*)`)
	clusterOption = regexp.MustCompile(`^(?:--clusters?(?:[= ]|$)|-M)(.*)`)
	throttle      = regexp.MustCompile(`%\d+`)
)

// NewRequest takes the user's options. Of an --array it keeps the throttle, and it drops
// --quiet, under which sbatch would not name the job.
func NewRequest(options []string) Request {
	r := Request{throttle: throttle.FindString(os.Getenv("SBATCH_ARRAY_INX"))}
	clusters := cmp.Or(os.Getenv("SLURM_CLUSTERS"), os.Getenv("SBATCH_CLUSTERS"))
	for len(options) > 0 {
		taken := 1
		switch {
		case arrayOption.MatchString(options[0]):
			var indices string
			indices, taken = valueOf(arrayOption, options)
			r.throttle = throttle.FindString(indices)
		case clusterOption.MatchString(options[0]):
			clusters, taken = valueOf(clusterOption, options)
			r.options = append(r.options, options[:taken]...)
		case options[0] != "--quiet" && options[0] != "-Q":
			r.options = append(r.options, options[0])
		}
		options = options[taken:]
	}
	if clusters != "all" && !strings.Contains(clusters, ",") {
		r.cluster = clusters
	}
	return r
}

// valueOf returns the value of the first option, and how many arguments the two take.
func valueOf(option *regexp.Regexp, args []string) (value string, taken int) {
	value = strings.TrimSpace(option.FindStringSubmatch(args[0])[1])
	if value == "" && len(args) > 1 {
		return args[1], 2
	}
	return value, 1
}

// Throttled reports whether the user limits the tasks that run at once.
func (r Request) Throttled() bool { return r.throttle != "" }

var arrayLimit = regexp.MustCompile(`MaxArraySize\s*=\s*(\d+)|max_array_tasks=(\d+)`)

// LongestArray returns the most tasks that the cluster says an array may have.
func (c Client) LongestArray(r Request) int {
	longest := 1000
	config, _ := runOn(r.cluster, "scontrol", "show", "config") // a site may hide it
	for _, m := range arrayLimit.FindAllStringSubmatch(config, -1) {
		limit, _ := strconv.Atoi(m[1] + m[2])
		longest = max(min(longest, limit), 1)
	}
	return longest
}

// IsIdle reports whether the user has nothing in the queue, so that waiting would make no room.
func (c Client) IsIdle(ctx context.Context, r Request) (bool, error) {
	jobs, err := c.queue(ctx, r.cluster)
	return len(jobs) == 0, err
}

// Array is a script to run once for each index from 0.
type Array struct {
	Script   string
	Tasks    int
	Defaults []string // options that the user's own override
	After    ID       // a job that must end first, or ""
}

var (
	printedID = regexp.MustCompile(`(?m)^\d+(;\S+)?\r?$`)
	// Slurm gives one message for all limits of an account, and usually a reason before it.
	submitLimit = regexp.MustCompile(`Submit\w*Limit|MaxSubmit|temporarily un`)
	anyLimit    = regexp.MustCompile(`job submit limit`)
	otherReason = regexp.MustCompile(`\b(QOS|Assoc)(Max|Min|Grp)\w+`)
)

// Submit queues an array.
func (c Client) Submit(r Request, a Array) (ID, error) {
	args := slices.Concat([]string{"--parsable"}, a.Defaults, r.options, []string{fmt.Sprint("--array=0-", a.Tasks-1, r.throttle)})
	if a.After != "" {
		args = append(args, "--dependency=afterany:"+a.After.Number())
	}
	out, err := run(os.Environ(), "sbatch", append(args, a.Script)...)
	if err != nil {
		return "", classify(err)
	}
	ids := printedID.FindAllString(out, -1) // a site's wrapper may print more
	if len(ids) == 0 {
		return "", fmt.Errorf("sbatch printed no job id, but %.200q, so the tasks cannot be followed; squeue shows whether they are queued", out)
	}
	return ID(strings.TrimSpace(ids[len(ids)-1])), nil
}

func classify(err error) error {
	text := err.Error()
	switch {
	case submitLimit.MatchString(text), anyLimit.MatchString(text) && !otherReason.MatchString(text):
		return fmt.Errorf("%w: %w", ErrQueueFull, err)
	case strings.Contains(text, "Invalid job array specification"):
		return fmt.Errorf("%w: %w", ErrTooLong, err)
	}
	return err
}
