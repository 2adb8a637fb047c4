package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"unsafe"

	"github.com/hyptool/hyptool/nn/internal/device"
)

// threads and warp are as in kernels/common.cuh.
const threads, warp = 256, 32

type kernel struct{ module, name string }

// launch is a kernel with its arguments, or else a call of cuBLAS.
type launch struct {
	kernel
	blocks    int
	arguments []uint64
	blas      func() error
}

// plan is the launches of some calls. The calls run in turn, so they share one scratch space.
type plan struct {
	device   *Device
	launches []launch
	scratch  address
	// used counts the words of scratch space that this call has taken, and needed the most that any has.
	used, needed int
}

func (d *Device) plan(calls []device.Call, scratch address) (*plan, error) {
	p := &plan{device: d, scratch: scratch}
	for _, call := range calls {
		p.used = 0
		isKnown := p.add(call)
		if !isKnown {
			return nil, fmt.Errorf("cuda: no kernel for %T", call)
		}
	}
	return p, nil
}

// reserve returns scratch space, aligned as cuMemAlloc's is.
func (p *plan) reserve(words int) address {
	const alignment = 256 / wordBytes
	start := p.scratch.plus(p.used)
	p.used += piecesOf(words, alignment) * alignment
	p.needed = max(p.needed, p.used)
	return start
}

// launch takes numbers, flags, addresses and buffers as arguments.
func (p *plan) launch(k kernel, blocks int, arguments ...any) {
	words := make([]uint64, len(arguments))
	for i, argument := range arguments {
		switch value := argument.(type) {
		case int:
			words[i] = uint64(value)
		case uint32:
			words[i] = uint64(value)
		case bool:
			if value {
				words[i] = 1
			}
		case address:
			words[i] = uint64(value)
		default:
			words[i] = uint64(addressOf(value))
		}
	}
	if blocks > 0 {
		p.launches = append(p.launches, launch{kernel: k, blocks: blocks, arguments: words})
	}
}

// launchEach gives a thread to each of so many items, whose number is the first argument.
func (p *plan) launchEach(k kernel, count int, arguments ...any) {
	p.launch(k, piecesOf(count, threads), append([]any{count}, arguments...)...)
}

func piecesOf(count, size int) int { return (count + size - 1) / size }

type program struct {
	device  *Device
	scratch *buffer[float32]
	// graph is 0 if there is nothing to launch.
	graph handle
}

// Record implements device.Device.
func (d *Device) Record(calls []device.Call) (device.Program, error) {
	// The first plan only measures the scratch space.
	p, err := d.plan(calls, 0)
	if err != nil {
		return nil, err
	}
	recorded := &program{device: d}
	recorded.scratch, err = allocate[float32](d, p.needed)
	if err != nil {
		return nil, err
	}
	d.held[recorded] = true
	p, err = d.plan(calls, recorded.scratch.start)
	if err == nil && len(p.launches) > 0 {
		err = d.card.inContext(&d.card.lock, func() error { return d.capture(p.launches, &recorded.graph) })
	}
	if err != nil {
		recorded.Free()
		// Some releases of cuBLAS start on a card, and then refuse some of its products.
		if errors.Is(err, errBLAS) {
			d.avoidsBLAS = true
			return d.Record(calls)
		}
		return nil, err
	}
	if slices.ContainsFunc(p.launches, func(l launch) bool { return l.blas != nil }) {
		d.hasRecordedBLAS = true
	}
	return recorded, nil
}

func (d *Device) capture(launches []launch, executable *handle) (err error) {
	c := d.card
	functions := make([]handle, len(launches))
	for i, l := range launches {
		if l.blocks > math.MaxInt32 {
			// No card holds the data for more blocks than a grid can have.
			return c.check("", errorOutOfMemory)
		}
		if l.blas != nil {
			continue
		}
		if code := c.driver.ModuleGetFunction(&functions[i], c.modules[l.module], l.name); code != 0 {
			return c.check("find the kernel "+l.name, code)
		}
	}
	// The relaxed mode lets cuBLAS load its kernels on their first use.
	if err := c.check("start a graph", c.driver.StreamBeginCapture(d.stream, captureRelaxed)); err != nil {
		return err
	}
	for i := 0; i < len(launches) && err == nil; i++ {
		err = d.enqueue(functions[i], launches[i])
	}
	// The capture must end even after a failure.
	var graph handle
	err = cmp.Or(err, c.check("capture a graph", c.driver.StreamEndCapture(d.stream, &graph)))
	if err == nil {
		err = c.check("prepare a graph", c.driver.GraphInstantiate(executable, graph, 0))
	}
	if graph != 0 {
		c.driver.GraphDestroy(graph)
	}
	return err
}

func (d *Device) enqueue(function handle, l launch) error {
	if l.blas != nil {
		return l.blas()
	}
	var pinner runtime.Pinner
	pinner.Pin(&l.arguments[0])
	defer pinner.Unpin()
	parameters := make([]unsafe.Pointer, len(l.arguments)+1)
	for i := range l.arguments {
		parameters[i] = unsafe.Pointer(&l.arguments[i])
	}
	code := d.card.driver.LaunchKernel(function, uint32(l.blocks), 1, 1, threads, 1, 1,
		0, d.stream, &parameters[0], nil)
	return d.card.check("launch the kernel "+l.name, code)
}

// Run does not wait for the card.
func (p *program) Run() error {
	if p.graph == 0 {
		return nil
	}
	c := p.device.card
	return c.do(func() error { return c.check("launch a graph", c.driver.GraphLaunch(p.graph, p.device.stream)) })
}

func (p *program) Free() {
	d := p.device
	if d.held[p] {
		delete(d.held, p)
		if p.graph != 0 {
			d.release(func() { d.card.driver.GraphExecDestroy(p.graph) })
		}
		p.graph = 0
		p.scratch.Free()
	}
}
