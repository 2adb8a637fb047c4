// What all kernels share.
//
// Every parameter of a kernel takes eight bytes, every block has THREADS threads,
// and every grid has one dimension. No kernel uses atomics, so sums have one order.
#pragma once

typedef long long word;

#define THREADS 256
#define WARP 32

// The emulator in testdata has its own form of these two.
#ifndef KERNEL
#define KERNEL(name) extern "C" __global__ void __launch_bounds__(THREADS) name
// A static function would put a hash of the folder's path into the PTX.
#define HELPER __device__ __forceinline__
#endif

HELPER word threadInGrid() { return (word)blockIdx.x * THREADS + threadIdx.x; }

HELPER word least(word a, word b) { return a < b ? a : b; }

HELPER word piecesOf(word count, word size) { return (count + size - 1) / size; }

// sumOfSlices sees the block as slices of so many lanes, and gives each thread of the
// first slice the sum over its lane. All threads of the block must call it.
HELPER float sumOfSlices(float value, int lanes) {
  __shared__ float values[THREADS];
  values[threadIdx.x] = value;
  for (int half = THREADS / 2; half >= lanes; half /= 2) {
    __syncthreads();
    if ((int)threadIdx.x < half) values[threadIdx.x] += values[threadIdx.x + half];
  }
  value = values[threadIdx.x];
  __syncthreads();
  return value;
}
