package hvgg

import (
	"image"
	"io"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/render/disk"
)

// WriteSVG draws a dot for each image, in the colour of its class, and wherever there is room the image itself.
func (d *Disk) WriteSVG(w io.Writer) error {
	scene := disk.Classes{
		Title: "Images in the Poincaré disk",
		Names: d.images.Classes,
		Image: func(member int) image.Image { return d.picture(d.Items[member]) },
	}
	for i, item := range d.Items {
		member := disk.Member{At: complex(d.Points[i][0], d.Points[i][1]), Class: int(d.images.Labels[item])}
		if d.images.Names != nil {
			member.Name = d.images.Names[item]
		}
		scene.Members = append(scene.Members, member)
	}
	return scene.WriteSVG(w)
}

func (d *Disk) picture(item int32) image.Image {
	picture := &image.RGBA{Stride: 4 * d.images.Width, Rect: image.Rect(0, 0, d.images.Width, d.images.Height)}
	for pixel := range slices.Chunk(pixelsOf(d.images, item), colors) {
		picture.Pix = append(picture.Pix, pixel[0], pixel[1], pixel[2], math.MaxUint8)
	}
	return picture
}
