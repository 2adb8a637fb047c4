// A test double of libcuda.so.1 and of cuBLAS, which runs the real kernel source on the
// host. It proves the kernels' logic and the use of the driver: not the PTX, real races
// or speed. Its functions are declared by NVIDIA's headers, which also give them their
// versioned symbols, and it refuses what NVIDIA documents as errors.
//
// EMULATED_GPUS, EMULATED_MEMORY, EMULATED_CAPABILITY and EMULATED_CUBLAS_LIMIT describe the machine.
// EMULATED_INIT_ERROR breaks the driver, and EMULATED_WRONG_ROWS the products that have so many rows.
#include <cublas_v2.h>
#include <cuda.h>
#include <sys/mman.h>

#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#undef __shared__
#include "threads.h"

#include "../../kernels/formulas.cu"
#include "../../kernels/images.cu"
#include "../../kernels/matrices.cu"

using Work = std::function<void()>;

struct CUctx_st {};
struct CUmod_st { std::string ptx; };
struct CUfunc_st { std::function<Work(void**)> withArguments; };
struct CUgraph_st { std::vector<Work> work; };
struct CUgraphExec_st { std::vector<Work> work; };

// Work waits until the stream is synchronised, so that a missing wait gives a wrong result.
struct CUstream_st {
  std::vector<Work> pending;
  CUgraph capture = nullptr;

  void add(Work work) { (capture ? capture->work : pending).push_back(work); }
};

template <typename... Parameters>
static CUfunc_st functionOf(void (*kernel)(Parameters...)) {
  static_assert(((sizeof(Parameters) == 8) && ...), "each parameter takes eight bytes");
  return {[kernel](void** values) -> Work {
    std::tuple<Parameters...> arguments{*(Parameters*)*values++...};
    return [=] { std::apply(kernel, arguments); };
  }};
}

static std::map<std::string, CUfunc_st> kernels = {
#define LISTED(name) {#name, functionOf(name)},
#include "kernel_names.inc"
};

static long setting(const char* name, long otherwise) { return getenv(name) ? atol(getenv(name)) : otherwise; }
static long cardCount() { return setting("EMULATED_GPUS", 1); }
static size_t cardBytes() { return setting("EMULATED_MEMORY", 1L << 29); }

static std::mutex turn;
static bool isStarted;
static thread_local CUcontext current;
static std::map<CUdeviceptr, size_t> allocations;
static size_t allocated;

#define REQUIRE(holds, error) if (!(holds)) return CUDA_ERROR_##error
#define STARTED std::lock_guard<std::mutex> guard(turn); REQUIRE(isStarted, NOT_INITIALIZED)
#define ON_CARD(card) STARTED; REQUIRE(card >= 0 && card < cardCount(), INVALID_DEVICE)
#define IN_CONTEXT STARTED; REQUIRE(current, INVALID_CONTEXT)

static bool isAllocated(CUdeviceptr start, size_t bytes) {
  auto found = allocations.upper_bound(start);
  return found != allocations.begin() && (--found, start + bytes <= found->first + found->second);
}

CUresult cuInit(unsigned flags) {
  REQUIRE(flags == 0, INVALID_VALUE);
  REQUIRE(cardCount() > 0, NO_DEVICE);
  if (long error = setting("EMULATED_INIT_ERROR", 0)) return (CUresult)error;
  isStarted = true;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult, const char** name) { *name = "CUDA_ERROR_EMULATED"; return CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int* count) { STARTED; *count = cardCount(); return CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* card, int ordinal) { ON_CARD(ordinal); *card = ordinal; return CUDA_SUCCESS; }
CUresult cuDeviceGetName(char* name, int size, CUdevice card) { ON_CARD(card); snprintf(name, size, "Emulated GPU"); return CUDA_SUCCESS; }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice card) { ON_CARD(card); *bytes = cardBytes(); return CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice card) {
  ON_CARD(card);
  bool isMajor = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  REQUIRE(isMajor || attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, INVALID_VALUE);
  *value = isMajor ? setting("EMULATED_CAPABILITY", 86) / 10 : setting("EMULATED_CAPABILITY", 86) % 10;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice card) { ON_CARD(card); *context = new CUctx_st; return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { STARTED; current = context; return CUDA_SUCCESS; }

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  IN_CONTEXT;
  REQUIRE(strstr((const char*)image, "\n.target sm_"), INVALID_IMAGE);
  *module = new CUmod_st{(const char*)image};
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  IN_CONTEXT;
  REQUIRE(kernels.count(name) && module->ptx.find(".entry " + std::string(name) + "(") != std::string::npos, NOT_FOUND);
  *function = &kernels[name];
  return CUDA_SUCCESS;
}

// An allocation starts as NaNs, and ends at a page that faults.
constexpr size_t page = 4096;

static size_t inPages(size_t bytes) { return (bytes + page - 1) / page * page; }

