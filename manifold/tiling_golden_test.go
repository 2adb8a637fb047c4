package manifold

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"
)

// decimals takes numbers, quoted or not.
type decimals []float64

func (d *decimals) UnmarshalJSON(text []byte) error {
	return (*numbers)(d).UnmarshalJSON([]byte(strings.ReplaceAll(string(text), `"`, "")))
}

type goldenHPoint struct {
	J int
	K []string
	X decimals
}

func (g goldenHPoint) at(offset []float64) *HPoint {
	var columns []*big.Int
	for _, k := range g.K {
		column, _ := new(big.Int).SetString(k, 10)
		columns = append(columns, column)
	}
	return NewHPoint(g.J, columns, offset)
}

type goldenTiling struct {
	Generators    map[string]matrix
	IdentityWords []string `json:"identity_words"`
	ByWordLength  []int    `json:"tiles_by_word_length"`
	LTiles        map[string]struct {
		Word   string
		Bits   int `json:"u00_bits"`
		Matrix [][]string
		ModP   [][]string `json:"matrix_mod_p"`
	} `json:"l_tiles"`
	LNormalize []struct {
		X      [2]string
		Tile   string
		Offset decimals
	} `json:"l_normalize"`
	LTies []struct {
		X, Offset [2]float64
		Word      string
	} `json:"l_ties"`
	LPairs []struct {
		UTile    string `json:"u_tile"`
		VTile    string `json:"v_tile"`
		Suffix   string `json:"v_suffix"`
		U, V     [2]float64
		Distance decimals
		AtU      decimals `json:"grad_u"`
		AtV      decimals `json:"grad_v"`
	} `json:"l_pairs"`
	LSteps []struct {
		U, Tangent [2]float64
		Suffix     string
		Offset     decimals
	} `json:"l_steps"`
	HTiles map[string]goldenHPoint `json:"h_tiles"`
	HPairs []struct {
		Tile        string `json:"p_tile"`
		P, Distance decimals
		Q           goldenHPoint
		AtP         decimals `json:"grad_p"`
		AtQ         decimals `json:"grad_q"`
	} `json:"h_pairs"`
	HSteps []struct {
		P, Result goldenHPoint
		Tangent   decimals
	} `json:"h_steps"`
	Conversions []struct {
		Poincare, Lorentz, Radius decimals
		HalfSpace                 decimals `json:"half_space"`
	}
}

// withGolden runs a test as the package is, and with big integers from a few bits on.
func withGolden(t *testing.T, test func(t *testing.T, golden *goldenTiling)) {
	text, err := os.ReadFile("../testdata/golden/tiling.json")
	if err != nil {
		t.Fatal(err)
	}
	var golden goldenTiling
	if err := json.Unmarshal(text, &golden); err != nil {
		t.Fatal(err)
	}
	for _, cases := range []int{len(golden.LTiles), len(golden.LNormalize), len(golden.LTies), len(golden.LPairs), len(golden.LSteps),
		len(golden.HPairs), len(golden.HSteps), len(golden.Conversions), len(golden.ByWordLength), len(golden.IdentityWords)} {
		if cases == 0 {
			t.Fatal("a kind of case is missing")
		}
	}
	defer func(usual int) { smallBits = usual }(smallBits)
	for _, smallBits = range []int{smallBits, 3} {
		t.Run(fmt.Sprint(smallBits, " bits"), func(t *testing.T) { test(t, &golden) })
	}
}

func checkWithin(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(got, want float64) bool { return math.Abs(got-want) <= tolerance }) {
		t.Errorf("%s is %v, want %v within %g", what, got, want, tolerance)
	}
}

func checkPair(t *testing.T, what string, distances, gradients []float64, distance float64, want []float64) {
	t.Helper()
	checkWithin(t, what+": distance", distances, slices.Repeat([]float64{distance}, len(distances)), 5e-15*max(1, distance))
	checkWithin(t, what+": gradient", gradients, want, 1e-14/min(1, distance))
}

func tileOfWord(t *testing.T, word string) LTile {
	t.Helper()
	tile, err := NewLTile(word)
	if err != nil {
		t.Fatal(err)
	}
	return tile
}

func entriesOf(tile LTile) string { return fmt.Sprint(tile.Matrix()) }

func TestGoldenLTiles(t *testing.T) {
	withGolden(t, func(t *testing.T, golden *goldenTiling) {
		for letter, want := range golden.Generators {
			if got := entriesOf(tileOfWord(t, letter)); got != fmt.Sprint(want) {
				t.Errorf("%s is %s", letter, got)
			}
		}
		for _, word := range golden.IdentityWords {
			if tile := tileOfWord(t, word); tile != (LTile{}) {
				t.Errorf("%s is %s", word, entriesOf(tile))
			}
		}
		seen, ring := map[string]bool{entriesOf(LTile{}): true}, []LTile{{}}
		for length, want := range golden.ByWordLength {
			if len(ring) != want {
				t.Errorf("%d tiles have words of %d letters, want %d", len(ring), length, want)
			}
			var next []LTile
			for _, tile := range ring {
				for _, letter := range letters {
					if neighbour := tile.Mul(tileOfWord(t, string(letter))); !seen[entriesOf(neighbour)] {
						seen[entriesOf(neighbour)], next = true, append(next, neighbour)
					}
				}
			}
			ring = next
		}
		for name, want := range golden.LTiles {
			tile := tileOfWord(t, want.Word)
			if want.Matrix != nil && entriesOf(tile) != fmt.Sprint(want.Matrix) {
				t.Errorf("%s is %s", name, entriesOf(tile))
			}
			m := tile.Matrix()
			bits := m[0][0].BitLen()
			for i := range 9 {
				m[i/3][i%3].Mod(m[i/3][i%3], big.NewInt(1<<61-1))
			}
			if bits != want.Bits || fmt.Sprint(m) != fmt.Sprint(want.ModP) {
				t.Errorf("%s has %d bits and the residues %v", name, bits, m)
			}
			if word := tile.Word(); len(word) > len(want.Word) || entriesOf(tileOfWord(t, word)) != entriesOf(tile) {
				t.Errorf("%s has the word %s", name, word)
			}
			if tile.Inverse().Mul(tile) != (LTile{}) {
				t.Errorf("%s has a wrong inverse", name)
			}
		}
	})
}

