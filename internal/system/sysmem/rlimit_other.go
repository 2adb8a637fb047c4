//go:build !linux

package sysmem

import "math"

func processLimit() uint64 { return math.MaxUint64 }
