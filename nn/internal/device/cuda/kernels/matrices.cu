// Products, sums and the other calls on matrices. Package device says what each means.
#include "common.cuh"

// sum_rows adds up each run of so many rows of a matrix whose rows are stride apart.
// A block takes `lanes` columns of one run.
KERNEL(sum_rows)(word rows, word width, word stride, word run, word lanes, const float* in, float* out) {
  word tiles = piecesOf(width, lanes), piece = blockIdx.x / tiles;
  word column = blockIdx.x % tiles * lanes + threadIdx.x % (int)lanes;
  int slice = threadIdx.x / (int)lanes, slices = THREADS / (int)lanes;
  float sum = 0;
  if (column < width) {
    for (word row = piece * run + slice; row < least(rows, (piece + 1) * run); row += slices) sum += in[row * stride + column];
  }
  sum = sumOfSlices(sum, (int)lanes);
  if (slice == 0 && column < width) out[piece * width + column] = sum;
}

#define TILE 64
#define DEPTH 16
// A thread has PATCH × PATCH elements of the tile.
#define PATCH 4
#define SIDE (TILE / PATCH)

// stage copies TILE × DEPTH elements of a factor, with neighbouring threads on neighbouring addresses.
HELPER void stage(float (*tile)[TILE + 1], const float* factor, word outer, word outerEnd, word outerStride, word inner, word innerEnd, word innerStride) {
  for (int i = threadIdx.x; i < TILE * DEPTH; i += THREADS) {
    int across = innerStride == 1 ? i / DEPTH : i % TILE, along = innerStride == 1 ? i % DEPTH : i / TILE;
    bool isInside = outer + across < outerEnd && inner + along < innerEnd;
    tile[along][across] = isInside ? factor[(outer + across) * outerStride + (inner + along) * innerStride] : 0.0f;
  }
}

