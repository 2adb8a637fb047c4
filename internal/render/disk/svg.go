package disk

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"image/color"
	"io"
	"math"
	"math/cmplx"
	"strings"
)

var (
	paper    = color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	ground   = color.NRGBA{R: 247, G: 249, B: 252, A: 255}
	rimInk   = color.NRGBA{R: 150, G: 160, B: 172, A: 255}
	edgeInk  = color.NRGBA{R: 128, G: 160, B: 190, A: 255}
	dotInk   = color.NRGBA{R: 0, G: 114, B: 178, A: 255}
	namedInk = color.NRGBA{R: 213, G: 94, B: 0, A: 255}
	textInk  = color.NRGBA{R: 25, G: 30, B: 38, A: 255}
	// The veil lies under a label.
	veil = color.NRGBA{R: 255, G: 255, B: 255, A: 215}
)

func css(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// namedDot is the dot of a label, drawn over the others.
func (l label) namedDot() dot { return dot{at: l.node.at, radius: max(l.node.radius, 2.5)} }

// svg is a file being written. An error of its buffer lasts until finish.
type svg struct{ *bufio.Writer }

// newSVG starts with blank paper, whose left edge is at left. The title, if any, is for screen readers.
func newSVG(w io.Writer, left int, title string) svg {
	out := svg{bufio.NewWriter(w)}
	if title != "" {
		title = fmt.Sprintf(` role="img" aria-label="%s"`, escape(title))
	}
	out.linef(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="%d 0 %[1]d %[2]d"%[4]s>`,
		width, height, left, title)
	corner := ""
	if left != 0 {
		corner = fmt.Sprintf(` x="%d"`, left)
	}
	out.linef(`<rect%s width="100%%" height="100%%" fill="%s"/>`, corner, css(paper))
	return out
}

func (out svg) finish() error {
	out.linef("</svg>")
	return out.Flush()
}

func (out svg) linef(format string, args ...any) { fmt.Fprintf(out, format+"\n", args...) }

func (out svg) rim() {
	out.linef(`<circle cx="%g" cy="%g" r="%d" fill="%s" stroke="%s"/>`,
		real(middle), imag(middle), radius, css(ground), css(rimInk))
}

func (out svg) dot(d dot) {
	out.linef(`<circle cx="%g" cy="%g" r="%.3g"/>`, real(d.at), imag(d.at), d.radius)
}

func (out svg) arc(a arc) {
	way := "L"
	if !a.isStraight() {
		// An arc that leaves turned clockwise runs anticlockwise.
		sweep := 1
		if a.bend > 0 {
			sweep = 0
		}
		way = fmt.Sprintf("A%.2f %.2[1]f 0 0 %d ", cmplx.Abs(a.to-a.from)/2/math.Abs(math.Sin(a.bend)), sweep)
	}
	out.linef(`<path d="M%g %g%s%g %g"/>`, real(a.from), imag(a.from), way, real(a.to), imag(a.to))
}

func textStyle() string {
	return fmt.Sprintf(`fill="%s" font-family="Go, Helvetica, Arial, sans-serif" font-size="%d"`, css(textInk), fontSize)
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text))
	return escaped.String()
}

// WriteSVG writes a picture that stands alone. Labels are text.
func (p *Picture) WriteSVG(w io.Writer) error {
	out := newSVG(w, 0, "")
	if p.hasRim {
		out.rim()
	}
	out.linef(`<g fill="none" stroke="%s" stroke-width="%g">`, css(edgeInk), edgeWidth)
	for _, a := range p.arcs {
		out.arc(a)
	}
	out.linef("</g>\n"+`<g fill="%s">`, css(dotInk))
	for _, d := range p.dots {
		out.dot(d)
	}
	out.linef("</g>\n"+`<g fill="%s" fill-opacity="%.2f">`, css(veil), float64(veil.A)/255)
	for _, l := range p.labels {
		out.linef(`<rect x="%.1f" y="%.1f" width="%.1f" height="%d"/>`, l.left-1, l.top, l.width+2, lineHeight)
	}
	out.linef("</g>\n"+`<g fill="%s">`, css(namedInk))
	for _, l := range p.labels {
		out.dot(l.namedDot())
	}
	out.linef("</g>\n"+`<g %s text-anchor="middle">`, textStyle())
	for _, l := range p.labels {
		out.linef(`<text x="%.1f" y="%.1f">%s</text>`, l.left+l.width/2, l.top+baseline, escape(l.text))
	}
	out.linef("</g>")
	return out.finish()
}
