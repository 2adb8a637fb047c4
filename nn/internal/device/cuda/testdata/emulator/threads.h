// Runs a kernel on the host. The threads of a block are fibers, so shared memory,
// barriers and shuffles behave; blocks run one after another. For x86-64.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>

#define KERNEL(name) static void name
#define HELPER static inline
#define __shared__ static

static struct { unsigned x; } threadIdx, blockIdx, gridDim;

extern "C" void switchStacks(void** from, void* to);
asm(R"(
  .text
  .hidden switchStacks
  .globl switchStacks
switchStacks:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
)");

namespace emulator {

constexpr int blockSize = 256, warpSize = 32, stackWords = 4096;

enum State { ready, atShuffle, atBarrier, done };

struct Fiber {
  void* stackPointer;
  State state;
  // What it offers at a shuffle or a barrier, from which lane it takes, and what it gets.
  float offered, received;
  int partner;
};

static Fiber fibers[blockSize];
alignas(16) static void* stacks[blockSize][stackWords + 8];
static void* scheduler;
static const std::function<void()>* body;

[[noreturn]] static void fail(const char* why) {
  fprintf(stderr, "CUDA emulator: %s, in block %u\n", why, blockIdx.x);
  abort();
}

static float wait(State state, float offered, int partner) {
  Fiber& self = fibers[threadIdx.x];
  self.state = state, self.offered = offered, self.partner = partner;
  switchStacks(&self.stackPointer, scheduler);
  return self.received;
}

static void start() {
  (*body)();
  wait(done, 0, 0);
}

static int count(int first, int size, State state) {
  int found = 0;
  for (int thread = first; thread < first + size; thread++) found += fibers[thread].state == state;
  return found;
}

// runWarp returns when each thread is done or at a barrier.
static void runWarp(int first, int flip) {
  for (;;) {
    for (int lane = 0; lane < warpSize; lane++) {
      threadIdx.x = first + (lane ^ flip % warpSize);
      if (fibers[threadIdx.x].state == ready) switchStacks(&scheduler, fibers[threadIdx.x].stackPointer);
    }
    int shuffling = count(first, warpSize, atShuffle);
    if (shuffling == 0) return;
    if (shuffling < warpSize) fail("only part of a warp reached a shuffle");
    for (int thread = first; thread < first + warpSize; thread++) {
      fibers[thread].received = fibers[first + fibers[thread].partner].offered, fibers[thread].state = ready;
    }
  }
}

// Every other block runs its threads backwards, so that a missing barrier shows either way.
static void runBlock() {
  for (int thread = 0; thread < blockSize; thread++) {
    // Six registers and a return address, which leave the stack aligned as after a call.
    void** top = &stacks[thread][stackWords - 2];
    *top = (void*)start;
    fibers[thread] = Fiber{top - 6, ready, 0, 0, 0};
  }
  for (int flip = blockIdx.x % 2 * (blockSize - 1);;) {
    for (int first = 0; first < blockSize; first += warpSize) runWarp(first ^ (flip & -warpSize), flip);
    int waiting = count(0, blockSize, atBarrier);
    if (waiting == 0) return;
    if (waiting < blockSize) fail("only part of a block reached a barrier");
    float any = 0;
    for (Fiber& fiber : fibers) any += fiber.offered;
    for (Fiber& fiber : fibers) fiber.received = any, fiber.state = ready;
  }
}

static void runGrid(unsigned blocks, const std::function<void()>& kernel) {
  body = &kernel, gridDim.x = blocks;
  // A card promises no order of blocks, so take the less obvious one.
  for (blockIdx.x = blocks; blockIdx.x-- > 0;) runBlock();
}

}  // namespace emulator

static int __syncthreads_or(int holds) { return emulator::wait(emulator::atBarrier, holds != 0, 0) != 0; }
static void __syncthreads() { __syncthreads_or(0); }

static float __shfl_xor_sync(unsigned mask, float value, int step) {
  if (mask != 0xffffffff) emulator::fail("a shuffle leaves out some lanes");
  return emulator::wait(emulator::atShuffle, value, threadIdx.x % emulator::warpSize ^ step);
}

static float __int_as_float(int bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}
