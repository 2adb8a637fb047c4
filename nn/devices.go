package nn

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/internal/device"
	"github.com/hyptool/hyptool/internal/device/cpu"
	"github.com/hyptool/hyptool/internal/device/cuda"
	"github.com/hyptool/hyptool/internal/sysmem"
)

var (
	// ErrOutOfMemory says that a network does not fit on the GPU or, on the CPU, in half of
	// the memory that the process may use.
	ErrOutOfMemory = device.ErrOutOfMemory
	// ErrUnknownDevice says that Options.Device is none of its choices.
	ErrUnknownDevice = errors.New("there is no such device")
)

const cpuName = "cpu"

func (o Options) isAuto() bool { return o.Device == "" || o.Device == "auto" }

func newCPU(threads int) device.Device { return cpu.New[float32](threads, sysmem.DefaultLimit()) }

func openDevice(options Options) (device.Device, error) {
	switch options.Device {
	case "", "auto", cpuName:
		return newCPU(options.Threads), nil
	case "cuda":
		return cuda.Open(0)
	}
	number, isGPU := strings.CutPrefix(options.Device, "cuda:")
	if ordinal, err := strconv.ParseUint(number, 10, 16); isGPU && err == nil {
		return cuda.Open(int(ordinal))
	}
	return nil, fmt.Errorf("%w as %.40q: give auto, cpu, cuda or cuda:N", ErrUnknownDevice, options.Device)
}
