//go:build !purego

package gemm

import "testing"

// The other tests take the best instruction set that the processor has.
func TestLesserInstructionSets(t *testing.T) {
	hasAVX2, hasAVX512 := useAVX2, useAVX512
	defer func() { useAVX2, useAVX512 = hasAVX2, hasAVX512 }()
	for name, avx2 := range map[string]bool{"Go": false, "AVX2": hasAVX2} {
		useAVX2, useAVX512 = avx2, false
		t.Run(name, func(t *testing.T) {
			checkProducts[float32](t)
			TestConvolutions(t)
		})
	}
}
