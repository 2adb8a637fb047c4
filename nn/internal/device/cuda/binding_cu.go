//go:build cu

package cuda

// #cgo LDFLAGS: -lcuda
// #cgo linux CFLAGS: -I/usr/local/cuda/include -I/opt/cuda/include
// #include <cuda.h>
import "C"

import (
	"reflect"
	"unsafe"

	"gorgonia.org/cu"
)

// cast converts between a handle and the pointer, or the struct of one pointer, that stands for it.
func cast[To, From any](from From) To { return *(*To)(unsafe.Pointer(&from)) }

// codeOf undoes cu's wrapping of a CUresult, whose type it does not export.
func codeOf(err error) status {
	if err == nil {
		return 0
	}
	return status(reflect.ValueOf(err).Int())
}

func setHandle[T any](to *handle, from T, err error) status {
	*to = cast[handle](from)
	return codeOf(err)
}

func setNumber[To, From ~int | ~int32 | ~int64 | ~uint64 | ~uintptr](to *To, from From, err error) status {
	*to = To(from)
	return codeOf(err)
}

// bindDriver goes through gorgonia.org/cu, which has initialised the driver.
func bindDriver(d *driver) error {
	stream := cast[cu.Stream, handle]
	*d = driver{
		Init: func(uint32) status { return 0 },
		DeviceGetCount: func(count *int32) status {
			found, err := cu.NumDevices()
			return setNumber(count, found, err)
		},
		DeviceGet: func(device *int32, ordinal int32) status {
			found, err := cu.GetDevice(int(ordinal))
			return setNumber(device, found, err)
		},
		DeviceGetName: func(name *byte, size, device int32) status {
			found, err := cu.Device(device).Name()
			copy(unsafe.Slice(name, size-1), found)
			return codeOf(err)
		},
		DeviceTotalMem: func(bytes *uint64, device int32) status {
			found, err := cu.Device(device).TotalMem()
			return setNumber(bytes, found, err)
		},
		DeviceGetAttribute: func(value *int32, attribute, device int32) status {
			found, err := cu.Device(device).Attribute(cu.DeviceAttribute(attribute))
			return setNumber(value, found, err)
		},
		PrimaryCtxRetain: func(context *handle, device int32) status {
			found, err := cu.Device(device).RetainPrimaryCtx()
			return setHandle(context, found, err)
		},
		CtxSetCurrent: func(context handle) status { return codeOf(cu.SetCurrentContext(cast[cu.CUContext](context))) },
		ModuleLoadData: func(module *handle, ptx string) status {
			found, err := cu.LoadData(ptx)
			return setHandle(module, found, err)
		},
		ModuleGetFunction: func(function *handle, module handle, name string) status {
			found, err := cast[cu.Module](module).Function(name)
			return setHandle(function, found, err)
		},
		MemAlloc: func(start *address, bytes uint64) status {
			found, err := cu.MemAlloc(int64(bytes))
			return setNumber(start, found, err)
		},
		MemFree: func(start address) status { return codeOf(cu.MemFree(cu.DevicePtr(start))) },
		MemsetD32Async: func(start address, value uint32, words uint64, s handle) status {
			return codeOf(cu.MemsetD32Async(cu.DevicePtr(start), uint(value), int64(words), stream(s)))
		},
		MemcpyHtoDAsync: func(to address, from unsafe.Pointer, bytes uint64, s handle) status {
			return codeOf(cu.MemcpyHtoDAsync(cu.DevicePtr(to), from, int64(bytes), stream(s)))
		},
		MemcpyDtoHAsync: func(to unsafe.Pointer, from address, bytes uint64, s handle) status {
			return codeOf(cu.MemcpyDtoHAsync(to, cu.DevicePtr(from), int64(bytes), stream(s)))
		},
		StreamCreate: func(s *handle, flags uint32) status {
			found, err := cu.MakeStream(cu.StreamFlags(flags))
			return setHandle(s, found, err)
		},
		StreamDestroy:     func(s handle) status { return codeOf(new(stream(s)).Destroy()) },
		StreamSynchronize: func(s handle) status { return codeOf(stream(s).Synchronize()) },
		GraphDestroy:      func(graph handle) status { return codeOf(cast[cu.Graph](graph).Destroy()) },
		GraphExecDestroy:  func(executable handle) status { return codeOf(cast[cu.ExecGraph](executable).Destroy()) },
		LaunchKernel: func(
			function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, shared uint32,
			s handle, parameters, _ *unsafe.Pointer,
		) status {
			count := 0
			for unsafe.Slice(parameters, count+1)[count] != nil {
				count++
			}
			return codeOf(cast[cu.Function](function).Launch(
				int(gridX), int(gridY), int(gridZ), int(blockX), int(blockY), int(blockZ),
				int(shared), stream(s), unsafe.Slice(parameters, count)))
		},
	}
	bindWhatCuLacks(d)
	return nil
}

func bindWhatCuLacks(d *driver) {
	stream := cast[C.CUstream, handle]
	d.GetErrorName = func(code status, name **byte) status {
		return status(C.cuGetErrorName(C.CUresult(code), (**C.char)(unsafe.Pointer(name))))
	}
	d.StreamBeginCapture = func(s handle, mode int32) status {
		return status(C.cuStreamBeginCapture(stream(s), C.CUstreamCaptureMode(mode)))
	}
	d.StreamEndCapture = func(s handle, graph *handle) status {
		var made C.CUgraph
		code := C.cuStreamEndCapture(stream(s), &made)
		*graph = cast[handle](made)
		return status(code)
	}
	d.GraphInstantiate = func(executable *handle, graph handle, flags uint64) status {
		var made C.CUgraphExec
		code := C.cuGraphInstantiateWithFlags(&made, cast[C.CUgraph](graph), C.ulonglong(flags))
		*executable = cast[handle](made)
		return status(code)
	}
	d.GraphLaunch = func(executable, s handle) status {
		return status(C.cuGraphLaunch(cast[C.CUgraphExec](executable), stream(s)))
	}
}
