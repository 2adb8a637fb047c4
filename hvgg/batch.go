package hvgg

import (
	"math/rand/v2"

	"github.com/hyptool/hyptool/dataset"
)

// padding is how far a random crop may move an image. What moves in is black.
const padding = 4

// standardized has the input for each value of each colour. The means and deviations
// are ImageNet's.
var standardized = func() (table [colors][256]float32) {
	means, deviations := [colors]float64{0.485, 0.456, 0.406}, [colors]float64{0.229, 0.224, 0.225}
	for color := range table {
		for value := range table[color] {
			table[color][value] = float32((float64(value)/255 - means[color]) / deviations[color])
		}
	}
	return table
}()

// view says which pixel each input shows: that at (y + down, x + right), with x mirrored first.
type view struct {
	down, right int
	isMirrored  bool
}

func randomView(rng *rand.Rand) view {
	return view{rng.IntN(2*padding+1) - padding, rng.IntN(2*padding+1) - padding, rng.IntN(2) == 1}
}

func imageSize(images *dataset.Images) int { return images.Height * images.Width * colors }

func pixelsOf(images *dataset.Images, image int32) []uint8 {
	return images.Pixels[int(image)*imageSize(images):][:imageSize(images)]
}

// put writes an image into a place of a batch.
func (v view) put(batch []float32, place int, images *dataset.Images, image int32) {
	size, line := imageSize(images), images.Width*colors
	inputs, pixels := batch[place*size:][:size], pixelsOf(images, image)
	first, step := v.right*colors, colors
	if v.isMirrored {
		first, step = first+line-colors, -colors
	}
	for y := range images.Height {
		var source []uint8
		if from := y + v.down; from >= 0 && from < images.Height {
			source = pixels[from*line:][:line]
		}
		for to, at := inputs[y*line:][:line], first; len(to) >= colors; to, at = to[colors:], at+step {
			var red, green, blue uint8
			if at >= 0 && at+2 < len(source) {
				red, green, blue = source[at], source[at+1], source[at+2]
			}
			to[0], to[1], to[2] = standardized[0][red], standardized[1][green], standardized[2][blue]
		}
	}
}

// batches deals out items for the steps of training. Each epoch depends on the seed and
// its number alone, so a resumed run deals the same. Items that do not fill a batch sit
// that epoch out.
type batches struct {
	items, order []int32
	size         int
	seed         uint64
	source       rand.PCG
	rng          *rand.Rand
}

func newBatches(items []int32, size int, seed uint64) *batches {
	b := &batches{items: items, order: make([]int32, len(items)), size: min(size, len(items)), seed: seed}
	b.rng = rand.New(&b.source)
	return b
}

func (b *batches) steps() int { return len(b.items) / b.size }

// next must be called for the steps of an epoch in order, from 1.
func (b *batches) next(epoch, step int) []int32 {
	if step == 1 {
		// The high bit keeps this stream apart from the seed's other uses.
		b.source.Seed(b.seed, 1<<63|uint64(epoch))
		copy(b.order, b.items)
		b.rng.Shuffle(len(b.order), func(i, j int) { b.order[i], b.order[j] = b.order[j], b.order[i] })
	}
	return b.order[(step-1)*b.size:][:b.size]
}
