package disk

import (
	"image/color"
	"math"
	"math/cmplx"
	"slices"
)

// Colours say what the colours of the nodes show: Values if there are any, and otherwise Groups.
type Colours struct {
	// Groups has for each node a number from 0, or NoGroup, or OtherGroup.
	Groups []int32
	// Names are those of up to MostNamed groups, for the legend. Groups without names may be any
	// number, the largest first: those that lie far apart then share colours.
	Names []string
	// Values has a number for each node. Those that are not finite are missing.
	Values []float64
	// Title heads the legend, and NoGroupName stands there for NoGroup and missing values.
	Title, NoGroupName string
	// IsDispensable leaves out the legend if every node has its name written.
	IsDispensable bool
}

const (
	// NoGroup is light grey.
	NoGroup = -1
	// OtherGroup is dark grey, for all the groups past MostNamed.
	OtherGroup = -2
	// MostNamed groups can be told apart, by each colour in each shape.
	MostNamed = len(palette) * int(shapes)
)

type shape uint8

const (
	round shape = iota
	square
	diamond
	shapes
)

// ink is how a mark looks. A higher layer is painted later.
type ink struct {
	colour color.NRGBA
	shape  shape
	layer  int16
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

var (
	// palette is Paul Tol's "muted" scheme, which colour-blind readers can tell apart.
	palette = [...]uint32{0x332288, 0xcc6677, 0x88ccee, 0x117733, 0xddcc77, 0x882255, 0x44aa99, 0x999933, 0xaa4499}
	// viridis samples the scale of van der Walt and Smith, whose lightness rises evenly.
	viridis = [...]uint32{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}

	// Any tint in this grey would grow, where a viewer rounds thousands of faint lines to bytes.
	betweenInk = ink{colour: rgb(0x8c8c8c), layer: -3}
	missingInk = ink{colour: rgb(0xbbbbbb), layer: -2}
	otherInk   = ink{colour: rgb(0x555555), layer: -1}
)

func groupInk(group int32) ink {
	switch group {
	case NoGroup:
		return missingInk
	case OtherGroup:
		return otherInk
	}
	colours := int32(len(palette))
	return ink{colour: rgb(palette[group%colours]), shape: shape(group / colours), layer: int16(group)}
}

func (c Colours) areTogether(a, b int32) bool {
	return c.Values == nil && c.Groups[a] >= 0 && c.Groups[a] == c.Groups[b]
}

// inks returns that of each node, given where they are.
func (c Colours) inks(points []complex128) []ink {
	inks := make([]ink, len(points))
	if c.Values != nil {
		s := newScale(c.Values)
		for node, value := range c.Values {
			inks[node] = missingInk
			if isFinite(value) {
				inks[node] = levelInk(int(math.Round(s.shareOf(value) * (levels - 1))))
			}
		}
		return inks
	}
	var shared []int32
	if c.Names == nil {
		shared = shareColours(c.Groups, points)
	}
	for node, group := range c.Groups {
		if c.Names == nil && group >= 0 {
			group = shared[group]
		}
		inks[node] = groupInk(group)
	}
	return inks
}

// shareColours gives each group in turn the colour whose nearest use so far is farthest from it.
func shareColours(groups []int32, points []complex128) (colours []int32) {
	count := max(slices.Max(groups)+1, 0)
	// A group's place is its mean direction, which is short if the group lies all around the middle.
	places, members := make([]complex128, count), make([]float64, count)
	for node, group := range groups {
		if group >= 0 {
			places[group] += directionOf(points[node])
			members[group]++
		}
	}
	// Groups past so many are specks, which need no colour to themselves.
	const mostAvoided = 200
	for group := range places {
		places[group] = scaled(places[group], 1/max(members[group], 1))
		room := slices.Repeat([]float64{math.Inf(1)}, len(palette))
		for other, colour := range colours[:min(group, mostAvoided)] {
			room[colour] = min(room[colour], cmplx.Abs(places[group]-places[other]))
		}
		colours = append(colours, int32(slices.Index(room, slices.Max(room))))
	}
	return colours
}

// levels is how many colours a scale has.
const levels = 64

func levelInk(level int) ink {
	position := float64(level) / (levels - 1) * float64(len(viridis)-1)
	stop := min(int(position), len(viridis)-2)
	return ink{colour: mix(rgb(viridis[stop]), rgb(viridis[stop+1]), position-float64(stop)), layer: int16(level)}
}

// mix goes a share of the way from one colour to another.
func mix(from, to color.NRGBA, share float64) color.NRGBA {
	between := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + share*(float64(b)-float64(a)))) }
	return color.NRGBA{R: between(from.R, to.R), G: between(from.G, to.G), B: between(from.B, to.B), A: 255}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// scale runs from the least value to the greatest.
type scale struct {
	low, high     float64
	isLogarithmic bool
	// known counts the values that are not missing.
	known int
}

func newScale(values []float64) scale {
	sorted := slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return !isFinite(x) })
	if len(sorted) == 0 {
		return scale{}
	}
	slices.Sort(sorted)
	s := scale{low: sorted[0], high: sorted[len(sorted)-1], known: len(sorted)}
	// On an even scale, half of such values would have all but the same colour.
	const crowdedShare, leastRatio = 0.05, 20
	s.isLogarithmic = s.low > 0 && s.high > leastRatio*s.low && s.shareOf(sorted[len(sorted)/2]) < crowdedShare
	return s
}

// shareOf returns how far along the scale a value is, from 0 to 1.
func (s scale) shareOf(value float64) float64 {
	// Halves cannot overflow in a difference.
	stretch := func(x float64) float64 { return x / 2 }
	if s.isLogarithmic {
		stretch = math.Log
	}
	span := stretch(s.high) - stretch(s.low)
	if span == 0 {
		return 0.5
	}
	return (stretch(value) - stretch(s.low)) / span
}
