// The calls on images. A convolution is a product with the matrix of all 3×3 patches,
// which has a row for each pixel and a column for each y, x and channel.
#include "common.cuh"

// A thread's place among count elements of images.
struct Place {
  word image, pixel;
  int y, x, channel;
};

HELPER Place placeOf(word i, word height, word width, word channels) {
  word pixel = i / channels, line = pixel / width;
  return Place{line / height, pixel, (int)(line % height), (int)(pixel % width), (int)(i % channels)};
}

HELPER bool isInside(word y, word x, word height, word width) { return y >= 0 && y < height && x >= 0 && x < width; }

KERNEL(crop)(word count, word height, word width, word channels, const unsigned char* pictures, const int* views, const float* levels, float* out) {
  word i = threadInGrid();
  if (i >= count) return;
  Place p = placeOf(i, height, width, channels);
  const int* view = views + 4 * p.image;
  word y = (word)p.y + view[1], x = (view[3] ? width - 1 - p.x : p.x) + view[2];
  out[i] = levels[256 * p.channel + (isInside(y, x, height, width) ? pictures[((view[0] * height + y) * width + x) * channels + p.channel] : 0)];
}

KERNEL(to_patches)(word count, word height, word width, word channels, const float* images, float* patches) {
  word i = threadInGrid();
  if (i >= count) return;
  Place p = placeOf(i, height, width, channels);
  for (int tap = 0; tap < 9; tap++) {
    int down = tap / 3 - 1, right = tap % 3 - 1;
    patches[(p.pixel * 9 + tap) * channels + p.channel] =
        isInside(p.y + down, p.x + right, height, width) ? images[i + (down * width + right) * channels] : 0.0f;
  }
}

// from_patches is the transpose of to_patches.
KERNEL(from_patches)(word count, word height, word width, word channels, const float* patches, float* images) {
  word i = threadInGrid();
  if (i >= count) return;
  Place p = placeOf(i, height, width, channels);
  float sum = 0;
  for (int tap = 0; tap < 9; tap++) {
    int up = tap / 3 - 1, left = tap % 3 - 1;
    if (isInside(p.y - up, p.x - left, height, width)) sum += patches[((p.pixel - up * width - left) * 9 + tap) * channels + p.channel];
  }
  images[i] = sum;
}

// corner is the offset of one of a window's four pixels from its first.
HELPER word corner(int which, word width, word channels) { return (which / 2 * width + which % 2) * channels; }

// firstLargest takes a NaN for the largest, so that none is hidden.
HELPER int firstLargest(const float* window, word width, word channels) {
  int best = 0;
  for (int which = 1; which < 4; which++) {
    float value = window[corner(which, width, channels)];
    if (value > window[corner(best, width, channels)] || value != value) best = which;
  }
  return best;
}

// pool has a thread for each of the count outputs; the sizes are those of the input.
KERNEL(pool)(word count, word height, word width, word channels, word isMean, const float* in, float* out) {
  word i = threadInGrid();
  if (i >= count) return;
  Place p = placeOf(i, height / 2, width / 2, channels);
  const float* window = in + ((p.image * height + 2 * p.y) * width + 2 * p.x) * channels + p.channel;
  if (isMean) {
    float sum = 0;
    for (int which = 0; which < 4; which++) sum += window[corner(which, width, channels)];
    out[i] = sum / 4;
  } else {
    out[i] = window[corner(firstLargest(window, width, channels), width, channels)];
  }
}

// pool_gradient has a thread for each of the count inputs.
KERNEL(pool_gradient)(word count, word height, word width, word channels, word isMean, const float* in, const float* outGradient, float* gradient) {
  word i = threadInGrid();
  if (i >= count) return;
  Place p = placeOf(i, height, width, channels);
  float share = 0;
  if (isInside(p.y / 2, p.x / 2, height / 2, width / 2)) {
    int own = p.y % 2 * 2 + p.x % 2;
    float whole = outGradient[((p.image * (height / 2) + p.y / 2) * (width / 2) + p.x / 2) * channels + p.channel];
    share = isMean ? whole / 4 : firstLargest(in + i - corner(own, width, channels), width, channels) == own ? whole : 0.0f;
  }
  gradient[i] = share;
}
