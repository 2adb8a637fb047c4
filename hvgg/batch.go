package hvgg

import (
	"math/rand/v2"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/nn"
)

// padding is how far a random crop may move an image. What moves in is black.
const padding = 4

// feed returns a batch of views, standardised by ImageNet's means and deviations.
func feed(p *nn.Pass, images *dataset.Images, views []nn.View) nn.Tensor {
	return p.FeedViews(nn.Pictures{
		Size:       nn.ImageSize{Height: images.Height, Width: images.Width},
		Pixels:     images.Pixels,
		Means:      []float64{0.485, 0.456, 0.406},
		Deviations: []float64{0.229, 0.224, 0.225},
	}, views)
}

// randomView augments an image by a random crop and flip.
func randomView(rng *rand.Rand, image int32) nn.View {
	shift := func() int32 { return int32(rng.IntN(2*padding+1) - padding) }
	return nn.View{Picture: image, Down: shift(), Right: shift(), IsMirrored: rng.IntN(2) == 1}
}

func imageSize(images *dataset.Images) int { return images.Height * images.Width * colors }

func pixelsOf(images *dataset.Images, image int32) []uint8 {
	return images.Pixels[int(image)*imageSize(images):][:imageSize(images)]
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