func TestGoldenLPoints(t *testing.T) {
	withGolden(t, func(t *testing.T, golden *goldenTiling) {
		for _, c := range golden.LNormalize {
			var x [2]*big.Float
			for i, text := range c.X {
				x[i], _, _ = big.ParseFloat(text, 10, uint(4*len(text)+64), big.ToNearestEven)
			}
			p := NewLPoint(x[0], x[1])
			if entriesOf(p.Tile) != entriesOf(tileOfWord(t, golden.LTiles[c.Tile].Word)) {
				t.Errorf("the point of %s is in another tile", c.Tile)
			}
			checkWithin(t, c.Tile, p.Offset[:], c.Offset, 1e-14)
		}
		for _, c := range golden.LTies {
			p := NewLPoint(big.NewFloat(c.X[0]), big.NewFloat(c.X[1]))
			if d := p.Distance(LPoint{tileOfWord(t, c.Word), c.Offset}); !(d < 1e-14) {
				t.Errorf("%v is %g away", c.X, d)
			}
		}
		for i, c := range golden.LPairs {
			p := LPoint{tileOfWord(t, golden.LTiles[c.UTile].Word), c.U}
			q := LPoint{tileOfWord(t, golden.LTiles[c.VTile].Word+c.Suffix), c.V}
			g := make([]float64, 6)
			distances := []float64{p.Gradient(g[:3], g[3:], q), p.Distance(q), q.Distance(p), p.HPoint().Distance(q.HPoint())}
			checkPair(t, fmt.Sprint("pair ", i), distances, g, c.Distance[0], slices.Concat(c.AtU, c.AtV))
			checkWithin(t, fmt.Sprint("the way back from H-tiles of ", c.UTile), []float64{p.HPoint().LPoint().Distance(p)}, []float64{0}, 5e-15)
		}
		for _, c := range golden.LSteps {
			p := LPoint{Offset: c.U}
			p.Move([]float64{0, c.Tangent[0], c.Tangent[1]})
			if entriesOf(p.Tile) != entriesOf(tileOfWord(t, c.Suffix)) {
				t.Errorf("the step ends in %s, want %s", p.Tile.Word(), c.Suffix)
			}
			checkWithin(t, "the step's offset", p.Offset[:], c.Offset, 1e-14)
		}
	})
}

func TestGoldenHPoints(t *testing.T) {
	withGolden(t, func(t *testing.T, golden *goldenTiling) {
		for i, c := range golden.HPairs {
			p, q, n := golden.HTiles[c.Tile].at(c.P), c.Q.at(c.Q.X), len(c.P)
			g := make([]float64, 2*n)
			distances := []float64{p.Gradient(g[:n], g[n:], q), p.Distance(q), q.Distance(p)}
			if n == 2 {
				distances = append(distances, p.LPoint().Distance(q.LPoint()))
			}
			checkPair(t, fmt.Sprint("pair ", i), distances, g, c.Distance[0], slices.Concat(c.AtP, c.AtQ))
		}
		for _, c := range golden.HSteps {
			p := c.P.at(c.P.X)
			p.Move(c.Tangent)
			level, columns, offset := p.Parts()
			if level != c.Result.J || fmt.Sprint(columns) != fmt.Sprint(c.Result.K) {
				t.Errorf("the step ends in %d %v, want %v", level, columns, c.Result)
			}
			checkWithin(t, "the step's offset", offset, c.Result.X, 1e-14)
		}
	})
}

func TestGoldenConversions(t *testing.T) {
	withGolden(t, func(t *testing.T, golden *goldenTiling) {
		var l Lorentz
		for _, c := range golden.Conversions {
			tolerance, n := 1e-14*c.Lorentz[0], len(c.Poincare)
			checkWithin(t, "ball to hyperboloid", l.FromPoincare(nil, c.Poincare), c.Lorentz, tolerance)
			checkWithin(t, "hyperboloid to ball", l.ToPoincare(nil, c.Lorentz), c.Poincare, 1e-15)
			checkWithin(t, "half-space to hyperboloid", l.FromHalfSpace(nil, c.HalfSpace), c.Lorentz, tolerance)
			checkWithin(t, "hyperboloid to half-space", l.ToHalfSpace(nil, c.Lorentz), c.HalfSpace, 1e-14)
			origin := l.FromPoincare(nil, make([]float64, n))
			top := l.ToHalfSpace(nil, origin)
			radii := []float64{l.Distance(origin, c.Lorentz), HalfSpace{}.Distance(top, c.HalfSpace), NewHPoint(0, nil, top).Distance(NewHPoint(0, nil, c.HalfSpace))}
			checkWithin(t, "radius", radii, slices.Repeat(c.Radius, 3), 5e-15*max(1, c.Radius[0]))
		}
	})
}
