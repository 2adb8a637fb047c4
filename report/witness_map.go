package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/page"
	"github.com/hyptool/hyptool/internal/render/plot"
	"github.com/hyptool/hyptool/report/internal/fit"
)

// corners returns the witness as A, B, C and D.
func corners(pairs []WitnessPair) []int64 {
	return []int64{pairs[0].From, pairs[1].From, pairs[0].To, pairs[1].To}
}

// sumOfPairing writes one of the three sums, such as "AC + BD = 8".
func sumOfPairing(pairs []WitnessPair, pairing int) string {
	sum := pairs[2*pairing].Distance + pairs[2*pairing+1].Distance
	return fmt.Sprintf("%s + %s = %s", pairName(2*pairing), pairName(2*pairing+1), display.Round(sum, page.Digits))
}

const cornerLetters = "ABCD"

func pairName(pair int) string {
	return string([]byte{cornerLetters[witnessPairs[pair][0]], cornerLetters[witnessPairs[pair][1]]})
}

// witnessMap lays the six paths out in the plane, with the distances along them kept as
// well as can be.
func witnessMap(pairs []WitnessPair, name func(id int64) string) plot.Routes {
	routes := plot.Routes{Title: "The witness and the shortest paths within it"}
	shown := shownNodes(pairs)
	distances := fit.PairsOf(len(shown), func(int, int) float64 { return math.Inf(1) })
	for i, pair := range pairs {
		path, left := pair.Path, pair.left
		if path == nil {
			path, left = []int64{pair.From, pair.To}, []float64{pair.Distance, 0}
		}
		route, last := plot.Route{Kind: i / 2}, 0
		for step, id := range path {
			place := slices.Index(shown, id)
			if place < 0 {
				continue
			}
			if step > 0 {
				distances.Set(place, route.Places[len(route.Places)-1], left[last]-left[step])
			}
			route.Places, last = append(route.Places, place), step
		}
		routes.Routes = append(routes.Routes, route)
	}
	for pairing := range 3 {
		routes.Kinds = append(routes.Kinds, sumOfPairing(pairs, pairing))
	}

	addUpPaths(distances)
	points := fit.Space{Shape: fit.Flat, Dim: 2}.Fit(distances).Points
	// The figure is wider than high, so the longer diagonal lies across it.
	from, to := points[0], points[2]
	if pairs[1].Distance > pairs[0].Distance {
		from, to = points[1], points[3]
	}
	sin, cos := math.Sincos(math.Atan2(to[1]-from[1], to[0]-from[0]))
	for i, p := range points {
		place := plot.Place{X: p[0]*cos + p[1]*sin, Y: p[1]*cos - p[0]*sin, Name: page.Legible(name(shown[i]))}
		if i < len(cornerLetters) {
			place.Letter = cornerLetters[i : i+1]
		}
		routes.Places = append(routes.Places, place)
	}
	return routes
}

// shownNodes returns the corners, and then the nodes of the paths: evenly spaced ones of a long path.
func shownNodes(pairs []WitnessPair) []int64 {
	const mostOnPath = 16
	shown := corners(pairs)
	for _, pair := range pairs {
		for step := 0; step < len(pair.Path); step += 1 + len(pair.Path)/mostOnPath {
			if !slices.Contains(shown, pair.Path[step]) {
				shown = append(shown, pair.Path[step])
			}
		}
	}
	return shown
}

// addUpPaths turns the lengths of edges into distances (Floyd and Warshall).
func addUpPaths(d fit.Pairs) {
	for via := range d.N {
		for i := range d.N {
			for j := range i {
				d.Set(i, j, min(d.At(i, j), d.At(i, via)+d.At(via, j)))
			}
		}
	}
}
