package disk

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"image/color"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/internal/render/page"
)

var (
	paper    = rgb(0xffffff)
	ground   = rgb(0xf7f9fc)
	rimInk   = rgb(0x96a0ac)
	textInk  = rgb(0x191e26)
	faintInk = rgb(0x5b6470)
)

const (
	ringOpacity = 0.45
	// veilOpacity is that of the paper which lies under a label.
	veilOpacity = 0.7
)

func css(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// svg is a file being written. An error of its buffer lasts until finish.
type svg struct{ *bufio.Writer }

// newSVG starts with blank paper. The title, if any, is for screen readers.
func newSVG(w io.Writer, frame box, title string) svg {
	out := svg{bufio.NewWriter(w)}
	if title != "" {
		title = fmt.Sprintf(` role="img" aria-label="%s"`, escape(title))
	}
	across, down := frame.right-frame.left, frame.bottom-frame.top
	out.linef(`<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="%g %g %[1]g %[2]g"%[5]s>`,
		across, down, frame.left, frame.top, title)
	out.linef(`<rect x="%g" y="%g" width="100%%" height="100%%" fill="%s"/>`, frame.left, frame.top, css(paper))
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

func (out svg) box(b box, attributes string) {
	out.linef(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f"%s/>`,
		b.left, b.top, b.right-b.left, b.bottom-b.top, attributes)
}

// inGroups writes each run of marks that have the same attributes as one group.
func inGroups[Mark any](out svg, marks []Mark, attributesOf func(Mark) string, write func(Mark)) {
	open := ""
	for _, mark := range marks {
		attributes := attributesOf(mark)
		if attributes != open {
			if open != "" {
				out.linef("</g>")
			}
			out.linef("<g %s>", attributes)
			open = attributes
		}
		write(mark)
	}
	if open != "" {
		out.linef("</g>")
	}
}

func (out svg) dot(d dot) {
	title := ""
	if d.title != "" {
		title = "<title>" + escape(page.Legible(d.title)) + "</title>"
	}
	x, y := real(d.at), imag(d.at)
	if d.ink.shape == round {
		out.linef(`<circle cx="%g" cy="%g" r="%g">%s</circle>`, x, y, d.radius, title)
		return
	}
	turn := ""
	if d.ink.shape == diamond {
		turn = fmt.Sprintf(` transform="rotate(45 %g %g)"`, x, y)
	}
	half := halfSide * d.radius
	out.linef(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1[3]f"%s>%s</rect>`, x-half, y-half, 2*half, turn, title)
}

// halfSide is that of a square with the area of a circle of radius 1.
const halfSide = math.SqrtPi / 2

// line is written in steps of whole tenths of a unit, which takes a third of the room.
func (out svg) line(l line) {
	path := []byte(`<path d="m`)
	var atX, atY int64
	for i, corner := range l.corners {
		x, y := int64(math.Round(10*real(corner))), int64(math.Round(10*imag(corner)))
		if i > 0 {
			path = append(path, ' ')
		}
		path = strconv.AppendInt(path, x-atX, 10)
		path = strconv.AppendInt(append(path, ' '), y-atY, 10)
		atX, atY = x, y
	}
	out.linef(`%s"/>`, path)
}

func textStyle(colour color.NRGBA) string {
	return fmt.Sprintf(`fill="%s" font-family="Go, Helvetica, Arial, sans-serif" font-size="%d"`, css(colour), fontSize)
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text))
	return escaped.String()
}

// WriteSVG writes a picture that stands alone. Labels are text, and each node has its name as a title.
func (p *Picture) WriteSVG(w io.Writer) error {
	out := newSVG(w, p.frame, "")
	out.linef(`<g transform="scale(.1)" fill="none" stroke-width="%.1f" stroke-opacity="%.3f" stroke-linejoin="round">`,
		10*p.lineWidth, p.lineOpacity)
	inGroups(out, p.lines, func(l line) string { return `stroke="` + css(l.ink.colour) + `"` }, out.line)
	out.linef("</g>")
	for _, r := range p.rings {
		dashes := ""
		if r.isDashed {
			dashes = fmt.Sprintf(` stroke-dasharray="%d"`, dashLength)
		}
		out.linef(`<circle cx="%g" cy="%g" r="%.1f" fill="none" stroke="%s" stroke-opacity="%g"%s/>`,
			real(middle), imag(middle), r.radius, css(faintInk), ringOpacity, dashes)
	}
	inGroups(out, p.dots, dotStyle, out.dot)
	for _, s := range p.swatches {
		out.box(s.box, ` fill="`+css(s.colour)+`"`)
	}
	out.linef(`<g fill="%s" fill-opacity="%g">`, css(paper), veilOpacity)
	for _, l := range p.labels {
		out.box(l.veil(), ` rx="2"`)
	}
	out.linef("</g>")
	inGroups(out, p.labels, labelStyle, func(l label) {
		x := (l.left + l.right) / 2
		if l.isFlushLeft {
			x = l.left
		}
		out.linef(`<text x="%.1f" y="%.1f"%s>%s</text>`, x, l.top+baseline, fittedWidth(l), escape(l.text))
	})
	return out.finish()
}

// fittedWidth holds a label to its room in the viewer's font, which may be an eighth wider than ours.
// For letters that our font lacks, the room is only a guess.
func fittedWidth(l label) string {
	for _, letter := range l.text {
		if index, _ := glyph(letter); index == 0 {
			return ""
		}
	}
	return fmt.Sprintf(` textLength="%.1f" lengthAdjust="spacingAndGlyphs"`, l.width())
}

func dotStyle(d dot) string {
	style := `fill="` + css(d.ink.colour) + `"`
	thickness, colour := d.outline()
	if thickness > 0 {
		style += fmt.Sprintf(` stroke="%s" stroke-width="%g"`, css(colour), thickness)
	}
	return style
}

// labelStyle centres text in its room, since the viewer's font may be narrower than ours.
func labelStyle(l label) string {
	if l.isFlushLeft {
		return textStyle(l.colour)
	}
	return textStyle(l.colour) + ` text-anchor="middle"`
}
