// Package cuda is the device for NVIDIA GPUs. It needs only the driver: the kernels are
// embedded as PTX, which the driver compiles. It uses cuBLAS where that can be loaded.
//
// A list of calls is captured as one CUDA graph, since the steps of small networks are
// bound by the cost of launches.
package cuda

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/nn/internal/device"
)

//go:generate go run ./gen

//go:embed kernels/*.ptx
var modules embed.FS

// leastCapability is that of the PTX, as cuda.mk compiles it.
const leastCapability = 6

// Card is a GPU. Its context and its kernels last as long as the process.
type Card struct {
	Ordinal int
	Name    string
	Bytes   uint64
	// Major and Minor are its compute capability.
	Major, Minor int32

	driver  *driver
	id      int32
	start   func() error
	context handle
	// lock is held alone while a graph is captured, which the calls of other threads could spoil.
	lock    sync.RWMutex
	modules map[string]handle
}

func (c *Card) String() string { return fmt.Sprintf("cuda:%d (%s)", c.Ordinal, c.Name) }

// Architecture is the compute capability as NVIDIA's compiler spells it, such as "sm_90".
func (c *Card) Architecture() string { return fmt.Sprintf("sm_%d%d", c.Major, c.Minor) }

// Cards returns the GPUs that the driver shows, at least one, or says why there are none.
var Cards = sync.OnceValues(func() ([]*Card, error) {
	d := new(driver)
	if err := bindDriver(d); err != nil {
		return nil, fmt.Errorf("there is no usable NVIDIA driver: %w", err)
	}
	var count int32
	code := d.Init(0)
	if code == 0 {
		code = d.DeviceGetCount(&count)
	}
	switch {
	case code == errorStubLibrary:
		return nil, absence{errors.New("there is no usable NVIDIA driver: libcuda.so.1 is the toolkit's stub")}
	case code == errorNoDevice || code == 0 && count == 0:
		return nil, absence{errors.New("the NVIDIA driver shows no GPU")}
	case code != 0:
		return nil, d.check("start", code)
	}
	cards := make([]*Card, count)
	for ordinal := range cards {
		c := &Card{Ordinal: ordinal, driver: d, modules: map[string]handle{}}
		name := make([]byte, 256)
		code := cmp.Or(
			d.DeviceGet(&c.id, int32(ordinal)),
			d.DeviceGetName(&name[0], int32(len(name)), c.id),
			d.DeviceTotalMem(&c.Bytes, c.id),
			d.DeviceGetAttribute(&c.Major, capabilityMajor, c.id),
			d.DeviceGetAttribute(&c.Minor, capabilityMinor, c.id),
		)
		if code != 0 {
			return nil, d.check("describe a GPU", code)
		}
		c.Name = goString(&name[0])
		c.start = sync.OnceValue(c.startOnce)
		cards[ordinal] = c
	}
	return cards, nil
})

// Open returns a device on the GPU of that number.
func Open(ordinal int) (*Device, error) {
	cards, err := Cards()
	if err != nil {
		return nil, err
	}
	if ordinal >= len(cards) {
		return nil, fmt.Errorf("there is no cuda:%d: the NVIDIA driver shows %d, numbered from 0", ordinal, len(cards))
	}
	if err := cards[ordinal].start(); err != nil {
		return nil, err
	}
	return cards[ordinal].open(wantsBLAS())
}

func (c *Card) checkCapability() error {
	if c.Major < leastCapability {
		return fmt.Errorf("%v has compute capability %d.%d, and the kernels need %d.0",
			c, c.Major, c.Minor, leastCapability)
	}
	return nil
}

func (c *Card) startOnce() error {
	if err := c.checkCapability(); err != nil {
		return err
	}
	if err := c.check("make a context", c.driver.PrimaryCtxRetain(&c.context, c.id)); err != nil {
		return err
	}
	if err := c.inContext(&c.lock, c.loadModules); err != nil {
		return err
	}
	return c.tryProduct()
}

// tryProduct finds a GPU that cannot run the kernels before any work is given to it.
func (c *Card) tryProduct() error {
	d, err := c.open(wantsBLAS())
	if err != nil {
		return err
	}
	defer d.Close()
	factor, errFactor := d.NewFloats(2)
	square, errSquare := d.NewFloats(1)
	first, errFirst := d.NewInts(1)
	if err := cmp.Or(errFactor, errSquare, errFirst); err != nil {
		return err
	}
	// The product may go through cuBLAS, so the Gather makes sure that one of our own kernels runs too.
	program, err := d.Record([]device.Call{
		device.Product{M: 1, N: 1, K: 2, A: factor, B: factor, Out: square},
		device.Gather{Rows: 1, Width: 1, Indices: first, In: square, Out: factor},
	})
	if err != nil {
		return err
	}
	values := []float32{3, 4}
	err = cmp.Or(factor.Write(values), program.Run(), factor.Read(values))
	if err == nil && values[0] != 25 {
		return fmt.Errorf("%v gives %v for 3² + 4²", c, values[0])
	}
	return err
}

func (c *Card) check(doing string, code status) error {
	if code == errorOutOfMemory {
		return fmt.Errorf("%w on %v: use a smaller network, another GPU, or Options.Device=cpu",
			fault.ErrMemoryLimit, c)
	}
	return c.driver.check(doing, code)
}

// inContext makes driver calls. A context is current on one thread, so the goroutine stays on that.
func (c *Card) inContext(lock sync.Locker, calls func() error) error {
	lock.Lock()
	defer lock.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := c.check("use its context", c.driver.CtxSetCurrent(c.context)); err != nil {
		return err
	}
	return calls()
}

func (c *Card) do(calls func() error) error { return c.inContext(c.lock.RLocker(), calls) }

func (c *Card) loadModules() error {
	for _, name := range []string{"formulas", "images", "matrices"} {
		var module handle
		ptx, err := modules.ReadFile("kernels/" + name + ".ptx")
		if err == nil {
			err = c.check("compile the kernels", c.driver.ModuleLoadData(&module, string(ptx)))
		}
		if err != nil {
			return err
		}
		c.modules[name] = module
	}
	return nil
}
