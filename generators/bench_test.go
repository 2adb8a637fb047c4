package generators

import (
	"maps"
	"slices"
	"testing"
)

func BenchmarkAMillionNodes(b *testing.B) {
	const nodes = 1_000_000
	builds := map[string]func(){
		"ba":   func() { must(BarabasiAlbert(b.Context(), nodes, 5, seed(1))) },
		"nws":  func() { must(NewmanWattsStrogatz(b.Context(), nodes, 10, 0.15, seed(1))) },
		"sbm":  func() { must(withoutLabels(PlantedPartition(b.Context(), nodes, 10, 80.0/nodes, 2.0/nodes, seed(1)))) },
		"tree": func() { must(RandomTree(b.Context(), nodes, 0, seed(1))) },
		"gnm":  func() { must(Gnm(b.Context(), nodes, 5*nodes, seed(1))) },
		"hrg":  func() { must(HyperbolicRandom(b.Context(), nodes, 10, 3, seed(1))) },
	}
	for _, name := range slices.Sorted(maps.Keys(builds)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				builds[name]()
			}
		})
	}
}
