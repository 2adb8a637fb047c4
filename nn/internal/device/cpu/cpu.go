// Package cpu is the device that every machine has.
//
// Work is cut into tasks by its shape alone, and sums are taken in the order of the
// tasks, so results do not depend on the number of threads.
package cpu

import (
	"fmt"

	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/gemm"
	"github.com/hyptool/hyptool/nn/internal/vector"
)

// Device computes in T. Networks train in float32; float64 serves to check them.
type Device[T vector.Float] struct {
	crew    *parallel.Crew
	kernels *vector.Kernels[T]
	memory  allowance
	// scratch has space for each member of the crew, which all calls share so that it stays in cache.
	scratch   [][]T
	convolver *gemm.Convolver[T]
}

// New returns a device whose buffers may take so many bytes. Zero threads means all cores.
func New[T vector.Float](threads int, memory int64) *Device[T] {
	crew := parallel.NewCrew(threads)
	return &Device[T]{
		crew: crew, kernels: vector.Fastest[T](), memory: allowance{limit: memory},
		scratch: make([][]T, crew.Size()), convolver: gemm.NewConvolver[T](crew),
	}
}

// Name implements device.Device.
func (d *Device[T]) Name() string { return "cpu" }

// Kernels implements device.Device.
func (d *Device[T]) Kernels() string { return d.kernels.Name }

// Close implements device.Device.
func (d *Device[T]) Close() { d.crew.Close() }

// NewFloats implements device.Device.
func (d *Device[T]) NewFloats(n int) (device.Floats, error) {
	return allocate[T, float32](n, &d.memory)
}

// NewInts implements device.Device.
func (d *Device[T]) NewInts(n int) (device.Ints, error) { return allocate[int32, int32](n, &d.memory) }

// NewBytes implements device.Device.
func (d *Device[T]) NewBytes(values []byte) (device.Bytes, error) { return borrowed(values), nil }

// Record implements device.Device.
func (d *Device[T]) Record(calls []device.Call) (device.Program, error) {
	var steps program
	for _, call := range calls {
		step := d.plan(call)
		if step == nil {
			return nil, fmt.Errorf("cpu: no kernel for %T", call)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

type program []func()

func (p program) Run() error {
	for _, step := range p {
		step()
	}
	return nil
}

func (program) Free() {}

// plan returns nil for a call that it does not know.
func (d *Device[T]) plan(call device.Call) func() {
	switch c := call.(type) {
	case device.RowMap:
		return d.planRowMap(c)
	case device.Product:
		shape := gemm.Shape{M: c.M, N: c.N, K: c.K, TransposeA: c.TransposeA, TransposeB: c.TransposeB}
		return gemm.Plan(d.crew, shape, Values[T](c.Out), Values[T](c.A), Values[T](c.B))
	case device.SparseProduct:
		return d.planSparseProduct(c)
	case device.PairSums:
		return d.planPairSums(c)
	case device.MidpointGap:
		return d.planMidpointGap(c)
	case device.Gather:
		return d.planGather(c)
	case device.Dropout:
		return d.planDropout(c)
	case device.Crop:
		return d.planCrop(c)
	case device.CrossEntropy:
		return d.planCrossEntropy(c)
	case device.Convolution:
		shape, in, filter, out := convolutionOf[T](c)
		return d.convolver.Forward(shape, out, in, filter)
	case device.ConvolutionInputGradient:
		shape, in, filter, out := convolutionOf[T](device.Convolution(c))
		return d.convolver.InputGradient(shape, in, out, filter)
	case device.ConvolutionFilterGradient:
		shape, in, filter, out := convolutionOf[T](device.Convolution(c))
		return d.convolver.FilterGradient(shape, filter, in, out)
	case device.Pooling:
		return d.planPooling(c)
	case device.PoolingGradient:
		return d.planPoolingGradient(c)
	}
	return nil
}

// taskElements is about how many elements are worth handing to another thread: some microseconds
// of work. A call of fewer runs on one thread.
const taskElements = 1 << 14

// overRanges returns a parallel loop over pieces of [0, n). The cost is the work of one item, in elements.
func (d *Device[T]) overRanges(n, cost int, body func(from, to int)) func() {
	grain := max(1, taskElements/max(1, cost))
	task := func(i, _ int) { body(i*grain, min(n, (i+1)*grain)) }
	return func() { d.crew.Run(parallel.Chunks(n, grain), task) }
}

// reserveScratch makes each member's scratch space at least n long. It may move.
func (d *Device[T]) reserveScratch(n int) {
	for member, space := range d.scratch {
		if len(space) < n {
			d.scratch[member] = hugepage.Make[T](n)
		}
	}
}
