package sysmem

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func collectorPercent() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestPrepareHeapHoldsBackOnlyTheNextCollection(t *testing.T) {
	t.Setenv("GOGC", "")
	usual := collectorPercent()
	PrepareHeap()
	if collectorPercent() == usual {
		t.Fatal("the collector is not held back")
	}
	// The cleanup runs on another goroutine, some time after a collection.
	for range 1000 {
		runtime.GC()
		if collectorPercent() == usual {
			return
		}
	}
	t.Errorf("the collector stays at %d%%", collectorPercent())
}
