//go:build !purego

package simd

import "testing"

func TestEveryInstructionSet(t *testing.T) {
	hasAVX2, hasAVX512 := useAVX2, useAVX512
	defer func() { useAVX2, useAVX512 = hasAVX2, hasAVX512 }()
	for _, set := range []struct {
		name         string
		avx2, avx512 bool
	}{{"Go", false, false}, {"AVX2", true, false}, {"AVX-512", true, true}} {
		t.Run(set.name, func(t *testing.T) {
			if set.avx2 && !hasAVX2 || set.avx512 && !hasAVX512 {
				t.Skip("this processor lacks it")
			}
			useAVX2, useAVX512 = set.avx2, set.avx512
			TestKernels(t)
		})
	}
}
