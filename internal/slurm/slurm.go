// Package slurm runs a command as the tasks of a Slurm job array, and waits for them.
package slurm

// Options is what a user chooses. It is experiment.Slurm, field for field.
type Options struct {
	Tasks    int
	Sbatch   []string
	Program  string
	Notify   func(message string)
	Progress func(waiting, running int)
}
