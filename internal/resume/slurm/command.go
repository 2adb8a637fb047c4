package slurm

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/hyptool/hyptool/internal/system/lazy"
)

// pace is a variable so that tests can hurry.
var pace = struct {
	// The pause between polls is a tenth of the time waited so far, within these limits.
	leastPause, mostPause time.Duration
	// answer is how long a command of Slurm may take.
	answer time.Duration
	// lateFiles is how long a file may take to show elsewhere. NFS caches a folder for a minute.
	lateFiles time.Duration
	// outage is how long squeue may fail.
	outage time.Duration
}{time.Second, 30 * time.Second, time.Minute, 75 * time.Second, 30 * time.Minute}

// unwanted variables would hide our job from squeue and scancel, overfill a column, make
// sbatch wait, or pass for a task's own when the user works inside an allocation.
var unwanted = lazy.Regexp(`^(SQUEUE_|SCANCEL_|SLURM_BITSTR_LEN=|SBATCH_WAIT=|SLURM_MEM_PER_)`)

// call runs a command of Slurm, and returns what it wrote to standard error, on one line.
func call(ctx context.Context, stdout io.Writer, name string, args ...string) (remarks string, err error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), unwanted().MatchString)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &stderr, time.Second
	shieldFromTerminal(cmd)
	err = cmd.Run()
	remarks = strings.ReplaceAll(strings.TrimSpace(stderr.String()), "\n", "; ")
	switch {
	case err == nil:
		return remarks, nil
	case ctx.Err() != nil:
		return remarks, fmt.Errorf("%s did not answer", name)
	case remarks == "":
		return remarks, fmt.Errorf("%s failed: %w", name, err)
	}
	return remarks, fmt.Errorf("%s failed: %s", name, remarks)
}

// array is a job in Slurm's hands.
type array struct {
	id string
	// cluster is empty for the default one.
	cluster string
	// tasks is 0 if another process submitted it.
	tasks int
}

// ask takes a job that Slurm has forgotten for one with nothing to show.
func (a array) ask(ctx context.Context, name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, pace.answer)
	defer cancel()
	if a.cluster != "" {
		args = append([]string{"--clusters=" + a.cluster}, args...)
	}
	var stdout strings.Builder
	if remarks, err := call(ctx, &stdout, name, args...); err != nil && !strings.Contains(remarks, "Invalid job id") {
		return "", err
	}
	return stdout.String(), nil
}

func (a array) squeue(ctx context.Context, args ...string) (string, error) {
	return a.ask(ctx, "squeue", append(args, "--noheader", "--jobs="+a.id)...)
}

// cancel works after ctx has ended.
func (c *Cluster) cancel(ctx context.Context, a array) {
	ctx = context.WithoutCancel(ctx)
	err := retry(ctx, func() error {
		_, err := a.ask(ctx, "scancel", a.id)
		return err
	})
	if err != nil {
		c.notify("Slurm job %s is still in the queue: cancel it yourself: %v", a.id, err)
		return
	}
	c.notify("cancelled Slurm job %s", a.id)
	c.forget()
}

// retry is for a busy controller, which drops a request now and then.
func retry(ctx context.Context, try func() error) error {
	err := try()
	for again := 1; again <= 3 && err != nil && sleep(ctx, time.Duration(again)*pace.leastPause); again++ {
		err = try()
	}
	return err
}

// sleep reports whether ctx has lasted.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	return ctx.Err() == nil
}
