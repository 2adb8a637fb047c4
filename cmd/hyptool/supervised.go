package main

import (
	"context"
	"os"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
)

// supervisedVariable is set by a program that runs hyptool for its own user, as the Python package does.
const supervisedVariable = "HYPTOOL_SUPERVISED"

// supervised gives such a program the progress, and lets it stop the work through standard input: by a
// byte, or by dying. Unlike a signal, that works on every system, and leaves no orphan.
func supervised(ctx context.Context) context.Context {
	if os.Getenv(supervisedVariable) == "" {
		return ctx
	}
	// Slurm's tasks inherit the environment, and have no standard input.
	_ = os.Unsetenv(supervisedVariable)
	console.ProgressAsJSON = true
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		_, _ = os.Stdin.Read(make([]byte, 1))
	}()
	return ctx
}