CUresult cuMemAlloc(CUdeviceptr* start, size_t bytes) {
  IN_CONTEXT;
  REQUIRE(bytes > 0, INVALID_VALUE);
  REQUIRE(bytes <= cardBytes() - allocated, OUT_OF_MEMORY);
  char* pages = (char*)mmap(nullptr, inPages(bytes) + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(pages != MAP_FAILED && mprotect(pages, inPages(bytes), PROT_READ | PROT_WRITE) == 0, OUT_OF_MEMORY);
  memset(pages, 0xff, inPages(bytes));
  *start = (CUdeviceptr)pages + inPages(bytes) - bytes;
  allocations[*start] = bytes, allocated += bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr start) {
  IN_CONTEXT;
  if (!allocations.count(start)) emulator::fail("freed what is not allocated");
  munmap((void*)(start / page * page), inPages(allocations[start]) + page);
  allocated -= allocations[start], allocations.erase(start);
  return CUDA_SUCCESS;
}

CUresult cuMemsetD32Async(CUdeviceptr start, unsigned value, size_t words, CUstream stream) {
  IN_CONTEXT;
  REQUIRE(isAllocated(start, 4 * words), INVALID_VALUE);
  stream->add([=] { std::fill_n((unsigned*)start, words, value); });
  return CUDA_SUCCESS;
}

static CUresult copy(void* to, const void* from, CUdeviceptr onCard, size_t bytes, CUstream stream) {
  IN_CONTEXT;
  REQUIRE(isAllocated(onCard, bytes), INVALID_VALUE);
  stream->add([=] { memcpy(to, from, bytes); });
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) { return copy((void*)to, from, to, bytes, stream); }
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) { return copy(to, (void*)from, from, bytes, stream); }

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  IN_CONTEXT;
  REQUIRE(flags == CU_STREAM_DEFAULT || flags == CU_STREAM_NON_BLOCKING, INVALID_VALUE);
  *stream = new CUstream_st;
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) { IN_CONTEXT; delete stream; return CUDA_SUCCESS; }

CUresult cuStreamSynchronize(CUstream stream) {
  IN_CONTEXT;
  REQUIRE(!stream->capture, STREAM_CAPTURE_UNSUPPORTED);
  for (Work& work : stream->pending) work();
  stream->pending.clear();
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY, unsigned blockZ,
                        unsigned sharedBytes, CUstream stream, void** parameters, void** extra) {
  IN_CONTEXT;
  REQUIRE(gridX > 0 && gridX < 1u << 31 && gridY == 1 && gridZ == 1 && !extra, INVALID_VALUE);
  REQUIRE(blockX == emulator::blockSize && blockY == 1 && blockZ == 1 && sharedBytes == 0, INVALID_VALUE);
  stream->add([gridX, kernel = function->withArguments(parameters)] { emulator::runGrid(gridX, kernel); });
  return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  IN_CONTEXT;
  REQUIRE(stream && !stream->capture && mode <= CU_STREAM_CAPTURE_MODE_RELAXED, ILLEGAL_STATE);
  stream->capture = new CUgraph_st;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  IN_CONTEXT;
  REQUIRE(stream->capture, ILLEGAL_STATE);
  *graph = stream->capture, stream->capture = nullptr;
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  IN_CONTEXT;
  REQUIRE(flags == 0, INVALID_VALUE);
  *executable = new CUgraphExec_st{graph->work};
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  IN_CONTEXT;
  for (Work& work : executable->work) stream->add(work);
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) { IN_CONTEXT; delete graph; return CUDA_SUCCESS; }
CUresult cuGraphExecDestroy(CUgraphExec executable) { IN_CONTEXT; delete executable; return CUDA_SUCCESS; }

struct cublasContext { CUstream stream; void* workspace; };

cublasStatus_t cublasCreate(cublasHandle_t* blas) {
  if (!current) return CUBLAS_STATUS_NOT_INITIALIZED;
  *blas = new cublasContext{};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t blas) { delete blas; return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetStream(cublasHandle_t blas, cudaStream_t stream) { *blas = {stream, nullptr}; return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetWorkspace(cublasHandle_t blas, void* start, size_t) { blas->workspace = start; return CUBLAS_STATUS_SUCCESS; }

// As in the reference BLAS, matrices are stored by columns.
cublasStatus_t cublasSgemm(cublasHandle_t blas, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, const float* alpha,
                           const float* a, int lda, const float* b, int ldb, const float* beta, float* c, int ldc) {
  std::lock_guard<std::mutex> guard(turn);
  if (!current || !blas->stream || !blas->workspace) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (m > setting("EMULATED_CUBLAS_LIMIT", m)) return CUBLAS_STATUS_ARCH_MISMATCH;
  bool isPlainA = opA == CUBLAS_OP_N, isPlainB = opB == CUBLAS_OP_N;
  if (lda < std::max(1, isPlainA ? m : k) || ldb < std::max(1, isPlainB ? k : n) || ldc < std::max(1, m)) return CUBLAS_STATUS_INVALID_VALUE;
  blas->stream->add([=, scale = *alpha * (n == setting("EMULATED_WRONG_ROWS", -1) ? 1.5f : 1), keep = *beta] {
    for (long j = 0; j < n; j++) {
      for (long i = 0; i < m; i++) {
        double sum = 0;
        for (long l = 0; l < k; l++) sum += a[isPlainA ? i + l * lda : l + i * lda] * b[isPlainB ? l + j * ldb : j + l * ldb];
        c[i + j * ldc] = scale * sum + (keep == 0 ? 0 : keep * c[i + j * ldc]);
      }
    }
  });
  return CUBLAS_STATUS_SUCCESS;
}
