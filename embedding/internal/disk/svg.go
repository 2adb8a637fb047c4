package disk

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"image/color"
	"io"
	"math"
	"math/cmplx"
)

var (
	paper, ground = color.NRGBA{255, 255, 255, 255}, color.NRGBA{247, 249, 252, 255}
	rimInk        = color.NRGBA{150, 160, 172, 255}
	edgeInk       = color.NRGBA{128, 160, 190, 255}
	dotInk        = color.NRGBA{0, 114, 178, 255}
	namedInk      = color.NRGBA{213, 94, 0, 255}
	textInk       = color.NRGBA{25, 30, 38, 255}
	// The veil lies under a label.
	veil = color.NRGBA{255, 255, 255, 215}
)

func css(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// namedDot is the dot of a label, drawn over the others.
func (l label) namedDot() dot { return dot{at: l.node.at, radius: max(l.node.radius, 2.5)} }

// WriteSVG writes a picture that stands alone. Labels are text.
func (p *Picture) WriteSVG(w io.Writer) error {
	out := bufio.NewWriter(w)
	circle := func(d dot) {
		fmt.Fprintf(out, `<circle cx="%g" cy="%g" r="%.3g"/>`+"\n", real(d.at), imag(d.at), d.radius)
	}
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">`+"\n", width, height)
	fmt.Fprintf(out, `<rect width="100%%" height="100%%" fill="%s"/>`+"\n", css(paper))
	if p.hasRim {
		fmt.Fprintf(out, `<circle cx="%g" cy="%g" r="%d" fill="%s" stroke="%s"/>`+"\n", real(middle), imag(middle), radius, css(ground), css(rimInk))
	}
	fmt.Fprintf(out, `<g fill="none" stroke="%s" stroke-width="%g">`+"\n", css(edgeInk), edgeWidth)
	for _, a := range p.arcs {
		way := "L"
		if !a.isStraight() {
			// An arc that leaves turned clockwise runs anticlockwise.
			sweep := 1
			if a.bend > 0 {
				sweep = 0
			}
			way = fmt.Sprintf("A%.2f %.2[1]f 0 0 %d ", cmplx.Abs(a.to-a.from)/2/math.Abs(math.Sin(a.bend)), sweep)
		}
		fmt.Fprintf(out, `<path d="M%g %g%s%g %g"/>`+"\n", real(a.from), imag(a.from), way, real(a.to), imag(a.to))
	}
	fmt.Fprintf(out, "</g>\n"+`<g fill="%s">`+"\n", css(dotInk))
	for _, d := range p.dots {
		circle(d)
	}
	fmt.Fprintf(out, "</g>\n"+`<g fill="%s" fill-opacity="%.2f">`+"\n", css(veil), float64(veil.A)/255)
	for _, l := range p.labels {
		fmt.Fprintf(out, `<rect x="%.1f" y="%.1f" width="%.1f" height="%d"/>`+"\n", l.left-1, l.top, l.width+2, lineHeight)
	}
	fmt.Fprintf(out, "</g>\n"+`<g fill="%s">`+"\n", css(namedInk))
	for _, l := range p.labels {
		circle(l.namedDot())
	}
	fmt.Fprintf(out, "</g>\n"+`<g fill="%s" font-family="Go, Helvetica, Arial, sans-serif" font-size="%d" text-anchor="middle">`+"\n", css(textInk), fontSize)
	for _, l := range p.labels {
		fmt.Fprintf(out, `<text x="%.1f" y="%.1f">`, l.left+l.width/2, l.top+baseline)
		_ = xml.EscapeText(out, []byte(l.text))
		fmt.Fprintln(out, "</text>")
	}
	fmt.Fprintln(out, "</g>\n</svg>")
	return out.Flush()
}
