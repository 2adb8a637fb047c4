package disk

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/cmplx"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// pixels is how many of the PNG's go to a unit.
const pixels = 2

// canvas collects shapes, and paints them in one colour at a time.
type canvas struct {
	image  *image.RGBA
	shapes *vector.Rasterizer
}

// WritePNG writes the same picture as WriteSVG.
func (p *Picture) WritePNG(w io.Writer) error {
	c := canvas{
		image:  image.NewRGBA(image.Rect(0, 0, pixels*width, pixels*height)),
		shapes: vector.NewRasterizer(pixels*width, pixels*height),
	}
	c.box(0, 0, width, height)
	c.paint(paper)
	if p.hasRim {
		c.dot(dot{at: middle, radius: radius + 0.5})
		c.paint(rimInk)
		c.dot(dot{at: middle, radius: radius - 0.5})
		c.paint(ground)
	}
	for _, a := range p.arcs {
		c.arc(a)
	}
	c.paint(edgeInk)
	for _, d := range p.dots {
		c.dot(d)
	}
	c.paint(dotInk)
	for _, l := range p.labels {
		c.box(l.left-1, l.top, l.width+2, lineHeight)
	}
	c.paint(veil)
	for _, l := range p.labels {
		c.dot(l.namedDot())
	}
	c.paint(namedInk)
	for _, l := range p.labels {
		c.text(l)
	}
	c.paint(textInk)
	return png.Encode(w, c.image)
}

func (c canvas) paint(ink color.NRGBA) {
	c.shapes.Draw(c.image, c.image.Rect, image.NewUniform(ink), image.Point{})
	c.shapes.Reset(c.image.Rect.Dx(), c.image.Rect.Dy())
}

func inPixels(z complex128) (x, y float32) {
	return float32(pixels * real(z)), float32(pixels * imag(z))
}

func (c canvas) polygon(corners ...complex128) {
	c.shapes.MoveTo(inPixels(corners[0]))
	for _, corner := range corners[1:] {
		c.shapes.LineTo(inPixels(corner))
	}
	c.shapes.ClosePath()
}

func (c canvas) box(left, top, across, down float64) {
	c.polygon(complex(left, top), complex(left+across, top), complex(left+across, top+down), complex(left, top+down))
}

// dot is a polygon with more corners the larger it is.
func (c canvas) dot(d dot) {
	corners := make([]complex128, 12+int(d.radius))
	for i := range corners {
		corners[i] = d.at + cmplx.Rect(d.radius, 2*math.Pi*float64(i)/float64(len(corners)))
	}
	c.polygon(corners...)
}

// arc goes out along one side of the line and back along the other, in more pieces the more it bulges.
func (c canvas) arc(a arc) {
	pieces := 1 + int(math.Sqrt(4*cmplx.Abs(a.to-a.from)*math.Abs(a.bend)))
	corners := make([]complex128, 2*(pieces+1))
	for i := range pieces + 1 {
		t := float64(i) / float64(pieces)
		side := cmplx.Rect(edgeWidth/2, cmplx.Phase(a.to-a.from)+(1-2*t)*a.bend+math.Pi/2)
		corners[i], corners[len(corners)-1-i] = a.at(t)+side, a.at(t)-side
	}
	c.polygon(corners...)
}

func (c canvas) text(l label) {
	pen := complex(l.left, l.top+baseline)
	for _, letter := range l.text {
		index, advance := glyph(letter)
		segments, _ := typeface().LoadGlyph(nil, index, fixed.I(fontUnits), nil)
		for _, segment := range segments {
			point := func(i int) (x, y float32) {
				return inPixels(pen + complex(fromUnits(segment.Args[i].X), fromUnits(segment.Args[i].Y)))
			}
			// A TrueType outline is closed, and has no cubic curves.
			x, y := point(0)
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				c.shapes.MoveTo(x, y)
			case sfnt.SegmentOpLineTo:
				c.shapes.LineTo(x, y)
			default:
				endX, endY := point(1)
				c.shapes.QuadTo(x, y, endX, endY)
			}
		}
		pen += complex(advance, 0)
	}
}
