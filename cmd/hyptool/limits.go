package main

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// limits are --threads, --memory and --timeout. Each is 0 unless it is given, as the libraries' options are.
type limits struct {
	threads int
	memory  int64
	timeout time.Duration
}

func (c *call) readLimits() error {
	var errMemory, errTimeout error
	c.threads = c.Int("threads")
	c.memory, errMemory = c.Size("memory")
	c.timeout, errTimeout = c.Time("timeout")
	if c.threads < 0 {
		return exit.Usagef("--threads is %d: give 1 or more", c.threads)
	}
	// With an array the limits are each task's, and a task has defaults of its own.
	if !c.IsSet("slurm") && c.Command.Name != "task" {
		limitRuntime(c.threads, c.memory)
	}
	return cmp.Or(errMemory, errTimeout)
}

// limitRuntime holds the readers and the garbage collector to the limits.
func limitRuntime(threads int, memory int64) {
	if threads > 0 && threads < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(threads)
	}
	if memory == 0 {
		memory = sysmem.DefaultLimit()
	}
	// Below this the collector would run without pause.
	const leastHeap = 32 << 20
	debug.SetMemoryLimit(min(max(memory, leastHeap), debug.SetMemoryLimit(-1)))
}

// heapPrepared keeps prepareHeap to the first large file.
var heapPrepared sync.Once

// prepareHeap speeds up the allocations that a file will need, if it is large enough to repay the
// 1.5 ms that this takes, and memory is ample.
func prepareHeap(file string) {
	const leastFileBytes = 32 << 10
	const ampleMemory = 4 * sysmem.HeapBytes
	info, err := os.Stat(file)
	if err == nil && info.Size() >= leastFileBytes && debug.SetMemoryLimit(-1) >= ampleMemory {
		heapPrepared.Do(sysmem.PrepareHeap)
	}
}

// enforceMemory is for work that does not count its own bytes. It ends the context once the
// collector finds more than --memory in use.
func (c *call) enforceMemory() {
	if c.memory == 0 {
		return
	}
	// At some gigabytes a second, the limit is overshot by tens of megabytes.
	const lookEvery = 10 * time.Millisecond
	ctx, stop := context.WithCancelCause(c.ctx)
	c.ctx = ctx
	go func() {
		inUse := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for ctx.Err() == nil {
			metrics.Read(inUse)
			if inUse[0].Value.Uint64() > uint64(c.memory) {
				stop(fault.ErrMemoryLimit)
			}
			time.Sleep(lookEvery)
		}
	}()
}
