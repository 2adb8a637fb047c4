# The CUDA kernels: compiling them, and testing them with and without a GPU. See docs/gpu.md.

CUDA ?= $(TOOLS)/cuda
CUDA_TARGET := $(CUDA)/targets/x86_64-linux
CUDA_PACKAGE := nn/internal/device/cuda
KERNELS := $(CUDA_PACKAGE)/kernels
EMULATOR := $(TOOLS)/emulator
BUNDLE := bin/gpu-check

.PHONY: ptx check-ptx test-cuda-emulated gpu-check

# The same compiler gives the same PTX. Of cuBLAS, only the headers and the stub are needed.
$(CUDA_TARGET)/include/cublas_v2.h:
	$(INSTALL) $(CUDA) cuda-version=12.9 cuda-driver-dev cuda-cudart-dev cuda-crt-dev_linux-64 \
		cuda-nvcc-tools=12.9.86 cuda-nvvm-tools=12.9.86 cuda-nvvm-impl=12.9.86 cuda-nvcc-dev_linux-64=12.9.86
	$(subst create,install,$(INSTALL)) $(CUDA) --no-deps libcublas-dev=12.9

# A driver refuses PTX that names a later version than its own. The kernels use nothing
# newer than 7.0, of CUDA 11, and ptxas holds them to that.
ptx: $(CUDA_TARGET)/include/cublas_v2.h
	go generate ./$(CUDA_PACKAGE)
	set -e; cd $(KERNELS); for source in *.cu; do \
		$(CUDA)/bin/nvcc -ptx -arch=compute_60 -Wno-deprecated-gpu-targets -diag-suppress 177 -Werror all-warnings $$source; \
		sed -i 's/^\.version .*/.version 7.0/' $${source%.cu}.ptx; \
	done

check-ptx: ptx
	git diff --exit-code --stat -- $(KERNELS)/formulas.cu '$(KERNELS)/*.ptx'
	set -e; for ptx in $(KERNELS)/*.ptx; do for card in sm_60 sm_90; do \
		$(CUDA)/bin/ptxas -arch=$$card $$ptx -o /dev/null; \
	done; done

$(EMULATOR)/libcuda.so.1: $(wildcard $(KERNELS)/*.cu* $(CUDA_PACKAGE)/testdata/emulator/*) $(CUDA_TARGET)/include/cublas_v2.h
	mkdir -p $(EMULATOR)
	sed -n 's/^KERNEL(\([a-z0-9_]*\)).*/LISTED(\1)/p' $(KERNELS)/*.cu >$(EMULATOR)/kernel_names.inc
	g++ -std=c++17 -O1 -fPIC -shared -fcf-protection=none -Wl,-soname,libcuda.so.1 -I$(CUDA_TARGET)/include -I$(EMULATOR) \
		$(CUDA_PACKAGE)/testdata/emulator/driver.cpp -o $@
	ln -sf libcuda.so.1 $(EMULATOR)/libcublas.so.13

# gorgonia.org/cu links to many functions that nothing here calls, and the emulator lacks.
test-cuda-emulated: export CGO_CFLAGS = -O2 -I$(CUDA_TARGET)/include -Wno-deprecated-declarations
test-cuda-emulated: export CGO_LDFLAGS = -L$(CUDA_TARGET)/lib/stubs -Wl,-z,lazy
test-cuda-emulated: TEST = HYPTOOL_GPU=emulated HYPTOOL_CUDA_TOOLKIT=$(CUDA_TARGET) go test -count=1 -exec 'env LD_LIBRARY_PATH=$(EMULATOR)'
test-cuda-emulated: check-ptx $(EMULATOR)/libcuda.so.1
	CGO_ENABLED=0 $(TEST) ./$(CUDA_PACKAGE)
	CGO_ENABLED=0 $(TEST) ./cmd/hyptool -run GPU
	go vet -tags cu ./$(CUDA_PACKAGE)
	$(TEST) -tags cu ./$(CUDA_PACKAGE)

# One archive for a machine with a GPU, and neither Go nor a network. Pubmed goes in if it is at hand.
gpu-check:
	rm -rf $(BUNDLE) && mkdir -p $(BUNDLE)/peers $(BUNDLE)/data/planetoid
	CGO_ENABLED=0 go build -trimpath -ldflags=-s -o $(BUNDLE)/hyptool ./cmd/hyptool
	CGO_ENABLED=0 go test -c -trimpath -ldflags=-s -o $(BUNDLE)/parity ./$(CUDA_PACKAGE)
	cp bench/gpu.py bench/measure.py $(BUNDLE) && cp bench/peers/torch_*.py $(BUNDLE)/peers
	cp $(HYPTOOL_DATA)/planetoid/ind.pubmed.* $(BUNDLE)/data/planetoid || echo 'Pubmed is left out: set HYPTOOL_DATA'
	chmod -R u+w $(BUNDLE) && tar -C bin -czf $(BUNDLE).tar.gz gpu-check
	test $$(wc -c <$(BUNDLE).tar.gz) -lt 30000000
