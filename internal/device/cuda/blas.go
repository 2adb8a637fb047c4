package cuda

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/hyptool/hyptool/internal/device"
)

// blasLibrary is the part of cuBLAS that is used, described as in driver.
type blasLibrary struct {
	Create       func(blas *handle) status                            `symbol:"cublasCreate_v2"`
	Destroy      func(blas handle) status                             `symbol:"cublasDestroy_v2"`
	SetStream    func(blas, stream handle) status                     `symbol:"cublasSetStream_v2"`
	SetWorkspace func(blas handle, start handle, bytes uint64) status `symbol:"cublasSetWorkspace_v2"`

	Sgemm func(blas handle, transposeA, transposeB, m, n, k int32, alpha *float32, a handle, lda int32, b handle, ldb int32, beta *float32, c handle, ldc int32) status `symbol:"cublasSgemm_v2"`
}

const (
	asStored   = 0 // CUBLAS_OP_N
	transposed = 1 // CUBLAS_OP_T
)

func wantsBLAS() bool { return os.Getenv("HYPTOOL_CUBLAS") != "off" }

// loadBLAS returns nil if there is no cuBLAS.
var loadBLAS = sync.OnceValue(func() *blasLibrary {
	for _, version := range []string{"13", "12", "11"} {
		if library := new(blasLibrary); bind(library, "libcublas.so."+version) == nil {
			return library
		}
	}
	return nil
})

// blasWorkspaceBytes is what NVIDIA advises for Hopper. Without one, cuBLAS would allocate within each graph.
const blasWorkspaceBytes = 32 << 20

// startBLAS leaves the products to our own kernel if cuBLAS is missing, or too new for the driver or the card.
func (d *Device) startBLAS() error {
	library := loadBLAS()
	if library == nil {
		return nil
	}
	workspace, err := allocate[float32](d, blasWorkspaceBytes/wordBytes)
	if err != nil {
		return err
	}
	return d.card.do(func() error {
		var blas handle
		if library.Create(&blas) != 0 {
			return nil
		}
		// Setting the stream resets the workspace, so it comes first.
		d.blas = blas
		return blasError(cmp.Or(library.SetStream(blas, d.stream), library.SetWorkspace(blas, handle(workspace.start), blasWorkspaceBytes)))
	})
}

func blasError(code status) error {
	if code == 0 {
		return nil
	}
	return fmt.Errorf("cuBLAS failed with status %d: set HYPTOOL_CUBLAS=off to do without it", code)
}

func suitsBLAS(c device.Product) bool { return c.K > 0 && max(c.M, c.N, c.K) <= math.MaxInt32 }

// multiplyWithBLAS asks for Bᵀ·Aᵀ, since cuBLAS stores by columns and so sees each matrix transposed.
func (d *Device) multiplyWithBLAS(c device.Product, a, b, out address) error {
	opA, lda, opB, ldb := int32(asStored), c.K, int32(asStored), c.N
	if c.TransposeA {
		opA, lda = transposed, c.M
	}
	if c.TransposeB {
		opB, ldb = transposed, c.K
	}
	one, zero := float32(1), float32(0)
	return blasError(loadBLAS().Sgemm(d.blas, opB, opA, int32(c.N), int32(c.M), int32(c.K),
		&one, handle(b), int32(ldb), handle(a), int32(lda), &zero, handle(out), int32(c.N)))
}
