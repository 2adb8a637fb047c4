// Package sysmem finds how much memory this process may use.
package sysmem

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// assumed stands in where the system tells nothing.
const assumed = 8 << 30

// DefaultLimit returns half of the least of the machine's memory, the cgroup's
// limit and the process's own limits.
var DefaultLimit = sync.OnceValue(func() int64 {
	total, err := memlimit.FromSystem()
	if err != nil {
		total = assumed
	}
	if limit, err := memlimit.FromCgroup(); err == nil && limit > 0 {
		total = min(total, limit)
	}
	return int64(min(total, processLimit(), math.MaxInt) / 2)
})
