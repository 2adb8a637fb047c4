package nn

import (
	"cmp"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/system/sysmem"
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/device/cpu"
	"github.com/hyptool/hyptool/nn/internal/device/cuda"
	"github.com/hyptool/hyptool/nn/internal/vector"
)

var (
	// ErrOutOfMemory says that a network does not fit on the GPU or, on the CPU, in Options.Memory.
	ErrOutOfMemory = fault.ErrMemoryLimit
	// ErrUnknownDevice says that Options.Device is none of its choices.
	ErrUnknownDevice = fault.Unusablef("there is no such device")
)

const cpuName = "cpu"

func (o Options) isAuto() bool { return o.Device == "" || o.Device == "auto" }

func newCPU(options Options) device.Device {
	return cpu.New[float32](options.Threads, cmp.Or(options.Memory, sysmem.DefaultLimit()))
}

func openDevice(options Options) (device.Device, error) {
	if options.Memory < 0 {
		return nil, fault.Unusablef("Options.Memory is %d, and must not be negative", options.Memory)
	}
	switch options.Device {
	case "", "auto", cpuName:
		return newCPU(options), nil
	case "cuda":
		return cuda.Open(0)
	}
	number, isGPU := strings.CutPrefix(options.Device, "cuda:")
	ordinal, err := strconv.ParseUint(number, 10, 16)
	if isGPU && err == nil {
		return cuda.Open(int(ordinal))
	}
	return nil, fmt.Errorf("%w as %.40q: give auto, cpu, cuda or cuda:N", ErrUnknownDevice, options.Device)
}

// DeviceInfo describes a processor that networks can run on.
type DeviceInfo struct {
	// Device is its name in Options.Device.
	Device string `json:"device"`
	Name   string `json:"name"`
	// Memory is what a network may take, in bytes.
	Memory  uint64 `json:"memory"`
	Kernels string `json:"kernels"`
	// IsDefault marks the choice of "auto" for large work.
	IsDefault bool `json:"default"`
	// Error says why a GPU failed its trial.
	Error string `json:"error,omitempty"`
}

// Devices lists the CPU, and then each NVIDIA GPU after a small trial on it. If there is no
// GPU, noGPU says why.
func Devices() (devices []DeviceInfo, noGPU error) {
	devices = append(devices, DeviceInfo{
		Device:  cpuName,
		Name:    fmt.Sprintf("%s, %d threads", runtime.GOARCH, runtime.GOMAXPROCS(0)),
		Memory:  uint64(sysmem.DefaultLimit()),
		Kernels: CPUKernels(),
	})
	cards, noGPU := cuda.Cards()
	for _, card := range cards {
		devices = append(devices, describeCard(card))
	}
	offered, _ := cuda.Offered()
	if offered != nil && devices[1].Error == "" {
		devices[1].IsDefault = true
	} else {
		devices[0].IsDefault = true
	}
	return devices, noGPU
}

func describeCard(card *cuda.Card) DeviceInfo {
	info := DeviceInfo{
		Device:  fmt.Sprint("cuda:", card.Ordinal),
		Name:    card.Name,
		Memory:  card.Bytes,
		Kernels: card.Architecture(),
	}
	gpu, err := cuda.Open(card.Ordinal)
	if err != nil {
		info.Error = err.Error()
		return info
	}
	defer gpu.Close()
	info.Kernels = gpu.Kernels()
	return info
}

// CPUKernels names the instructions that networks use on this CPU, such as "avx2". Other
// kernels round differently.
func CPUKernels() string { return vector.Fastest[float32]().Name }

// UnusableGPU says why "auto" must pass over this machine's GPU or its driver. It is nil if
// the GPU can be used, or if there is none.
func UnusableGPU() error {
	_, err := cuda.Offered()
	return err
}
