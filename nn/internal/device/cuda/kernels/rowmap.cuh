// The frame of a fused formula.
//
// A group of `lanes` threads of one warp takes a row. It keeps the row's scalars in
// registers, and computes its vectors anew in each pass over the columns, so a row may
// have any width. Bit i of oneRow marks operand i as device.Operand.OneRow does; such an
// output points into a matrix of partial sums, which has a row for each group.
#pragma once

#include "common.cuh"

#define ROW_MAP word rows, word width, word lanes, word oneRow, word partialWidth

struct Row {
  word rows, oneRow, partialWidth, group, groups, first;
  int width, lanes, lane;
};

HELPER Row firstRow(ROW_MAP) {
  int lane = threadIdx.x % (int)lanes, perBlock = THREADS / (int)lanes;
  word group = (word)blockIdx.x * perBlock + threadIdx.x / (int)lanes;
  return Row{rows, oneRow, partialWidth, group, (word)gridDim.x * perBlock, 0, (int)width, (int)lanes, lane};
}

// All threads make every round, since all must take part in the shuffles. Those past
// the end read the last row, and write nothing.
#define EACH_ROW for (Row r = firstRow(rows, width, lanes, oneRow, partialWidth); r.first < rows; r.first += r.groups)
#define EACH_COLUMN _Pragma("unroll 1") for (int j = r.lane; j < r.width; j += r.lanes)

HELPER const float* rowOf(const Row& r, const float* matrix, int operand, int width) {
  return !matrix || (r.oneRow >> operand & 1) ? matrix : matrix + least(r.first + r.group, r.rows - 1) * width;
}

// An output that nothing depends on has no gradient.
HELPER float orZero(const float* row, int j) { return row ? row[j] : 0.0f; }

HELPER float sumOfLanes(const Row& r, float value) {
  for (int step = r.lanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(0xffffffff, value, step);
  return value;
}

// store skips an output that is not wanted.
HELPER void store(const Row& r, float* matrix, int operand, int width, int j, float value) {
  if (!matrix || r.first + r.group >= r.rows) return;
  if (r.oneRow >> operand & 1) {
    float* sum = matrix + r.group * r.partialWidth + j;
    *sum = r.first == 0 ? value : *sum + value;
  } else {
    matrix[(r.first + r.group) * width + j] = value;
  }
}
