package sysmem

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// processLimit returns what ulimit -v and -d leave. The Go runtime reserves over
// a gigabyte of addresses at start-up, and those count against the first.
func processLimit() uint64 {
	var addresses, data, ignored uint64
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &addresses, &ignored, &ignored, &ignored, &ignored, &data)
	}
	left := uint64(math.MaxUint64)
	for resource, pages := range map[int]uint64{unix.RLIMIT_AS: addresses, unix.RLIMIT_DATA: data} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil {
			left = min(left, limit.Cur-min(limit.Cur, pages*uint64(os.Getpagesize())))
		}
	}
	return left
}
