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

func (l label) overlaps(other label) bool {
	const air = 4
	covers := func(l label, d dot) bool {
		return l.left-2 < real(d.at) && real(d.at) < l.left+l.width+2 && l.top-2 < imag(d.at) && imag(d.at) < l.top+lineHeight+2
	}
	return l.left < other.left+other.width+air && other.left < l.left+l.width+air && l.top < other.top+lineHeight && other.top < l.top+lineHeight ||
		covers(l, other.node) || covers(other, l.node)
}

// addLabels takes the nodes of the dots. It gives each label the first free place beside its dot, outwards first.
func (p *Picture) addLabels(s Scene, nodes []int32) {
	const mostTried = 20_000
	for i, node := range nodes[:min(len(nodes), mostTried)] {
		if len(p.labels) >= s.MostLabels {
			return
		}
		l := label{text: shorten(s.Name(node)), node: p.dots[i]}
		for _, letter := range l.text {
			_, advance := glyph(letter)
			l.width += advance
		}
		x, y, gap := real(l.node.at), imag(l.node.at), l.node.radius+3
		right, left := [2]float64{x + gap, y - lineHeight/2}, [2]float64{x - gap - l.width, y - lineHeight/2}
		below, above := [2]float64{x - l.width/2, y + gap}, [2]float64{x - l.width/2, y - gap - lineHeight}
		if x < real(middle) {
			right, left = left, right
		}
		if y < imag(middle) {
			below, above = above, below
		}
		for _, corner := range [][2]float64{right, below, left, above} {
			l.left, l.top = corner[0], corner[1]
			if isInside := l.left > 0 && l.left+l.width < width && l.top > 0 && l.top+lineHeight < height; isInside && !slices.ContainsFunc(p.labels, l.overlaps) {
				p.labels = append(p.labels, l)
				break
			}
		}
	}
}

func shorten(name string) string {
	letters := []rune(strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, name))
	if len(letters) > mostLetters {
		letters = append(letters[:mostLetters-1], '…')
	}
	return string(letters)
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
