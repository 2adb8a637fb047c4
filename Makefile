# The reference graphs, for `make bench`: see docs/performance.md.
HYPTOOL_DATA ?= ../shared/data
# The parts of the benchmark to run; empty means all.
PARTS ?=

TOOLS := $(CURDIR)/.tools
LINT := $(TOOLS)/lint/bin
SAGE ?= $(TOOLS)/sage/bin/python
TORCH ?= $(TOOLS)/torch/bin/python
GENSIM ?= $(TOOLS)/gensim/bin/python
READERS ?= $(TOOLS)/readers/bin/python
# The Python that builds and tests our package.
PACKAGER ?= $(TOOLS)/python/bin/python
INSTALL := micromamba create --yes --quiet --override-channels --channel conda-forge --prefix
GENERATOR := tools/assembly

.PHONY: build dist test test-python test-race test-purego test-scripts test-readers test-slurm lint generate check-generated cross-build bench

# The tag leaves out urfave/cli's writer of man pages, which takes a twentieth of the start-up.
build:
	CGO_ENABLED=0 go build -tags urfave_cli_no_docs -o bin/hyptool ./cmd/hyptool

# Archives and wheels in dist/. PLATFORMS may choose some, as in linux/amd64.
dist: $(PACKAGER)
	tools/dist.sh $(PACKAGER) $(PLATFORMS)

test:
	go test ./...

# Under the race detector, package gromov comes near Go's limit of ten minutes on two cores.
test-race:
	go test -race -short -timeout 30m ./...

test-purego:
	go test -tags purego -short ./...

test-scripts:
	HYPTOOL_CHECKOUT="$(CURDIR)" go test -count=1 -run TestPipelines ./cmd/hyptool

# What we write, as networkx, igraph, pandas, SciPy, gensim and Biopython read it.
test-readers: build $(READERS)
	HYPTOOL="$(CURDIR)/bin/hyptool" $(READERS) -m unittest discover --start-directory readers

test-python: $(PACKAGER)
	.ci/python $(PACKAGER)

# Needs root, and the packages that .ci/with-slurm names.
test-slurm:
	HYPTOOL_SLURM=1 .ci/with-slurm go test -count=1 -run TestSlurm ./cmd/hyptool

# A shared cache holds the paths of other checkouts, and misses their nolint comments once those are gone.
lint: export GOLANGCI_LINT_CACHE := $(TOOLS)/lint-cache
lint: $(LINT)/golangci-lint
	! gofmt -l $$(git ls-files '*.go') | grep .
	go vet ./...
	go vet -tags purego ./...
	$(LINT)/golangci-lint run
	cd $(GENERATOR) && go vet ./... && $(LINT)/golangci-lint run
	$(LINT)/ruff check bench docs python readers
	$(LINT)/mypy bench python readers
	$(LINT)/shellcheck .ci/* scripts/*.sh tools/*.sh internal/resume/slurm/task.sh

generate: ptx
	go generate ./...

check-generated:
	go generate ./...
	git diff --exit-code -- '*/kernels_amd64.*'
	go mod tidy -diff

cross-build:
	GOOS=darwin GOARCH=arm64 go build ./...
	GOOS=linux GOARCH=arm64 go build ./...
	CGO_ENABLED=0 go build -tags nocuda ./...
	GOOS=windows GOARCH=amd64 go build ./...

# A peer is installed only for the parts that use it.
peer = $(if $(PARTS),$(if $(filter $(1),$(PARTS)),$(2)),$(2))

bench: build $(SAGE) $(call peer,gcn vgg,$(TORCH)) $(call peer,rsgd,$(GENSIM)) $(call peer,python,$(PACKAGER))
	TORCH=$(TORCH) GENSIM=$(GENSIM) PACKAGER=$(PACKAGER) $(SAGE) bench/run.py --data $(HYPTOOL_DATA) $(PARTS)

$(LINT)/golangci-lint:
	$(INSTALL) $(TOOLS)/lint golangci-lint=2.12 ruff shellcheck mypy numpy

$(TOOLS)/sage/bin/python:
	$(INSTALL) $(TOOLS)/sage sagelib scipy networkx

$(TOOLS)/torch/bin/python:
	$(INSTALL) $(TOOLS)/torch pytorch-cpu pytorch_geometric scipy

$(TOOLS)/gensim/bin/python:
	$(INSTALL) $(TOOLS)/gensim gensim

$(TOOLS)/readers/bin/python:
	$(INSTALL) $(TOOLS)/readers networkx python-igraph pandas scipy pydot pygraphviz gensim biopython

$(TOOLS)/python/bin/python:
	$(INSTALL) $(TOOLS)/python pip hatchling pytest nbclient ipykernel networkx python-igraph pandas scipy \
		scikit-learn pytorch-cpu pytorch_geometric

include cuda.mk
