package disk

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"math/cmplx"
	"slices"

	"github.com/hyptool/hyptool/internal/render/page"
)

// Classes is a picture of points in the colours of their classes, with a legend.
type Classes struct {
	Title string
	// Names are those of the classes.
	Names   []string
	Members []Member
	// Image returns a member's image, which is drawn wherever there is room.
	Image func(member int) image.Image
}

// Member is a point of the unit disk. Its class and its Name, if any, show under the mouse.
type Member struct {
	At    complex128
	Class int
	Name  string
}

const (
	memberRadius  = 3
	thumbnailSide = 32
	// thumbnailSpacing keeps thumbnails from hiding the dots.
	thumbnailSpacing = 2.5 * thumbnailSide

	// There are no labels, so the view moves right, and the legend gets the room of both sides.
	viewShift = 125
	keyHeight = 20
	// So many keys reach down the side of the disk, and so many letters across the room.
	mostKeys, mostKeyLetters = 2 * radius / keyHeight, 24
)

// tableau is the Tableau 10 palette.
var tableau = []string{
	"#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#7f7f7f", "#bcbd22", "#17becf",
}

// classColour goes on from the palette round the colour wheel, in three degrees of lightness.
func classColour(class int) string {
	const goldenAngle = 137.508
	if class < len(tableau) {
		return tableau[class]
	}
	return fmt.Sprintf("hsl(%.0f,65%%,%d%%)", math.Mod(goldenAngle*float64(class), 360), 30+15*(class%3))
}

// WriteSVG writes a picture that stands alone.
func (c Classes) WriteSVG(w io.Writer) error {
	out := newSVG(w, box{left: viewShift, right: viewShift + width, bottom: height}, c.Title)
	out.rim()
	out.linef(`<path d="M%g %gm-5 0h10m-5-5v10" stroke="%s"/>`, real(middle), imag(middle), css(textInk))
	out.linef(`<g fill-opacity=".75">`)
	for _, m := range c.Members {
		at := place(m.At)
		out.linef(`<circle cx="%g" cy="%g" r="%d" fill="%s"><title>%s</title></circle>`,
			real(at), imag(at), memberRadius, classColour(m.Class), c.caption(m))
	}
	out.linef("</g>")
	if err := c.writeThumbnails(out); err != nil {
		return err
	}
	c.writeLegend(out)
	return out.finish()
}

func (c Classes) caption(m Member) string {
	text := c.Names[m.Class]
	if m.Name != "" {
		text += ": " + m.Name
	}
	return escape(page.Legible(text))
}

// writeThumbnails frames each in the colour of its class.
func (c Classes) writeThumbnails(out svg) error {
	const frameSide = thumbnailSide + 4
	var taken []complex128
	for i, m := range c.Members {
		at := place(m.At)
		if slices.ContainsFunc(taken, func(other complex128) bool { return cmplx.Abs(at-other) < thumbnailSpacing }) {
			continue
		}
		taken = append(taken, at)
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, c.Image(i)); err != nil {
			return err
		}
		out.linef(`<g transform="translate(%g %g)"><title>%s</title>`, real(at), imag(at), c.caption(m))
		out.linef(`<rect x="%d" y="%[1]d" width="%d" height="%[2]d" fill="%s"/>`,
			-frameSide/2, frameSide, classColour(m.Class))
		out.linef(`<image x="%d" y="%[1]d" width="%d" height="%[2]d" href="data:image/png;base64,%s"/></g>`,
			-thumbnailSide/2, thumbnailSide, base64.StdEncoding.EncodeToString(encoded.Bytes()))
	}
	return nil
}

func (c Classes) writeLegend(out svg) {
	out.linef(`<g transform="translate(%g %g)" %s>`, real(middle)+radius+40, imag(middle)-radius, textStyle(textInk))
	key := func(row int, colour, text string) {
		out.linef(`<circle cy="%d" r="6" fill="%s"/><text x="12" y="%[1]d" dy="5">%[3]s</text>`,
			row*keyHeight, colour, text)
	}
	for class, name := range c.Names[:min(len(c.Names), mostKeys)] {
		key(class, classColour(class), escape(page.Legible(page.Shorten(name, mostKeyLetters))))
	}
	if len(c.Names) > mostKeys {
		key(mostKeys, "none", fmt.Sprintf("and %d more", len(c.Names)-mostKeys))
	}
	out.linef("</g>")
}
