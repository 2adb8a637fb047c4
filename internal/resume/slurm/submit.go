package slurm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hyptool/hyptool/internal/system/atomicfile"
	"github.com/hyptool/hyptool/internal/system/lazy"
)

// taskScript takes all that varies as arguments, so that no shell reads a user's text.
//
//go:embed task.sh
var taskScript []byte

// programCopy is known to the script too.
const programCopy = "hyptool"

func scriptIn(folder string) (string, error) {
	resolved, err := filepath.EvalSymlinks(folder)
	sum := sha256.Sum256([]byte(resolved))
	return filepath.Join(folder, fmt.Sprintf("task-%x.sh", sum[:6])), err
}

// isOurs guards against a job number that Slurm has given out again, and a copied folder.
func (c *Cluster) isOurs(commands string) bool {
	return strings.Contains(commands, filepath.Base(c.script))
}

func (c *Cluster) submittedFile() string { return filepath.Join(c.folder, "submitted") }

// forget is for when no array is in the queue.
func (c *Cluster) forget() {
	_, _ = os.Remove(c.submittedFile()), os.Remove(c.script)
	Tidy(c.folder)
}

// jobLine is what --parsable prints. A site's wrapper may print other lines too.
var jobLine = lazy.Regexp(`(?m)^(\d+)(?:;(\S+))?$`)

func (c *Cluster) lastSubmitted() (a array, isKnown bool) {
	said, _ := os.ReadFile(c.submittedFile())
	lines := jobLine().FindAllStringSubmatch(string(said), -1)
	if len(lines) == 0 {
		return a, false
	}
	return array{id: lines[len(lines)-1][1], cluster: lines[len(lines)-1][2]}, true
}

// submit returns an array that has to be cancelled if ctx has ended meanwhile.
func (c *Cluster) submit(ctx context.Context, work Work) (array, error) {
	program, err := c.copyProgram()
	if err != nil {
		return array{}, err
	}
	if err := atomicfile.WriteFile(c.script, taskScript); err != nil {
		return array{}, err
	}
	defaults := []string{"--parsable", "--job-name=" + work.Name, "--output=" + c.logPattern()}
	if work.Threads > 0 {
		defaults = append(defaults, fmt.Sprint("--cpus-per-task=", work.Threads))
	}
	wanted := min(c.Tasks, work.Pieces)
	for tasks := wanted; ctx.Err() == nil; tasks = (tasks + 1) / 2 {
		// The last of two like options holds. A requeued task keeps its log.
		remarks, err := c.sbatch(ctx, slices.Concat(defaults, c.Sbatch, []string{
			"--open-mode=append", fmt.Sprint("--array=0-", tasks-1), c.script, c.folder, strconv.Itoa(tasks), program,
		}, work.Args))
		a, isKnown := c.lastSubmitted()
		switch {
		case isKnown:
			if remarks != "" {
				c.notify("%s", remarks)
			}
			if tasks < wanted {
				c.notify("the cluster allows no array of %d tasks", wanted)
			}
			a.tasks = tasks
			return a, nil
		case ctx.Err() != nil:
			c.notify("sbatch named no job: see with squeue that none is left")
		// MaxArraySize is one of two settings that give this, on whichever cluster was chosen.
		case tasks == 1 || !strings.Contains(remarks, "Invalid job array specification"):
			return a, cmp.Or(err, errors.New("sbatch named no job"))
		}
	}
	return array{}, ctx.Err()
}

// sbatch writes straight to a file, so that the job can be found even if we are killed.
// When ctx ends it is given time to finish, since only then can the job be cancelled.
func (c *Cluster) sbatch(ctx context.Context, args []string) (remarks string, err error) {
	said, err := os.Create(c.submittedFile())
	if err != nil {
		return "", err
	}
	defer said.Close()
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	grace := pace.answer
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, giveUp) })()
	return call(patient, said, "sbatch", args...)
}

// logPattern sends what Slurm itself says of a task, such as that its time is up, to the
// log that the script writes.
func (c *Cluster) logPattern() string {
	// A backslash turns off every % of a pattern, so no name could hold the task's number.
	if strings.Contains(c.folder, `\`) {
		return os.DevNull
	}
	return filepath.Join(strings.ReplaceAll(c.folder, "%", "%%"), "%A_%a.log")
}

// copyProgram gives the tasks a copy in the folder. The original may lie where only this
// machine sees it, be gone soon, as after go run, or be rebuilt while tasks wait.
func (c *Cluster) copyProgram() (original string, err error) {
	original, err = exec.LookPath(cmp.Or(c.Program, "hyptool"))
	if err != nil {
		return "", fmt.Errorf("the tasks need the hyptool program: %w", err)
	}
	original, err = filepath.Abs(original)
	if err != nil {
		return "", err
	}
	// An old copy may be running still, and so not be writable.
	Tidy(c.folder)
	code, err := os.ReadFile(original)
	// A wrapper may find the real program from its own place.
	if err != nil || bytes.HasPrefix(code, []byte("#!")) {
		return original, err
	}
	path := filepath.Join(c.folder, programCopy)
	if err := atomicfile.WriteFile(path, code); err != nil {
		return "", err
	}
	// Where that fails, the script takes the original.
	_ = os.Chmod(path, 0o755)
	return original, nil
}

// Tidy removes the copy of the program, which a killed process leaves in an array's folder.
func Tidy(folder string) { _ = os.Remove(filepath.Join(folder, programCopy)) }
