package dataset

import "fmt"

// Images is colour pictures of one size.
type Images struct {
	Height, Width int
	// Pixels runs by image, then row from the top, then column, then red, green and blue.
	Pixels []uint8
	// Labels has each image's position in Classes, or -1. It is nil if no image has a label.
	Labels  []int32
	Classes []string
	// Names has a name for each image, or is nil.
	Names []string
}

// Len returns the number of images.
func (m *Images) Len() int {
	if m.Height < 1 || m.Width < 1 {
		return 0
	}
	return len(m.Pixels) / 3 / m.Height / m.Width
}

// Validate reports the first way in which the parts do not fit together.
func (m *Images) Validate() error {
	images := m.Len()
	if images == 0 || images*m.Height*m.Width*3 != len(m.Pixels) {
		return fmt.Errorf("dataset: %d bytes are not one or more images of %d by %d pixels", len(m.Pixels), m.Width, m.Height)
	}
	if m.Names != nil && len(m.Names) != images {
		return fmt.Errorf("dataset: there are %d names for %d images", len(m.Names), images)
	}
	return validateLabels(m.Labels, m.Classes, images)
}
