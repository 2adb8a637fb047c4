package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/hyptool/hyptool/nn/internal/device"
)

// blasLibrary is the part of cuBLAS that is used, described as in driver.
type blasLibrary struct {
	Create       func(blas *handle) status                            `symbol:"cublasCreate_v2"`
	Destroy      func(blas handle) status                             `symbol:"cublasDestroy_v2"`
	SetStream    func(blas, stream handle) status                     `symbol:"cublasSetStream_v2"`
	SetWorkspace func(blas handle, start handle, bytes uint64) status `symbol:"cublasSetWorkspace_v2"`

	Sgemm func(
		blas handle, transposeA, transposeB, m, n, k int32,
		alpha *float32, a handle, lda int32, b handle, ldb int32, beta *float32, c handle, ldc int32,
	) status `symbol:"cublasSgemm_v2"`
}

const (
	asStored   = 0 // CUBLAS_OP_N
	transposed = 1 // CUBLAS_OP_T
)

func wantsBLAS() bool { return os.Getenv("HYPTOOL_CUBLAS") != "off" }

// blasLibraries loads each version of cuBLAS when it is first asked for. A missing one is nil.
var blasLibraries = []func() *blasLibrary{lazyBLAS("13"), lazyBLAS("12"), lazyBLAS("11")}

func lazyBLAS(version string) func() *blasLibrary {
	return sync.OnceValue(func() *blasLibrary {
		library := new(blasLibrary)
		if err := bind(library, "libcublas.so."+version); err != nil {
			return nil
		}
		return library
	})
}

// blasWorkspaceBytes is what NVIDIA advises for Hopper. Without one, cuBLAS would allocate within each graph.
const blasWorkspaceBytes = 32 << 20

// startBLAS takes the latest cuBLAS that suits the driver and the card, if any does.
func (d *Device) startBLAS() {
	for i := 0; i < len(blasLibraries) && !d.UsesBLAS(); i++ {
		if library := blasLibraries[i](); library != nil {
			_ = d.card.do(func() error {
				if library.Create(&d.blas) == 0 {
					d.library = library
				}
				return nil
			})
		}
	}
	if !d.UsesBLAS() {
		return
	}
	workspace, err := allocate[float32](d, blasWorkspaceBytes/wordBytes)
	if err == nil {
		// Setting the stream resets the workspace, so it comes first.
		err = d.card.do(func() error {
			return blasError(cmp.Or(
				d.library.SetStream(d.blas, d.stream),
				d.library.SetWorkspace(d.blas, handle(workspace.start), blasWorkspaceBytes),
			))
		})
	}
	d.avoidsBLAS = err != nil
}

var errBLAS = errors.New("cuBLAS failed")

func blasError(code status) error {
	if code == 0 {
		return nil
	}
	return fmt.Errorf("%w with status %d", errBLAS, code)
}

func suitsBLAS(c device.Product) bool { return c.K > 0 && max(c.M, c.N, c.K) <= math.MaxInt32 }

// multiplyWithBLAS asks for Bᵀ·Aᵀ, since cuBLAS stores by columns and so sees each matrix transposed.
func (d *Device) multiplyWithBLAS(c device.Product, a, b, out address) error {
	opA, lda := int32(asStored), c.K
	if c.TransposeA {
		opA, lda = transposed, c.M
	}
	opB, ldb := int32(asStored), c.N
	if c.TransposeB {
		opB, ldb = transposed, c.K
	}
	one, zero := float32(1), float32(0)
	return blasError(d.library.Sgemm(d.blas, opB, opA, int32(c.N), int32(c.M), int32(c.K),
		&one, handle(b), int32(ldb), handle(a), int32(lda), &zero, handle(out), int32(c.N)))
}
