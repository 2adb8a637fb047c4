package cuda

import (
	"math"
	"math/bits"

	"github.com/hyptool/hyptool/nn/internal/device"
)

func onMatrices(name string) kernel { return kernel{"matrices", name} }
func onImages(name string) kernel   { return kernel{"images", name} }

// add plans a call, if it is a known one.
func (p *plan) add(call device.Call) bool {
	switch c := call.(type) {
	case device.RowMap:
		p.rowMap(c)
	case device.Product:
		p.product(c, addressOf(c.A), addressOf(c.B), addressOf(c.Out))
	case device.SparseProduct:
		p.sparseProduct(c)
	case device.Gather:
		p.launchEach(onMatrices("gather"), c.Rows*c.Width, c.Width, c.Indices, c.In, c.Out)
	case device.Dropout:
		p.launchEach(onMatrices("dropout"), c.Count, c.Threshold(), math.Float32bits(float32(1/(1-c.Rate))), c.Salt, c.Key, c.Positions, c.In, c.Out)
	case device.CrossEntropy:
		p.launchEach(onMatrices("cross_entropy"), c.Rows, c.Classes, c.Labels, c.Logits, c.Losses, c.Counted, c.Slopes)
	case device.Convolution:
		pixels, taps := patchShape(c.Images)
		p.product(device.Product{M: pixels, N: c.OutChannels, K: taps}, p.patches(c.Images, c.In), addressOf(c.Filter), addressOf(c.Out))
	case device.ConvolutionFilterGradient:
		pixels, taps := patchShape(c.Images)
		p.product(device.Product{M: taps, N: c.OutChannels, K: pixels, TransposeA: true}, p.patches(c.Images, c.In), addressOf(c.Out), addressOf(c.Filter))
	case device.ConvolutionInputGradient:
		pixels, taps := patchShape(c.Images)
		patches := p.reserve(pixels * taps)
		p.product(device.Product{M: pixels, N: taps, K: c.OutChannels, TransposeB: true}, addressOf(c.Out), addressOf(c.Filter), patches)
		p.launchEach(onImages("from_patches"), pixels*c.Channels, c.Height, c.Width, c.Channels, patches, c.In)
	case device.Crop:
		p.launchEach(onImages("crop"), c.Count*c.Height*c.Width*c.Channels, c.Height, c.Width, c.Channels, c.Pictures, c.Views, c.Levels, c.Out)
	case device.Pooling:
		p.launchEach(onImages("pool"), c.Count*(c.Height/2)*(c.Width/2)*c.Channels, c.Height, c.Width, c.Channels, c.Mean, c.In, c.Out)
	case device.PoolingGradient:
		p.launchEach(onImages("pool_gradient"), c.Count*c.Height*c.Width*c.Channels, c.Height, c.Width, c.Channels, c.Mean, c.In, c.Out, c.Gradient)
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
	p.launchEach(onImages("to_patches"), pixels*images.Channels, images.Height, images.Width, images.Channels, in, patches)
	return patches
}

// busyBlocks is about the number of blocks that keeps a large card busy.
const busyBlocks = 512

// lanesFor returns the least power of two that covers so many columns, or a warp.
func lanesFor(columns int) int { return min(warp, 1<<bits.Len(uint(columns-1))) }

// product takes its operands from the addresses. A result of few tiles is summed from runs of its terms.
func (p *plan) product(c device.Product, a, b, out address) {
	// These two are as in kernels/matrices.cu.
	const tile, depth = 64, 16
	tiles := piecesOf(c.M, tile) * piecesOf(c.N, tile)
	if tiles == 0 {
		return
	}
	if d := p.device; d.UsesBLAS() && suitsBLAS(c) {
		p.launches = append(p.launches, launch{blas: func() error { return d.multiplyWithBLAS(c, a, b, out) }})
		return
	}
	aRow, aColumn, bRow, bColumn := c.K, 1, c.N, 1
	if c.TransposeA {
		aRow, aColumn = 1, c.M
	}
	if c.TransposeB {
		bRow, bColumn = 1, c.K
	}
	run := max(8, piecesOf(c.K, depth*max(1, busyBlocks/tiles))) * depth
	runs, parts := max(1, piecesOf(c.K, run)), out
	if runs > 1 {
		parts = p.reserve(runs * c.M * c.N)
	}
	p.launch(onMatrices("product"), runs*tiles, c.M, c.N, c.K, run, aRow, aColumn, bRow, bColumn, a, b, parts)
	if runs > 1 {
		p.sumRows(parts, runs, c.M*c.N, []columns{{0, c.M * c.N, out}})
	}
}

// columns are some of a matrix's, and where their sums go.
type columns struct {
	first, count int
	sums         address
}

// sumRows adds up the rows of a matrix in rounds, in each of which a thread adds only a few.
func (p *plan) sumRows(matrix address, rows, width int, results []columns) {
	const rowsPerThread = 32
	round := func(of columns, run int) {
		lanes := lanesFor(of.count)
		p.launch(onMatrices("sum_rows"), piecesOf(max(rows, 1), run)*piecesOf(of.count, lanes), rows, of.count, width, run, lanes, matrix.plus(of.first), of.sums)
	}
	for run := rowsPerThread * threads / lanesFor(width); rows > run; {
		fewer := p.reserve(piecesOf(rows, run) * width)
		round(columns{0, width, fewer}, run)
		matrix, rows = fewer, piecesOf(rows, run)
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
