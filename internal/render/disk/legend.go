package disk

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/internal/render/display"
)

// swatch is a box of one colour.
type swatch struct {
	box
	colour color.NRGBA
}

// legend fills a column beside the disk, from the top down.
type legend struct {
	*Picture
	left, top float64
}

const (
	// markWidth is the room for a key's mark, before its text.
	markWidth = 26
	keyRadius = 6
)

func (l *layout) addLegend(s sizes, areAllNamed bool) {
	const gap = 16
	column := legend{Picture: l.Picture, left: l.frame.right + gap, top: imag(middle) - radius}
	c := l.Colours
	switch {
	case c.Values != nil:
		column.addScale(c)
	case len(c.Names) > 0 && (!c.IsDispensable || !areAllNamed):
		column.addGroups(c)
	default:
		// The key to the sizes is small enough for the corner that the disk leaves free.
		const cornerWidth = 70
		column.left = real(middle) + radius - cornerWidth
		corner := box{left: column.left, right: column.left + cornerWidth, top: column.top, bottom: column.top + 110}
		if slices.ContainsFunc(l.labels, func(text label) bool { return text.meets(corner) }) {
			column.left = l.frame.right + gap
		}
	}
	if !areAllNamed && s.largestDegree > 1 {
		column.addSizes(s)
	}
}

// write puts text with its middle at a height.
func (g *legend) write(text string, indent, y float64) {
	written := newLabel(text, textInk).movedTo(g.left+indent, y-lineHeight/2)
	written.isFlushLeft = true
	g.labels = append(g.labels, written)
	g.frame = g.frame.union(written.box)
}

// addHeading starts a part of the legend.
func (g *legend) addHeading(text string) {
	if g.top > imag(middle)-radius {
		g.top += keyHeight
	}
	if text != "" {
		g.write(text, 0, g.top+keyHeight/2)
		g.top += keyHeight
	}
}

func (g *legend) addKey(mark dot, text string) {
	row := max(keyHeight, 2*mark.radius+2)
	mark.at = complex(math.Round(g.left+markWidth/2-3), math.Round(g.top+row/2))
	g.dots = append(g.dots, mark)
	g.frame = g.frame.union(mark.box())
	g.write(text, max(markWidth, markWidth/2+mark.radius), imag(mark.at))
	g.top += row
}

func (g *legend) addGroups(c Colours) {
	g.addHeading(c.Title)
	for group, name := range c.Names {
		g.addKey(dot{radius: keyRadius, ink: groupInk(int32(group))}, name)
	}
	if slices.Contains(c.Groups, OtherGroup) {
		g.addKey(dot{radius: keyRadius, ink: otherInk}, "all others")
	}
	if slices.Contains(c.Groups, NoGroup) {
		g.addKey(dot{radius: keyRadius, ink: missingInk}, c.NoGroupName)
	}
}

func (g *legend) addScale(c Colours) {
	const barWidth, barHeight = 16, 4 * levels
	s := newScale(c.Values)
	g.addHeading(c.Title)
	if s.known > 0 {
		top := math.Round(g.top + lineHeight/2)
		// Each level reaches up to the top, beneath the later ones, so that no seams show.
		for level := range levels {
			bar := box{left: g.left, right: g.left + barWidth, top: top, bottom: top + float64(barHeight-level*barHeight/levels)}
			g.swatches = append(g.swatches, swatch{box: bar, colour: levelInk(level).colour})
		}
		for _, value := range s.ticks() {
			y := top + barHeight*(1-s.shareOf(value))
			mark := box{left: g.left + barWidth, right: g.left + barWidth + 4, top: y - 0.5, bottom: y + 0.5}
			g.swatches = append(g.swatches, swatch{box: mark, colour: textInk})
			g.write(s.spell(value), markWidth, y)
		}
		g.top = top + barHeight + lineHeight
	}
	if s.known < len(c.Values) {
		g.addKey(dot{radius: keyRadius, ink: missingInk}, c.NoGroupName)
	}
}

// ticks returns the ends of the scale, and the round values that have room between them.
func (s scale) ticks() []float64 {
	const mostSteps, leastShare = 6, 0.07
	ticks := slices.Compact([]float64{s.low, s.high})
	for i := range mostSteps + 1 {
		step := display.RoundStep(s.high/mostSteps - s.low/mostSteps)
		value := (math.Ceil(s.low/step) + float64(i)) * step
		if s.isLogarithmic {
			low, high := math.Log10(s.low), math.Log10(s.high)
			value = math.Pow(10, math.Ceil(low)+float64(i)*math.Ceil((high-low)/mostSteps))
		}
		if share := s.shareOf(value); s.low < s.high && leastShare < share && share < 1-leastShare {
			ticks = append(ticks, value)
		}
	}
	return ticks
}

// spell gives the digits that tell a value from others on the scale.
func (s scale) spell(value float64) string {
	digits := 3.0
	if !s.isLogarithmic && s.low < s.high {
		digits += min(max(math.Ceil(math.Log10(math.Abs(value)/(s.high-s.low))), 0), 14)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', int(digits), 64), 64)
	// Whole numbers may be years or counts, and stay as they are.
	if value == math.Round(value) && math.Abs(value) < 1e9 {
		return strconv.Itoa(int(value))
	}
	return strconv.FormatFloat(rounded, 'g', -1, 64)
}

// addSizes shows the least degree, the largest, and a round one whose size is between theirs.
func (g *legend) addSizes(s sizes) {
	g.addHeading("degree")
	between := int(display.RoundStep(float64(s.largestDegree) / 6))
	for _, degree := range slices.Compact([]int{1, max(between, 1), s.largestDegree}) {
		g.addKey(dot{radius: s.of(degree), ink: otherInk}, display.Count(degree))
	}
}