// product gives an m×n matrix for each run of so many of the k terms.
KERNEL(product)(word m, word n, word k, word run, word aRow, word aColumn, word bRow, word bColumn, const float* a, const float* b, float* out) {
  __shared__ float left[DEPTH][TILE + 1], right[DEPTH][TILE + 1];
  word across = piecesOf(n, TILE), tiles = across * piecesOf(m, TILE), piece = blockIdx.x / tiles;
  word top = blockIdx.x % tiles / across * TILE, first = blockIdx.x % across * TILE, end = least(k, (piece + 1) * run);
  int y = threadIdx.x / SIDE, x = threadIdx.x % SIDE;
  float sums[PATCH][PATCH] = {};
  for (word term = piece * run; term < end; term += DEPTH) {
    stage(left, a, top, m, aRow, term, end, aColumn);
    stage(right, b, first, n, bColumn, term, end, bRow);
    __syncthreads();
#pragma unroll
    for (int along = 0; along < DEPTH; along++) {
#pragma unroll
      for (int i = 0; i < PATCH * PATCH; i++) {
        sums[i / PATCH][i % PATCH] += left[along][y + i / PATCH * SIDE] * right[along][x + i % PATCH * SIDE];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < PATCH * PATCH; i++) {
    word row = top + y + i / PATCH * SIDE, column = first + x + i % PATCH * SIDE;
    if (row < m && column < n) out[(piece * m + row) * n + column] = sums[i / PATCH][i % PATCH];
  }
}

// A row with more entries than this would hold up its block.
#define LONG_ROW 64

HELPER float sumOfEntries(word from, word to, int step, const int* indices, const float* values, const float* column, word width) {
  float sum = 0;
  for (word entry = from; entry < to; entry += step) sum += values[entry] * column[indices[entry] * width];
  return sum;
}

// sparse_product gives a block `lanes` columns of perBlock rows. A slice of the block
// takes each short row, and then all slices share each long one.
KERNEL(sparse_product)(word rows, word width, word lanes, word perBlock, const int* offsets, const int* indices, const float* values, const float* dense, float* out) {
  word tiles = piecesOf(width, lanes), top = blockIdx.x / tiles * perBlock, end = least(rows, top + perBlock);
  word column = blockIdx.x % tiles * lanes + threadIdx.x % (int)lanes;
  int slice = threadIdx.x / (int)lanes, slices = THREADS / (int)lanes;
  word own = top + slice;
  bool isLong = own < end && offsets[own + 1] - offsets[own] > LONG_ROW;
  if (own < end && !isLong && column < width) {
    out[own * width + column] = sumOfEntries(offsets[own], offsets[own + 1], 1, indices, values, dense + column, width);
  }
  if (!__syncthreads_or(isLong)) return;
  for (word row = top; row < end; row++) {
    word from = offsets[row], to = offsets[row + 1];
    if (to - from <= LONG_ROW) continue;
    float sum = column < width ? sumOfEntries(from + slice, to, slices, indices, values, dense + column, width) : 0.0f;
    sum = sumOfSlices(sum, (int)lanes);
    if (slice == 0 && column < width) out[row * width + column] = sum;
  }
}

KERNEL(pair_sums)(word pairs, word width, word isDistance, const int* first, const int* second, const float* a, const float* b, float* out) {
  word i = threadInGrid();
  if (i >= pairs) return;
  a += first[i] * width;
  b += second[i] * width;
  float sum = 0;
  for (int k = 0; k < width; k++) sum += isDistance ? (a[k] - b[k]) * (a[k] - b[k]) : a[k] * b[k];
  out[i] = sum;
}

// midpoint_gap gives a thread a whole row, since few rows need more than their length. The two
// limits come as the bits of floats.
KERNEL(midpoint_gap)(word rows, word width, word safeGap, word mostTime, const int* offsets, const int* indices, const float* weights, const float* points, const float* times, const float* sums, float* gaps) {
  word row = threadInGrid();
  if (row >= rows) return;
  const float* axis = sums + row * width;
  float square = 0, gap = 0, safe = times[row] * (1 - __int_as_float((int)safeGap));
  for (int k = 0; k < width; k++) square += axis[k] * axis[k];
  if (square > safe * safe && times[row] <= __int_as_float((int)mostTime) && offsets[row + 1] - offsets[row] > 1) {
    float perLength = 1 / sqrtf(square);
    for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
      const float* point = points + indices[entry] * width;
      float along = 0, across = 0;
      for (int k = 0; k < width; k++) along += point[k] * (axis[k] * perLength);
      for (int k = 0; k < width; k++) {
        float rest = point[k] - along * (axis[k] * perLength);
        across += rest * rest;
      }
      float t = sqrtf(1 + across + along * along);
      gap += weights[entry] * (along < 0 ? t - along : (1 + across) / (t + along));
    }
  }
  gaps[row] = gap;
}

KERNEL(gather)(word count, word width, const int* indices, const float* in, float* out) {
  word i = threadInGrid();
  if (i < count) out[i] = in[indices[i / width] * width + i % width];
}

// dropout has the hash of vector.Mask. The scale comes as the bits of a float.
KERNEL(dropout)(word count, word threshold, word scale, word salt, const unsigned* key, const int* positions, const float* in, float* out) {
  word i = threadInGrid();
  if (i >= count) return;
  unsigned h = ((unsigned)(positions ? positions[i] : i) ^ (key[0] + (unsigned)salt)) * 0x9e3779b1u;
  h = ((h ^ h >> 16) + key[1] + (unsigned)salt) * 0x85ebca6bu;
  h = (h ^ h >> 13) * 0xc2b2ae35u;
  out[i] = h >> 1 >= (unsigned)threshold ? in[i] * __int_as_float((int)scale) : 0.0f;
}

KERNEL(cross_entropy)(word rows, word classes, const int* labels, const float* logits, float* losses, float* counted, float* slopes) {
  word row = threadInGrid();
  if (row >= rows) return;
  logits += row * classes;
  slopes += row * classes;
  int label = labels[row];
  float top = logits[0], sum = 0;
  for (int k = 1; k < classes; k++) top = fmaxf(top, logits[k]);
  for (int k = 0; k < classes; k++) sum += expf(logits[k] - top);
  for (int k = 0; k < classes; k++) slopes[k] = label < 0 ? 0.0f : expf(logits[k] - top) / sum - (k == label);
  losses[row] = label < 0 ? 0.0f : top - logits[label] + logf(sum);
  counted[row] = label >= 0;
}
