package disk

import (
	"cmp"
	"image/color"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"

	"github.com/hyptool/hyptool/internal/render/page"
)

const (
	fontSize, lineHeight = 13, 16
	// baseline is measured from the top of a label.
	baseline    = 12
	mostLetters = 28
	// fontUnits is the size at which the font is asked, so that its answers are precise.
	fontUnits = 1000
)

var typeface = sync.OnceValue(func() *sfnt.Font {
	// The font is part of the program, and tests parse it.
	parsed, _ := sfnt.Parse(goregular.TTF)
	return parsed
})

// glyph returns 0 for a letter that the font lacks, with the width of the widest.
func glyph(letter rune) (index sfnt.GlyphIndex, advance float64) {
	index, _ = typeface().GlyphIndex(nil, letter)
	units, err := typeface().GlyphAdvance(nil, index, fixed.I(fontUnits), font.HintingNone)
	if index == 0 || err != nil {
		return 0, fontSize
	}
	return index, fromUnits(units)
}

func fromUnits(x fixed.Int26_6) float64 { return float64(x) / 64 * fontSize / fontUnits }

// label is text on a veil.
type label struct {
	box
	text   string
	colour color.NRGBA
	// isFlushLeft is for the rows of a legend.
	isFlushLeft bool
}

// newLabel takes any text, and shortens it if need be.
func newLabel(text string, colour color.NRGBA) label {
	// The font has no loose accents, which macOS and others write.
	text = norm.NFC.String(strings.Map(visible, text))
	// An SVG drops spare blanks, and would stretch the letters over their room.
	text = strings.Join(strings.Fields(text), " ")
	l := label{text: page.Shorten(text, mostLetters), colour: colour}
	l.bottom = lineHeight
	for _, letter := range l.text {
		_, advance := glyph(letter)
		l.right += advance
	}
	return l
}

func (l label) width() float64 { return l.right - l.left }

func (l label) movedTo(left, top float64) label {
	l.box = box{left: left, top: top, right: left + l.width(), bottom: top + lineHeight}
	return l
}

func (l label) veil() box {
	return box{left: l.left - 1, top: l.top + 1, right: l.right + 1, bottom: l.bottom - 1}
}

func (l label) isOnPaper() bool {
	return l.left > 0 && l.right < width && l.top > 0 && l.bottom < height
}

// around lists where a label may go: on each side of its dot, outwards first.
func (l label) around(d dot) []label {
	x, y := real(d.at), imag(d.at)
	gap := d.radius + 2
	right, left := l.movedTo(x+gap, y-lineHeight/2), l.movedTo(x-gap-l.width(), y-lineHeight/2)
	below, above := l.movedTo(x-l.width()/2, y+gap), l.movedTo(x-l.width()/2, y-gap-lineHeight)
	if x < real(middle) {
		right, left = left, right
	}
	if y < imag(middle) {
		below, above = above, below
	}
	if math.Abs(y-imag(middle)) > 2*math.Abs(x-real(middle)) {
		return []label{below, right, left, above}
	}
	return []label{right, below, above, left}
}

// hides weighs the dots that a label would cover or touch.
func (l label) hides(dots []dot) (area float64) {
	for i := range dots {
		if l.meets(dots[i].box()) {
			area += dots[i].radius * dots[i].radius
		}
	}
	return area
}

// addLabels goes down the ranking, and gives each label the free place beside its node's dot that hides
// least. It marks those dots, and returns them.
func (l *layout) addLabels(nodes []dot) (named []dot) {
	// Each try looks at every label so far and at so many dots, which bounds the time.
	const mostTried, mostWeighed = 20_000, 2000
	// Where many of the first nodes find no room, it is better to name fewer than to name trifles.
	const triesPerLabel = 3
	tries := min(len(nodes), triesPerLabel*min(max(l.MostLabels, 0), mostTried), mostTried)
	const air = 3
	var weighed []dot
	for _, node := range l.Ranking[:min(len(nodes), mostWeighed)] {
		weighed = append(weighed, nodes[node])
	}
	isClear := func(b box) bool {
		return !slices.ContainsFunc(l.labels, func(other label) bool { return other.meets(b) })
	}
	for _, node := range l.Ranking[:tries] {
		if len(named) >= l.MostLabels {
			break
		}
		d := nodes[node]
		// Of two dots that are all but one, nobody could tell whose a label is. In a small graph both names help.
		isOnTop := func(other dot) bool { return cmplx.Abs(other.at-d.at) < max(other.radius, d.radius) }
		if !isClear(d.box().grown(-d.radius/3)) || len(nodes) > l.MostLabels && slices.ContainsFunc(named, isOnTop) {
			continue
		}
		places := slices.DeleteFunc(newLabel(d.title, textInk).around(d), func(text label) bool {
			return !text.isOnPaper() || !isClear(text.grown(air)) || text.hides(named) > 0
		})
		if len(places) == 0 {
			continue
		}
		best := slices.MinFunc(places, func(a, b label) int { return cmp.Compare(a.hides(weighed), b.hides(weighed)) })
		l.labels = append(l.labels, best)
		nodes[node].isNamed = true
		named = append(named, nodes[node])
	}
	return named
}

// visible gives a space for a character that cannot be drawn.
func visible(r rune) rune {
	if unicode.IsGraphic(r) {
		return r
	}
	return ' '
}

// LacksGlyphs reports whether a label has a letter that the font of the PNG lacks.
func (p *Picture) LacksGlyphs() bool {
	return slices.ContainsFunc(p.labels, func(l label) bool {
		return strings.ContainsFunc(l.text, func(letter rune) bool {
			index, _ := glyph(letter)
			return index == 0
		})
	})
}
