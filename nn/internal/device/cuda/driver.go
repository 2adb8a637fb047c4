package cuda

import (
	"fmt"
	"unsafe"
)

// handle is a context, module, function, stream or graph of the driver's.
type handle uintptr

// address is a CUdeviceptr.
type address uint64

// status is a CUresult or a cublasStatus_t; 0 is success.
type status int32

// driver is the part of NVIDIA's driver API that is used, as a binding provides it. A tag
// is the symbol that cuda.h makes of the function's name. All are in CUDA 11.4. A test
// holds each signature, and each constant below, against the header.
type driver struct {
	Init         func(flags uint32) status             `symbol:"cuInit"`
	GetErrorName func(code status, name **byte) status `symbol:"cuGetErrorName"`

	DeviceGetCount     func(count *int32) status                          `symbol:"cuDeviceGetCount"`
	DeviceGet          func(device *int32, ordinal int32) status          `symbol:"cuDeviceGet"`
	DeviceGetName      func(name *byte, size, device int32) status        `symbol:"cuDeviceGetName"`
	DeviceTotalMem     func(bytes *uint64, device int32) status           `symbol:"cuDeviceTotalMem_v2"`
	DeviceGetAttribute func(value *int32, attribute, device int32) status `symbol:"cuDeviceGetAttribute"`

	PrimaryCtxRetain func(context *handle, device int32) status `symbol:"cuDevicePrimaryCtxRetain"`
	CtxSetCurrent    func(context handle) status                `symbol:"cuCtxSetCurrent"`

	ModuleLoadData    func(module *handle, ptx string) status                   `symbol:"cuModuleLoadData"`
	ModuleGetFunction func(function *handle, module handle, name string) status `symbol:"cuModuleGetFunction"`

	MemAlloc func(start *address, bytes uint64) status `symbol:"cuMemAlloc_v2"`
	MemFree  func(start address) status                `symbol:"cuMemFree_v2"`

	MemsetD32Async  func(start address, value uint32, words uint64, s handle) status     `symbol:"cuMemsetD32Async"`
	MemcpyHtoDAsync func(to address, from unsafe.Pointer, bytes uint64, s handle) status `symbol:"cuMemcpyHtoDAsync_v2"`
	MemcpyDtoHAsync func(to unsafe.Pointer, from address, bytes uint64, s handle) status `symbol:"cuMemcpyDtoHAsync_v2"`

	StreamCreate       func(stream *handle, flags uint32) status `symbol:"cuStreamCreate"`
	StreamDestroy      func(stream handle) status                `symbol:"cuStreamDestroy_v2"`
	StreamSynchronize  func(stream handle) status                `symbol:"cuStreamSynchronize"`
	StreamBeginCapture func(stream handle, mode int32) status    `symbol:"cuStreamBeginCapture_v2"`
	StreamEndCapture   func(stream handle, graph *handle) status `symbol:"cuStreamEndCapture"`

	GraphInstantiate func(executable *handle, graph handle, flags uint64) status `symbol:"cuGraphInstantiateWithFlags"`
	GraphLaunch      func(executable, stream handle) status                      `symbol:"cuGraphLaunch"`
	GraphDestroy     func(graph handle) status                                   `symbol:"cuGraphDestroy"`
	GraphExecDestroy func(executable handle) status                              `symbol:"cuGraphExecDestroy"`

	// parameters ends with a nil, which tells a binding their number.
	LaunchKernel func(
		function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32,
		stream handle, parameters, extra *unsafe.Pointer,
	) status `symbol:"cuLaunchKernel"`
}

const (
	errorOutOfMemory = 2   // CUDA_ERROR_OUT_OF_MEMORY
	errorStubLibrary = 34  // CUDA_ERROR_STUB_LIBRARY
	errorNoDevice    = 100 // CUDA_ERROR_NO_DEVICE
	capabilityMajor  = 75  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
	capabilityMinor  = 76  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
	nonBlocking      = 1   // CU_STREAM_NON_BLOCKING
	captureRelaxed   = 2   // CU_STREAM_CAPTURE_MODE_RELAXED
)

// check returns nil for success.
func (d *driver) check(doing string, code status) error {
	if code == 0 {
		return nil
	}
	var text *byte
	name := fmt.Sprint("error ", code)
	if d.GetErrorName(code, &text) == 0 && text != nil {
		name = goString(text)
	}
	return fmt.Errorf("the NVIDIA driver could not %s (%s)", doing, name)
}

func goString(text *byte) string {
	length := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(text), length)) != 0 {
		length++
	}
	return string(unsafe.Slice(text, length))
}
