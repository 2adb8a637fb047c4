package cuda

import (
	"cmp"
	"runtime"
	"unsafe"

	"github.com/hyptool/hyptool/nn/internal/device"
)

// Device is a stream on a card, with its buffers and programs.
type Device struct {
	card   *Card
	stream handle
	// library is nil if there is no cuBLAS.
	library *blasLibrary
	blas    handle
	// avoidsBLAS says that cuBLAS has failed, so that new programs use our own kernel.
	avoidsBLAS bool
	// hasRecordedBLAS says that a program from before such a failure uses it.
	hasRecordedBLAS bool
	// held is what Close must free, since no garbage collector will.
	held map[interface{ Free() }]bool
}

func (c *Card) open(withBLAS bool) (*Device, error) {
	d := &Device{card: c, held: map[interface{ Free() }]bool{}}
	err := c.do(func() error { return c.check("make a stream", c.driver.StreamCreate(&d.stream, nonBlocking)) })
	if err != nil {
		return nil, err
	}
	if withBLAS {
		d.startBLAS()
	}
	return d, nil
}

// Name implements device.Device.
func (d *Device) Name() string { return d.card.String() }

// UsesBLAS reports whether products go through cuBLAS.
func (d *Device) UsesBLAS() bool { return d.library != nil && !d.avoidsBLAS }

// Kernels implements device.Device.
func (d *Device) Kernels() string {
	own := d.card.Architecture()
	switch {
	case d.UsesBLAS():
		return own + " and cuBLAS"
	case d.hasRecordedBLAS:
		return own + " and in part cuBLAS"
	}
	return own
}

// Close implements device.Device.
func (d *Device) Close() {
	d.release(func() {
		if d.library != nil {
			d.library.Destroy(d.blas)
		}
	})
	for thing := range d.held {
		thing.Free()
	}
	d.release(func() { d.card.driver.StreamDestroy(d.stream) })
}

// release gives something back once the stream is done with it. A failure leaves nothing to be done.
func (d *Device) release(giveBack func()) {
	_ = d.card.do(func() error {
		d.card.driver.StreamSynchronize(d.stream)
		giveBack()
		return nil
	})
}

type element interface{ float32 | int32 | byte }

// wordBytes is the size of a float32 and of an int32.
const wordBytes = 4

type buffer[T element] struct {
	device *Device
	start  address
	length int
}

func sizeOf[T element]() int { return int(unsafe.Sizeof(T(0))) }

func allocate[T element](d *Device, length int) (*buffer[T], error) {
	c := d.card
	b := &buffer[T]{device: d, length: length}
	// The driver refuses a size of 0.
	words := uint64(max(piecesOf(length*sizeOf[T](), wordBytes), 1))
	err := c.do(func() error {
		if err := c.check("allocate memory", c.driver.MemAlloc(&b.start, words*wordBytes)); err != nil {
			return err
		}
		d.held[b] = true
		return c.check("clear memory", c.driver.MemsetD32Async(b.start, 0, words, d.stream))
	})
	return b, err
}

// NewFloats implements device.Device.
func (d *Device) NewFloats(n int) (device.Floats, error) { return allocate[float32](d, n) }

// NewInts implements device.Device.
func (d *Device) NewInts(n int) (device.Ints, error) { return allocate[int32](d, n) }

// NewBytes implements device.Device.
func (d *Device) NewBytes(values []byte) (device.Bytes, error) {
	b, err := allocate[byte](d, len(values))
	if err != nil {
		return nil, err
	}
	return b, b.Write(values)
}

func (b *buffer[T]) Write(values []T) error {
	return b.transfer(values, func(host unsafe.Pointer, bytes uint64) status {
		return b.device.card.driver.MemcpyHtoDAsync(b.start, host, bytes, b.device.stream)
	})
}

func (b *buffer[T]) Read(values []T) error {
	return b.transfer(values, func(host unsafe.Pointer, bytes uint64) status {
		return b.device.card.driver.MemcpyDtoHAsync(host, b.start, bytes, b.device.stream)
	})
}

// transfer copies in the order of the stream, and waits: the driver may use the slice until
// then. So this is also where the failure of an earlier kernel shows.
func (b *buffer[T]) transfer(values []T, start func(host unsafe.Pointer, bytes uint64) status) error {
	c := b.device.card
	bytes := min(len(values), b.length) * sizeOf[T]()
	if bytes == 0 {
		return nil
	}
	var pinner runtime.Pinner
	pinner.Pin(&values[0])
	defer pinner.Unpin()
	return c.do(func() error {
		started := start(unsafe.Pointer(&values[0]), uint64(bytes))
		finished := c.driver.StreamSynchronize(b.device.stream)
		return c.check("run the network", cmp.Or(started, finished))
	})
}

func (b *buffer[T]) Free() {
	d := b.device
	if d.held[b] {
		delete(d.held, b)
		d.release(func() { d.card.driver.MemFree(b.start) })
		b.length = 0
	}
}

// addressOf returns where a buffer starts, or 0 for none.
func addressOf(of any) address {
	if of == nil {
		return 0
	}
	return of.(interface{ address() address }).address()
}

func (b *buffer[T]) address() address { return b.start }

func (a address) plus(words int) address { return a + address(words)*wordBytes }
