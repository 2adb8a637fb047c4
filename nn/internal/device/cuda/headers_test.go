package cuda

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func toolkit(t *testing.T) string {
	folder := os.Getenv("HYPTOOL_CUDA_TOOLKIT")
	if folder == "" {
		t.Skip("needs NVIDIA's headers: see make test-cuda-emulated")
	}
	return folder
}

// signatureCheck describes a C parameter as parameterCode does a Go one: its size, or for
// a pointer, 100 plus the size of what it points to if that is a number or a pointer.
const signatureCheck = `
#include <cublas_v2.h>
#include <cuda.h>
#include <string_view>
#include <type_traits>
#include <utility>
template <typename T> constexpr int code = sizeof(T);
template <typename T> constexpr int code<T*> =
  100 + sizeof(std::conditional_t<std::is_scalar_v<T>, T, char>) * std::is_scalar_v<T>;
template <typename R, typename... P> constexpr auto codes(R (*)(P...)) {
  return std::integer_sequence<int, code<R>, code<P>...>{};
}
#define TEXT(name) #name
#define SYMBOL(name) std::string_view(TEXT(name))
`

func parameterCode(symbol string, position int, parameter reflect.Type) int {
	isMatrix := symbol == "cublasSgemm_v2" && position > 0
	switch {
	case parameter == reflect.TypeFor[handle]() && isMatrix:
		return 104
	case parameter.Kind() == reflect.String && symbol == "cuModuleGetFunction":
		return 101
	case parameter == reflect.TypeFor[handle](),
		parameter.Kind() == reflect.UnsafePointer,
		parameter.Kind() == reflect.String:
		return 100
	case parameter.Kind() == reflect.Pointer:
		return 100 + int(parameter.Elem().Size())
	}
	return int(parameter.Size())
}

// TestTheBindingAgreesWithTheHeaders has the compiler check it, since the emulator could share a mistake.
func TestTheBindingAgreesWithTheHeaders(t *testing.T) {
	include, source := filepath.Join(toolkit(t), "include"), signatureCheck
	for _, table := range []reflect.Type{reflect.TypeFor[driver](), reflect.TypeFor[blasLibrary]()} {
		for field := range table.Fields() {
			symbol, codes := field.Tag.Get("symbol"), fmt.Sprint(field.Type.Out(0).Size())
			for position := range field.Type.NumIn() {
				codes += fmt.Sprint(", ", parameterCode(symbol, position, field.Type.In(position)))
			}
			source += fmt.Sprintf(
				"static_assert(std::is_same_v<decltype(codes(%s)), std::integer_sequence<int, %s>>);\n",
				symbol,
				codes,
			)
			source += fmt.Sprintf("static_assert(SYMBOL(%s) == %q);\n", strings.TrimSuffix(symbol, "_v2"), symbol)
		}
	}
	for name, value := range map[string]int{
		"CUDA_SUCCESS": 0, "CUBLAS_STATUS_SUCCESS": 0, "CUDA_ERROR_OUT_OF_MEMORY": errorOutOfMemory,
		"CUDA_ERROR_STUB_LIBRARY": errorStubLibrary, "CUDA_ERROR_NO_DEVICE": errorNoDevice,
		"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR": capabilityMajor,
		"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR": capabilityMinor,
		"CU_STREAM_NON_BLOCKING":                       nonBlocking, "CU_STREAM_CAPTURE_MODE_RELAXED": captureRelaxed,
		"CUBLAS_OP_N": asStored, "CUBLAS_OP_T": transposed,
	} {
		source += fmt.Sprintf("static_assert(%s == %d);\n", name, value)
	}
	compiler := exec.Command("g++", "-std=c++17", "-fsyntax-only", "-I"+include, "-xc++", "-")
	compiler.Stdin = strings.NewReader(source)
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestNVIDIAsStubsHaveEverySymbol(t *testing.T) {
	for library, table := range map[string]reflect.Type{
		"libcuda.so": reflect.TypeFor[driver](), "libcublas.so": reflect.TypeFor[blasLibrary](),
	} {
		stub, err := elf.Open(filepath.Join(toolkit(t), "lib", "stubs", library))
		if err != nil {
			t.Fatal(err)
		}
		defer stub.Close()
		symbols, err := stub.DynamicSymbols()
		for field := range table.Fields() {
			if !slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == field.Tag.Get("symbol") }) {
				t.Errorf("%s lacks %s (%v)", library, field.Tag.Get("symbol"), err)
			}
		}
	}
}
