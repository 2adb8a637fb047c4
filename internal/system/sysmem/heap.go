package sysmem

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/hyptool/hyptool/internal/system/hugepage"
)

// HeapBytes is the room that PrepareHeap makes. A search of a graph with 200,000 edges allocates half of it.
const HeapBytes = 96 << 20

// PrepareHeap puts the next HeapBytes of allocations on huge pages, and holds back the garbage collector
// until about so much is in use. A run of a tenth of a second otherwise spends a fifth of it on page
// faults and collections. The cost is one collection, so the heap should still be small.
//
// It changes the whole process, so it is for commands and not for libraries. It does nothing if the
// user has set GOGC.
func PrepareHeap() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usualPercent := debug.SetGCPercent(-1)

	// The advice outlives the array, and the runtime uses freed addresses before it asks for new ones.
	// Pages that are never touched take no memory.
	hugepage.Advise(make([]byte, HeapBytes))
	runtime.GC()

	// The collector starts at no less than this size, times its percentage.
	const leastHeapBytes = 4 << 20
	debug.SetGCPercent(100 * HeapBytes / leastHeapBytes)
	// The next collection finds this garbage. A pointer is never packed with other small objects.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usualPercent)
}
