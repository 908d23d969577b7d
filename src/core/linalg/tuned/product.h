// Matrix products. Each entry of C is summed in an order that depends on k alone, so a column's
// result does not depend on the columns beside it.

inline constexpr Index kTileCols = 4;
inline constexpr Index kDepthBlock = 128;
inline constexpr Index kColumnBlock = 128;

// Adds the terms from k to `end`. The vectors drop out from the top as a lower A turns to zeros.
template <Index kVectors, Index kFirst = 0>
INLINE void accumulate(const Product& p, Index row, Index col, Index k, Index end,
                       Vec (&sums)[kTileCols][kVectors]) {
  const Index stop = (p.shape & kLowerA) ? std::min(end, row + (kFirst + 1) * kLanes) : end;
  const double* a = p.a + row + k * p.a_stride;
  const double* b = p.b + k * p.b_down + col * p.b_across;
  for (; k < stop; ++k, a += p.a_stride, b += p.b_down) {
    Vec column[kVectors];
    UNROLL for (Index v = kFirst; v < kVectors; ++v) column[v] = load(a + v * kLanes);
    UNROLL for (Index j = 0; j < kTileCols; ++j) {
      UNROLL for (Index v = kFirst; v < kVectors; ++v) sums[j][v] += column[v] * b[j * p.b_across];
    }
  }
  if constexpr (kFirst + 1 < kVectors) accumulate<kVectors, kFirst + 1>(p, row, col, k, end, sums);
}

template <Index kVectors>
INLINE void multiply_tile(const Product& p, Index row, Index col, Index begin, Index end,
                          bool overwrite) {
  if constexpr (kVectors > 1) {
    if ((p.shape & kOnlyUpperC) && row + (kVectors - 1) * kLanes >= col + kTileCols) {
      return multiply_tile<kVectors - 1>(p, row, col, begin, end, overwrite);
    }
  }
  Vec sums[kTileCols][kVectors] = {};
  accumulate(p, row, col, begin, end, sums);
  const double sign = p.update == Update::kSubtract ? -1 : 1;
  UNROLL for (Index j = 0; j < kTileCols; ++j) {
    UNROLL for (Index v = 0; v < kVectors; ++v) {
      double* c = p.c + row + v * kLanes + (col + j) * p.c_stride;
      store(c, overwrite ? sums[j][v] : load(c) + sign * sums[j][v]);
    }
  }
}

// One strip of rows, within one block of the depth and of the columns.
template <Index kVectors>
TARGET void multiply_strip(const Product p, Index row, Index first_k, Index first_col) {
  const Index last_k = (p.shape & kLowerA) ? std::min(p.depth, row + kVectors * kLanes) : p.depth;
  const Index end = std::min(last_k, first_k + kDepthBlock);
  const Index last_col = std::min(p.cols, first_col + kColumnBlock);
  if (p.shape & kOnlyUpperC) first_col = std::max(first_col, row - row % kTileCols);
  for (Index col = first_col; col < last_col; col += kTileCols) {
    const Index first_nonzero = (p.shape & kLowerB) ? col : 0;
    const Index begin = std::max(first_nonzero, first_k);
    if (begin >= end) return;
    const bool overwrite = p.update == Update::kAssign && begin == first_nonzero;
    multiply_tile<kVectors>(p, row, col, begin, end, overwrite);
  }
}

TARGET inline void multiply(const Product& p) {
  for (Index col = 0; col < p.cols; col += kColumnBlock) {
    for (Index k = 0; k < p.depth; k += kDepthBlock) {
      // The narrow strip goes first, where triangular products have the least to do.
      const Index leftover = (p.rows + kLanes - 1) / kLanes % 3;
      if (leftover == 1) multiply_strip<1>(p, 0, k, col);
      if (leftover == 2) multiply_strip<2>(p, 0, k, col);
      for (Index row = leftover * kLanes; row < p.rows; row += 3 * kLanes) {
        multiply_strip<3>(p, row, k, col);
      }
    }
  }
}
