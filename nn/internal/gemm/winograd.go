package gemm

// Winograd's minimal filtering (Lavin and Gray, "Fast Algorithms for Convolutional
// Neural Networks", 2016) computes a tile of 4×4 pixels with 36 multiplications for
// each pair of channels, where the direct method takes 144. The tiles and the filter
// are transformed to 6×6 points, a matrix product over the channels is taken at
// each point, and the result is transformed back. The transforms too are run as
// small dense products: they wait for memory more than for arithmetic.

// winogradTile returns the side of the tiles, or 0 if the direct method is quicker. The cost of
// the transforms grows with the channels, and that of the products with their square, so only wide
// layers gain. A tile of 2×2 saves less (16 multiplications for 36), and so needs wider ones.
// The choice ignores the number of images, so that an image has one result in every batch.
func winogradTile(s Convolution) int {
	channels, size := min(s.In, s.Out), min(s.Height, s.Width)
	switch {
	case size > 2 && channels >= 32:
		return 4
	case size == 2 && channels >= 128:
		return 2
	}
	return 0
}

// planes is a matrix for each point, in the scratch space. Each is stored in panels,
// so that the kernel reads and writes memory in order.
type planes struct {
	rows, columns int
	start         int
	// The strides, in elements.
	row, panel, plane int
}

func (p planes) panels() int { return pieces(p.columns, panelWidth) }

func (p planes) width(panel int) int { return min(panelWidth, p.columns-panel*panelWidth) }

func (p planes) at(point, panel, row int) int {
	return p.start + point*p.plane + panel*p.panel + row*p.row
}

type winograd[T Float] struct {
	*Convolver[T]
	Convolution
	// A tile of the output has the side tile, and reads a square of the side span.
	tile, span, points int
	across, perImage   int // tiles
	// The transforms have a row for each point.
	inputTransform, filterTransform, outputTransform []T
	// inputs and outputs have a row for each tile, and filters for each input channel.
	inputs, filters, outputs planes
}

// taskTiles is the number of rows that a task transforms. One would be too little work for a task.
const taskTiles = 8

func newWinograd[T Float](v *Convolver[T], s Convolution, tile int) *winograd[T] {
	w := &winograd[T]{Convolver: v, Convolution: s, tile: tile, span: tile + side - 1, across: pieces(s.Width, tile)}
	w.points = w.span * w.span
	w.perImage = w.across * pieces(s.Height, tile)
	inputs, taps, outputs := toomCook(tile)
	w.inputTransform = kronecker[T](inputs)
	w.filterTransform = kronecker[T](taps)
	w.outputTransform = kronecker[T](outputs)
	size := 0
	allot := func(rows, columns int) planes {
		// Rows start on a cache line, of so many elements.
		const line = 16
		// The gap keeps the planes from competing for the same sets of the cache.
		const gap = 5 * panelWidth
		p := planes{rows: rows, columns: columns, start: size, row: min(panelWidth, line*pieces(columns, line))}
		p.panel = rows * p.row
		p.plane = p.panels()*p.panel + gap
		size += w.points * p.plane
		return p
	}
	tiles := s.Images * w.perImage
	w.inputs = allot(tiles, s.In)
	w.filters = allot(s.In, s.Out)
	w.outputs = allot(tiles, s.Out)
	reserve(&v.scratch, size)
	return w
}

// stage is a parallel loop.
type stage struct {
	tasks int
	body  func(task, member int)
}

func (w *winograd[T]) sequence(stages ...stage) func() {
	return func() {
		for _, s := range stages {
			w.crew.Run(s.tasks, s.body)
		}
	}
}

func (w *winograd[T]) forward(out, in []T, filter *[]T) func() {
	return w.sequence(
		w.transformFilter(filter),
		w.transformImages(w.inputs, in, w.inputTransform, w.span),
		w.multiplyByFilters(),
		w.restoreImages(out),
	)
}

func (w *winograd[T]) filterGradient(dFilter, in, dOut []T) func() {
	return w.sequence(
		w.transformImages(w.inputs, in, w.inputTransform, w.span),
		w.transformImages(w.outputs, dOut, w.outputTransform, w.tile),
		w.sumOverTiles(),
		w.restoreFilter(dFilter),
	)
}

// eachRow returns a stage that visits every panel of every row.
func eachRow(p planes, visit func(row, panel int)) stage {
	return stage{tasks: pieces(p.rows, taskTiles), body: func(task, _ int) {
		first, rows := piece(task, p.rows, taskTiles)
		for panel := range p.panels() {
			for row := first; row < first+rows; row++ {
				visit(row, panel)
			}
		}
	}}
}

// window is the part of a square around a tile that lies within the image.
type window struct {
	height, width int
	// Its first pixel is the image's at pixel, and the square's at offset.
	pixel, offset int
}

