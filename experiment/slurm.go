package experiment

// Slurm has the jobs of an experiment done by a Slurm job array, which the call submits
// and waits for. If its context ends, the array is cancelled. The nodes must see the
// experiment's folder. The zero value leaves the jobs on this machine.
//
// The experiment's Threads and Memory are then those of each task, and 0 means what Slurm
// gave it.
type Slurm struct {
	// Tasks is the most tasks that the array has.
	Tasks int
	// Sbatch holds further options of sbatch, each with its value, such as "--time=2:00:00".
	Sbatch []string
	// Program is the hyptool executable that the tasks run a copy of; empty means the one in PATH.
	Program string
	// Notify, if set, is told in a sentence of the submission, and of each mishap.
	Notify func(message string)
	// Progress, if set, is told how many tasks wait and run. Neither call overlaps another,
	// or one of the experiment's Progress.
	Progress func(waiting, running int)
}
