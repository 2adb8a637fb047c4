package cuda

import (
	"math"
	"math/bits"

	"github.com/hyptool/hyptool/nn/internal/device"
)

func onMatrices(name string) kernel { return kernel{module: "matrices", name: name} }

// launchOnImages is launchEach for a kernel of kernels/images.cu, all of which start with the
// size of the images.
func (p *plan) launchOnImages(name string, images device.Images, count int, arguments ...any) {
	size := []any{images.Height, images.Width, images.Channels}
	p.launchEach(kernel{module: "images", name: name}, count, append(size, arguments...)...)
}

// add plans a call, if it is a known one. The arguments of a launch are in the order of its kernel's.
func (p *plan) add(call device.Call) bool {
	switch c := call.(type) {
	case device.RowMap:
		p.rowMap(c)
	case device.Product:
		p.product(c, addressOf(c.A), addressOf(c.B), addressOf(c.Out))
	case device.SparseProduct:
		p.sparseProduct(c)
	case device.PairSums:
		p.launchEach(onMatrices("pair_sums"), c.Pairs, c.Width, c.IsDistance, c.First, c.Second, c.A, c.B, c.Out)
	case device.MidpointGap:
		p.launchEach(onMatrices("midpoint_gap"), c.Rows,
			c.Width, math.Float32bits(device.SafeGap), math.Float32bits(device.MostTime),
			c.Offsets, c.Indices, c.Weights, c.Points, c.T, c.N, c.Gaps)
	case device.Gather:
		p.launchEach(onMatrices("gather"), c.Rows*c.Width, c.Width, c.Indices, c.In, c.Out)
	case device.Dropout:
		scale := math.Float32bits(float32(1 / (1 - c.Rate)))
		p.launchEach(onMatrices("dropout"), c.Count, c.Threshold(), scale, c.Salt, c.Key, c.Positions, c.In, c.Out)
	case device.CrossEntropy:
		p.launchEach(onMatrices("cross_entropy"), c.Rows, c.Classes, c.Labels, c.Logits, c.Losses, c.Counted, c.Slopes)
	case device.Convolution:
		pixels, taps := patchShape(c.Images)
		shape := device.Product{M: pixels, N: c.OutChannels, K: taps}
		p.product(shape, p.patches(c.Images, c.In), addressOf(c.Filter), addressOf(c.Out))
	case device.ConvolutionFilterGradient:
		pixels, taps := patchShape(c.Images)
		shape := device.Product{M: taps, N: c.OutChannels, K: pixels, TransposeA: true}
		p.product(shape, p.patches(c.Images, c.In), addressOf(c.Out), addressOf(c.Filter))
	case device.ConvolutionInputGradient:
		pixels, taps := patchShape(c.Images)
		patches := p.reserve(pixels * taps)
		shape := device.Product{M: pixels, N: taps, K: c.OutChannels, TransposeB: true}
		p.product(shape, addressOf(c.Out), addressOf(c.Filter), patches)
		p.launchOnImages("from_patches", c.Images, c.Size(), patches, c.In)
	case device.Crop:
		p.launchOnImages("crop", c.Images, c.Size(), c.Pictures, c.Views, c.Levels, c.Out)
	case device.Pooling:
		pooled := c.Count * (c.Height / 2) * (c.Width / 2) * c.Channels
		p.launchOnImages("pool", c.Images, pooled, c.Mean, c.In, c.Out)
	case device.PoolingGradient:
		p.launchOnImages("pool_gradient", c.Images, c.Size(), c.Mean, c.In, c.Out, c.Gradient)
	default:
		return false
	}
	return true
}

func patchShape(images device.Images) (pixels, taps int) {
	return images.Count * images.Height * images.Width, 9 * images.Channels
}

func (p *plan) patches(images device.Images, in device.Floats) address {
	pixels, taps := patchShape(images)
	patches := p.reserve(pixels * taps)
	p.launchOnImages("to_patches", images, images.Size(), in, patches)
	return patches
}

// busyBlocks is about the number of blocks that keeps a large card busy: a few for each of its
// hundred or more multiprocessors. Like the other sizes of launches, it has not been tuned on a card.
const busyBlocks = 512

// lanesFor returns the least power of two that covers so many columns, or a warp.
func lanesFor(columns int) int { return min(warp, 1<<bits.Len(uint(columns-1))) }

// product takes its operands from the addresses. A block computes a tile of the result. If there are
// too few tiles to keep the card busy, each sum is cut into runs, whose results are then added up.
func (p *plan) product(c device.Product, a, b, out address) {
	// These two are as in kernels/matrices.cu.
	const tile, depth = 64, 16
	tiles := piecesOf(c.M, tile) * piecesOf(c.N, tile)
	if tiles == 0 {
		return
	}
	d := p.device
	if d.UsesBLAS() && suitsBLAS(c) {
		p.launches = append(p.launches, launch{blas: func() error { return d.multiplyWithBLAS(c, a, b, out) }})
		return
	}
	aRow, aColumn := c.K, 1
	if c.TransposeA {
		aRow, aColumn = 1, c.M
	}
	bRow, bColumn := c.N, 1
	if c.TransposeB {
		bRow, bColumn = 1, c.K
	}
	// A run has at least so many steps of the depth, so that adding up the runs costs little.
	const leastSteps = 8
	run := max(leastSteps, piecesOf(c.K, depth*max(1, busyBlocks/tiles))) * depth
	runs := max(1, piecesOf(c.K, run))
	parts := out
	if runs > 1 {
		parts = p.reserve(runs * c.M * c.N)
	}
	p.launch(onMatrices("product"), runs*tiles, c.M, c.N, c.K, run, aRow, aColumn, bRow, bColumn, a, b, parts)
	if runs > 1 {
		p.sumRows(parts, runs, c.M*c.N, []columns{{count: c.M * c.N, sums: out}})
	}
}

// columns are some of a matrix's, and where their sums go.
type columns struct {
	first, count int
	sums         address
}

// sumRows adds up the rows of a matrix in rounds. In each a thread adds only a few, which keeps
// many threads at work and the rounding error small.
func (p *plan) sumRows(matrix address, rows, width int, results []columns) {
	const rowsPerThread = 32
	round := func(of columns, run int) {
		lanes := lanesFor(of.count)
		blocks := piecesOf(max(rows, 1), run) * piecesOf(of.count, lanes)
		p.launch(onMatrices("sum_rows"), blocks, rows, of.count, width, run, lanes, matrix.plus(of.first), of.sums)
	}
	run := rowsPerThread * threads / lanesFor(width)
	for rows > run {
		fewer := p.reserve(piecesOf(rows, run) * width)
		round(columns{count: width, sums: fewer}, run)
		matrix = fewer
		rows = piecesOf(rows, run)
	}
	for _, result := range results {
		round(result, max(rows, 1))
	}
}

func (p *plan) sparseProduct(c device.SparseProduct) {
	// longRow is as in kernels/matrices.cu. Where most rows are long, each has a block to itself.
	const longRow = 64
	lanes := lanesFor(c.Width)
	perBlock := threads / lanes
	if c.Entries > longRow*c.Rows {
		perBlock = 1
	}
	p.launch(onMatrices("sparse_product"), piecesOf(c.Rows, perBlock)*piecesOf(c.Width, lanes),
		c.Rows, c.Width, lanes, perBlock, c.Offsets, c.Indices, c.Values, c.Dense, c.Out)
}
