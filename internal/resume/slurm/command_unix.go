//go:build unix

package slurm

import (
	"os/exec"
	"syscall"
)

// shieldFromTerminal keeps Ctrl-C from a command. Otherwise sbatch could die between
// submitting a job and naming it.
func shieldFromTerminal(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