func (w *winograd[T]) window(index, size int) window {
	image, tile := index/w.perImage, index%w.perImage
	margin := (size - w.tile) / 2
	top, left := tile/w.across*w.tile-margin, tile%w.across*w.tile-margin
	y, x := max(top, 0), max(left, 0)
	return window{
		height: min(top+size, w.Height) - y, width: min(left+size, w.Width) - x,
		pixel: (image*w.Height+y)*w.Width + x, offset: (y-top)*size + x - left,
	}
}

func (w *winograd[T]) transformImages(to planes, images, transform []T, size int) stage {
	return eachRow(to, func(tile, panel int) {
		part := w.window(tile, size)
		multiply(&block{
			rows: w.points, columns: to.width(panel), depth: part.width, runs: part.height, cRow: to.plane,
			aRow: size * size, aStep: 1, aRun: size, bStep: to.columns, bRun: w.Width * to.columns,
		}, w.scratch[to.at(0, panel, tile):], transform[part.offset:], images[part.pixel*to.columns+panel*panelWidth:])
	})
}

func (w *winograd[T]) restoreImages(images []T) stage {
	from := w.outputs
	return eachRow(from, func(tile, panel int) {
		part := w.window(tile, w.tile)
		k := block{
			rows: part.width, columns: from.width(panel), depth: w.points, runs: 1, cRow: w.Out,
			aRow: 1, aStep: w.tile * w.tile, bStep: from.plane,
		}
		for y := range part.height {
			pixels := images[(part.pixel+y*w.Width)*w.Out+panel*panelWidth:]
			multiply(&k, pixels, w.outputTransform[y*w.tile:], w.scratch[from.at(0, panel, tile):])
		}
	})
}

func (w *winograd[T]) transformFilter(filter *[]T) stage {
	to := w.filters
	return eachRow(to, func(channel, panel int) {
		multiply(&block{
			rows: w.points, columns: to.width(panel), depth: side * side, runs: 1, cRow: to.plane,
			aRow: side * side, aStep: 1, bStep: w.In * w.Out,
		}, w.scratch[to.at(0, panel, channel):], w.filterTransform, (*filter)[channel*w.Out+panel*panelWidth:])
	})
}

func (w *winograd[T]) restoreFilter(filter []T) stage {
	from := w.filters
	return eachRow(from, func(channel, panel int) {
		multiply(&block{
			rows: side * side, columns: from.width(panel), depth: w.points, runs: 1, cRow: w.In * w.Out,
			aRow: 1, aStep: side * side, bStep: from.plane,
		}, filter[channel*w.Out+panel*panelWidth:], w.filterTransform, w.scratch[from.at(0, panel, channel):])
	})
}

// multiplyByFilters sets outputs to inputs·filters at each point.
func (w *winograd[T]) multiplyByFilters() stage {
	a, b, c := w.inputs, w.filters, w.outputs
	bands := pieces(c.rows, taskRows)
	return stage{tasks: w.points * bands, body: func(task, _ int) {
		point := task / bands
		tile, tiles := piece(task%bands, c.rows, taskRows)
		for out := range c.panels() {
			for in := range a.panels() {
				left, right := a.at(point, in, tile), b.at(point, out, in*panelWidth)
				k := block{
					rows: tiles, columns: c.width(out), depth: a.width(in), runs: 1, cRow: c.row,
					aRow: a.row, aStep: 1, bStep: b.row, add: in > 0,
				}
				// The inputs are new to the cache for the first panel, and the filters for every one.
				if out == 0 {
					k.prefetch = prefetch{offset: lookAhead, count: tiles * a.row}
				} else {
					k.prefetch = prefetch{offset: right + k.depth*b.row - left, count: panelWidth * b.row}
				}
				multiply(&k, w.scratch[c.at(point, out, tile):], w.scratch[left:], w.scratch[right:])
			}
		}
	}}
}

// sumOverTiles sets filters to inputsᵀ·outputs at each point.
func (w *winograd[T]) sumOverTiles() stage {
	// So many tiles of a panel of the outputs, 16 KiB, stay in the first cache.
	const depth = 64
	a, b, c := w.inputs, w.outputs, w.filters
	return stage{tasks: w.points, body: func(point, _ int) {
		for out := range c.panels() {
			for tile := 0; tile < a.rows; tile += depth {
				for in := range a.panels() {
					left, right := a.at(point, in, tile), b.at(point, out, tile)
					k := block{
						rows: a.width(in), columns: c.width(out), depth: min(depth, a.rows-tile), runs: 1, cRow: c.row,
						aRow: 1, aStep: a.row, bStep: b.row, add: tile > 0,
						prefetch: prefetch{offset: depth * a.row, count: depth * a.row},
					}
					// After the first panel the inputs are in cache, and the next outputs are fetched in shares.
					if out > 0 {
						share := depth * b.row / a.panels()
						k.prefetch = prefetch{offset: right + depth*b.row + in*share - left, count: share}
					}
					multiply(&k, w.scratch[c.at(point, out, in*panelWidth):], w.scratch[left:], w.scratch[right:])
				}
			}
		}
	}}
}
