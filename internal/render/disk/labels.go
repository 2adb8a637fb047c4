package disk

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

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

type label struct {
	text             string
	left, top, width float64
	node             dot
}

// overlaps reports whether two labels would touch, or one would cover the other's dot.
func (l label) overlaps(other label) bool {
	const air = 4
	sharesColumns := l.left < other.left+other.width+air && other.left < l.left+l.width+air
	sharesRows := l.top < other.top+lineHeight && other.top < l.top+lineHeight
	return sharesColumns && sharesRows || l.covers(other.node) || other.covers(l.node)
}

func (l label) covers(d dot) bool {
	const air = 2
	x, y := real(d.at), imag(d.at)
	return l.left-air < x && x < l.left+l.width+air && l.top-air < y && y < l.top+lineHeight+air
}

func (l label) isOnPaper() bool {
	return l.left > 0 && l.left+l.width < width && l.top > 0 && l.top+lineHeight < height
}

// corners lists where the label's top left corner may go: on each side of its dot, outwards first.
func (l label) corners() []complex128 {
	x, y := real(l.node.at), imag(l.node.at)
	gap := l.node.radius + 3
	right, left := complex(x+gap, y-lineHeight/2), complex(x-gap-l.width, y-lineHeight/2)
	below, above := complex(x-l.width/2, y+gap), complex(x-l.width/2, y-gap-lineHeight)
	if x < real(middle) {
		right, left = left, right
	}
	if y < imag(middle) {
		below, above = above, below
	}
	return []complex128{right, below, left, above}
}

// addLabels takes the nodes of the dots, and gives each label the first free place beside its dot.
func (p *Picture) addLabels(s Scene, nodes []int32) {
	// Each try looks at every label so far, so this bounds the time where no room is left.
	const mostTried = 20_000
	for i, node := range nodes[:min(len(nodes), mostTried)] {
		if len(p.labels) >= s.MostLabels {
			return
		}
		l := label{text: page.Shorten(strings.Map(visible, s.Name(node)), mostLetters), node: p.dots[i]}
		for _, letter := range l.text {
			_, advance := glyph(letter)
			l.width += advance
		}
		for _, corner := range l.corners() {
			l.left, l.top = real(corner), imag(corner)
			if l.isOnPaper() && !slices.ContainsFunc(p.labels, l.overlaps) {
				p.labels = append(p.labels, l)
				break
			}
		}
	}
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
