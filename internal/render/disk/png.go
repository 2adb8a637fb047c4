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

// canvas paints each mark by itself, so that faint lines add up where they cross, as in an SVG. Package
// vector would sweep a line's whole bounding box, so it draws only the letters.
type canvas struct {
	corner       complex128
	across, down int
	// colours has red, green and blue in floats, since bytes would round a faint line away.
	colours [][3]float32
}

// WritePNG writes the same picture as WriteSVG.
func (p *Picture) WritePNG(w io.Writer) error {
	c := canvas{
		corner: complex(p.frame.left, p.frame.top),
		across: pixels * int(p.frame.right-p.frame.left),
		down:   pixels * int(p.frame.bottom-p.frame.top),
	}
	c.colours = make([][3]float32, c.across*c.down)
	c.box(p.frame, paper, 1)
	for _, l := range p.lines {
		for i, corner := range l.corners[1:] {
			c.segment(l.corners[i], corner, p.lineWidth, l.ink.colour, p.lineOpacity)
		}
	}
	for _, r := range p.rings {
		c.ring(r)
	}
	for _, d := range p.dots {
		thickness, colour := d.outline()
		if thickness > 0 {
			c.dot(dot{at: d.at, radius: d.radius + thickness/2, ink: ink{colour: colour, shape: d.ink.shape}})
			d.radius -= thickness / 2
		}
		c.dot(d)
	}
	for _, s := range p.swatches {
		c.box(s.box, s.colour, 1)
	}
	for _, l := range p.labels {
		c.box(l.veil(), paper, veilOpacity)
		c.text(l)
	}
	return png.Encode(w, c.image())
}

func (c canvas) image() image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, c.across, c.down))
	for i, colour := range c.colours {
		pixel := picture.Pix[4*i:]
		for channel, value := range colour {
			pixel[channel] = uint8(value + 0.5)
		}
		pixel[3] = 255
	}
	return picture
}

func (c canvas) inPixels(z complex128) (x, y float64) {
	return pixels * real(z-c.corner), pixels * imag(z-c.corner)
}

func (c canvas) blend(x, y int, colour color.NRGBA, opacity float64) {
	if x < 0 || x >= c.across || y < 0 || y >= c.down || opacity <= 0 {
		return
	}
	pixel := &c.colours[y*c.across+x]
	share := float32(opacity)
	pixel[0] += share * (float32(colour.R) - pixel[0])
	pixel[1] += share * (float32(colour.G) - pixel[1])
	pixel[2] += share * (float32(colour.B) - pixel[2])
}

// covered returns how much of a row or column of pixels lies between low and high.
func covered(pixel int, low, high float64) float64 {
	return min(high, float64(pixel+1)) - max(low, float64(pixel))
}

func (c canvas) box(b box, colour color.NRGBA, opacity float64) {
	left, top := c.inPixels(complex(b.left, b.top))
	right, bottom := c.inPixels(complex(b.right, b.bottom))
	for y := int(top); float64(y) < bottom; y++ {
		for x := int(left); float64(x) < right; x++ {
			c.blend(x, y, colour, opacity*covered(x, left, right)*covered(y, top, bottom))
		}
	}
}

// segment steps along the axis in which it is longer, as in Wu's algorithm.
func (c canvas) segment(from, to complex128, thickness float64, colour color.NRGBA, opacity float64) {
	x0, y0 := c.inPixels(from)
	x1, y1 := c.inPixels(to)
	isSteep := math.Abs(y1-y0) > math.Abs(x1-x0)
	if isSteep {
		x0, y0, x1, y1 = y0, x0, y1, x1
	}
	if x0 == x1 {
		return
	}
	slope := (y1 - y0) / (x1 - x0)
	half := pixels * thickness / 2 * math.Sqrt(1+slope*slope)
	first, last := min(x0, x1), max(x0, x1)
	for x := int(first); float64(x) < last; x++ {
		centre := y0 + slope*(float64(x)+0.5-x0)
		along := opacity * covered(x, first, last)
		for y := int(centre - half); float64(y) < centre+half; y++ {
			share := along * covered(y, centre-half, centre+half)
			if isSteep {
				c.blend(y, x, colour, share)
			} else {
				c.blend(x, y, colour, share)
			}
		}
	}
}

func (c canvas) ring(r ring) {
	sides := 2 * math.Ceil(math.Pi*r.radius/dashLength)
	corner := func(i int) complex128 { return middle + cmplx.Rect(r.radius, 2*math.Pi*float64(i)/sides) }
	for i := range int(sides) {
		if i%2 == 0 || !r.isDashed {
			c.segment(corner(i), corner(i+1), 1, faintInk, ringOpacity)
		}
	}
}

// dot shades a pixel by how far its middle is inside the shape.
func (c canvas) dot(d dot) {
	centreX, centreY := c.inPixels(d.at)
	size := pixels * d.radius
	reach := math.Sqrt2*halfSide*size + 1
	for y := int(centreY - reach); float64(y) < centreY+reach; y++ {
		for x := int(centreX - reach); float64(x) < centreX+reach; x++ {
			dx, dy := math.Abs(float64(x)+0.5-centreX), math.Abs(float64(y)+0.5-centreY)
			inside := size - math.Sqrt(dx*dx+dy*dy)
			switch d.ink.shape {
			case square:
				inside = halfSide*size - max(dx, dy)
			case diamond:
				inside = halfSide*size - (dx+dy)/math.Sqrt2
			}
			c.blend(x, y, d.ink.colour, min(inside+0.5, 1))
		}
	}
}

func (c canvas) text(l label) {
	// Some letters reach out of their line.
	const overhang = 4
	room := l.grown(overhang)
	left, top := c.inPixels(complex(room.left, room.top))
	mask := image.NewAlpha(image.Rect(0, 0, int(pixels*(room.right-room.left)), int(pixels*(room.bottom-room.top))))
	letters := vector.NewRasterizer(mask.Rect.Dx(), mask.Rect.Dy())
	pen := float64(overhang)
	for _, letter := range l.text {
		index, advance := glyph(letter)
		segments, _ := typeface().LoadGlyph(nil, index, fixed.I(fontUnits), nil)
		for _, segment := range segments {
			point := func(i int) (x, y float32) {
				at := segment.Args[i]
				return float32(pixels * (pen + fromUnits(at.X))), float32(pixels * (overhang + baseline + fromUnits(at.Y)))
			}
			// A TrueType outline is closed, and has no cubic curves.
			x, y := point(0)
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				letters.MoveTo(x, y)
			case sfnt.SegmentOpLineTo:
				letters.LineTo(x, y)
			default:
				endX, endY := point(1)
				letters.QuadTo(x, y, endX, endY)
			}
		}
		pen += advance
	}
	letters.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for i, alpha := range mask.Pix {
		c.blend(int(left+0.5)+i%mask.Stride, int(top+0.5)+i/mask.Stride, l.colour, float64(alpha)/255)
	}
}
