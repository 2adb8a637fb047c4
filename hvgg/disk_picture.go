package hvgg

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/png"
	"io"
	"math"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/render/page"
)

//go:embed disk.svg
var diskText string

// The layout, in the units of the SVG. The disk's centre is at 0, 0.
const (
	diskRadius    = 400
	thumbnailSide = 32
	// thumbnailSpacing keeps thumbnails from hiding the dots.
	thumbnailSpacing = 2.5 * thumbnailSide
	mostInLegend     = 40
	mostNameLetters  = 24
)

// classColors is the Tableau 10 palette.
var classColors = []string{"#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#7f7f7f", "#bcbd22", "#17becf"}

// classColor goes on round the colour wheel by the golden angle.
func classColor(class int32) string {
	if int(class) < len(classColors) {
		return classColors[class]
	}
	return fmt.Sprintf("hsl(%.0f,65%%,%d%%)", math.Mod(137.508*float64(class), 360), 30+15*(class%3))
}

type diskMark struct {
	X, Y        float64
	Color, Text string
	Picture     template.URL
}

// WriteSVG draws a dot for each image, in the colour of its class, and wherever there is room the image itself.
func (d *Disk) WriteSVG(w io.Writer) error {
	var figure struct{ Dots, Thumbnails, Legend []diskMark }
	for i, item := range d.Items {
		class := d.images.Labels[item]
		mark := diskMark{X: diskRadius * d.Points[i][0], Y: -diskRadius * d.Points[i][1], Color: classColor(class), Text: page.Legible(d.images.Classes[class])}
		if d.images.Names != nil {
			mark.Text += ": " + page.Legible(d.images.Names[item])
		}
		figure.Dots = append(figure.Dots, mark)
		if !slices.ContainsFunc(figure.Thumbnails, mark.crowds) {
			var err error
			if mark.Picture, err = thumbnail(d.images, item); err != nil {
				return err
			}
			figure.Thumbnails = append(figure.Thumbnails, mark)
		}
	}
	for class, name := range d.images.Classes[:min(len(d.images.Classes), mostInLegend)] {
		if letters := []rune(name); len(letters) > mostNameLetters {
			name = string(letters[:mostNameLetters-1]) + "…"
		}
		figure.Legend = append(figure.Legend, diskMark{Y: 20 * float64(class), Color: classColor(int32(class)), Text: page.Legible(name)})
	}
	if more := len(d.images.Classes) - mostInLegend; more > 0 {
		figure.Legend = append(figure.Legend, diskMark{Y: 20 * mostInLegend, Color: "none", Text: fmt.Sprintf("and %d more", more)})
	}
	var svg bytes.Buffer
	if err := template.Must(template.New("disk").Parse(diskText)).Execute(&svg, figure); err != nil {
		return err
	}
	_, err := svg.WriteTo(w)
	return err
}

func (m diskMark) crowds(other diskMark) bool {
	return math.Hypot(m.X-other.X, m.Y-other.Y) < thumbnailSpacing
}

func thumbnail(images *dataset.Images, item int32) (template.URL, error) {
	picture := &image.RGBA{Stride: 4 * images.Width, Rect: image.Rect(0, 0, images.Width, images.Height)}
	for pixel := range slices.Chunk(pixelsOf(images, item), colors) {
		picture.Pix = append(picture.Pix, pixel[0], pixel[1], pixel[2], math.MaxUint8)
	}
	var encoded bytes.Buffer
	err := png.Encode(&encoded, picture)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())), err
}
