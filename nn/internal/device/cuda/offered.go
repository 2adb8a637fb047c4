package cuda

import (
	"errors"
	"os"
)

// absence is an error of a machine that simply has no NVIDIA GPU, as opposed to a broken one.
type absence struct{ error }

// Offered returns the GPU that may be taken without being asked for by name, or nil. An
// error says why one that seems to be there cannot be used. It does not start the card.
func Offered() (*Card, error) {
	if isDeniedBySlurm() {
		return nil, nil
	}
	cards, err := Cards()
	if errors.As(err, new(absence)) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if err := cards[0].checkCapability(); err != nil {
		return nil, err
	}
	return cards[0], nil
}

// isDeniedBySlurm reports whether this is a job that was granted no GPU. Unless the cluster
// confines devices, it sees those of other jobs. CUDA_VISIBLE_DEVICES proves no grant, since
// sbatch copies it from the user's shell.
func isDeniedBySlurm() bool {
	isGranted := os.Getenv("SLURM_JOB_GPUS") != "" || os.Getenv("SLURM_STEP_GPUS") != ""
	return os.Getenv("SLURM_JOB_ID") != "" && !isGranted
}
