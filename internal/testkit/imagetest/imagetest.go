// Package imagetest makes images for tests.
package imagetest

import (
	"math/rand/v2"

	"github.com/hyptool/hyptool/dataset"
)

const side = 32

// Tints returns noisy images of three classes in turn, each with more of its own colour.
// The same count gives the same images in every release, since stored models rely on them.
func Tints(count int) *dataset.Images {
	images := &dataset.Images{Height: side, Width: side, Classes: []string{"red", "green", "blue"}}
	noise := rand.NewPCG(1, 2)
	for image := range count {
		images.Labels = append(images.Labels, int32(image%3))
		for i := range side * side * 3 {
			value := uint8(noise.Uint64() % 128)
			if i%3 == image%3 {
				value += 100
			}
			images.Pixels = append(images.Pixels, value)
		}
	}
	return images
}
