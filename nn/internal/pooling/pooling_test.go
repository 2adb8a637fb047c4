package pooling

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

// byDefinition returns the results of Max, MaxGradient, Mean and MeanGradient.
func byDefinition[T Float](s Shape, in, dOut []T) [4][]T {
	most, dMost := make([]T, len(dOut)), make([]T, len(in))
	average, dAverage := make([]T, len(dOut)), make([]T, len(in))
	for i := range dOut {
		channel, pixel := i%s.Channels, i/s.Channels
		x, y, image := pixel%(s.Width/2), pixel/(s.Width/2)%(s.Height/2), pixel/(s.Width/2)/(s.Height/2)
		var places []int
		var values []T
		for corner := range 4 {
			at := ((image*s.Height+2*y+corner/2)*s.Width+2*x+corner%2)*s.Channels + channel
			places, values = append(places, at), append(values, in[at])
			average[i] += in[at] / 4
			dAverage[at] = dOut[i] / 4
		}
		most[i] = slices.Max(values)
		dMost[places[slices.Index(values, most[i])]] = dOut[i]
	}
	return [4][]T{most, dMost, average, dAverage}
}

func checkPooling[T Float](t *testing.T) {
	crew, rng := parallel.NewCrew(2), rand.New(rand.NewPCG(1, 2))
	defer crew.Close()
	// Few values, so that ties are common.
	random := func(n int) []T {
		values := make([]T, n)
		for i := range values {
			values[i] = T(rng.IntN(7) - 3)
		}
		return values
	}
	shapes := []Shape{{5, 32, 32, 8}}
	for channels := 1; channels <= 25; channels++ {
		shapes = append(shapes, Shape{1 + rng.IntN(3), 2 + rng.IntN(5), 2 + rng.IntN(5), channels})
	}
	for _, s := range shapes {
		large, small := s.Count*s.Height*s.Width*s.Channels, s.Count*(s.Height/2)*(s.Width/2)*s.Channels
		in, dOut := random(large), random(small)
		got := [4][]T{random(small), random(large), random(small), random(large)}
		plans := []func(){
			Max(
				crew,
				s,
				got[0],
				in,
			), MaxGradient(crew, s, got[1], in, dOut), Mean(crew, s, got[2], in), MeanGradient(crew, s, got[3], dOut),
		}
		for i, want := range byDefinition(s, in, dOut) {
			if allocations := testing.AllocsPerRun(5, plans[i]); allocations > 0 || !slices.Equal(got[i], want) {
				t.Fatalf("%+v, plan %d: %v allocations, got %v, want %v", s, i, allocations, got[i], want)
			}
		}
	}
}

// float64 takes the Go twins.
func TestPooling(t *testing.T) {
	t.Run("float32", checkPooling[float32])
	t.Run("float64", checkPooling[float64])
}
