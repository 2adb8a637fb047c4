package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestWithAnEmulatedGPU(t *testing.T) {
	if os.Getenv("HYPTOOL_GPU") != "emulated" {
		t.Skip("needs the emulator: see make test-cuda-emulated")
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/gpu", Cmds: scriptCommands, Setup: func(env *testscript.Env) error {
		env.Setenv("LD_LIBRARY_PATH", os.Getenv("LD_LIBRARY_PATH"))
		env.Setenv("TOOLKIT", os.Getenv("HYPTOOL_CUDA_TOOLKIT"))
		return nil
	}})
}
