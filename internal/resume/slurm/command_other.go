//go:build !unix

package slurm

import "os/exec"

func shieldFromTerminal(*exec.Cmd) {}
