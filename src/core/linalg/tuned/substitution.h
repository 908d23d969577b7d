// Cholesky's factorisation and the solution of X L' = B, which both take kTileCols columns at a
// time: subtract the earlier columns' share by a product, then substitute within the registers.

// A block on the diagonal of L, with reciprocals on its own diagonal. Padding is zero.
struct Corner {
  double entries[kTileCols][kTileCols] = {};
  bool positive = true;
};

INLINE Corner read_corner(const double* lower, Index stride, Index size) {
  Corner corner;
  for (Index j = 0; j < size; ++j) {
    for (Index e = 0; e < j; ++e) corner.entries[j][e] = lower[j + e * stride];
    corner.entries[j][j] = 1 / lower[j + j * stride];
  }
  return corner;
}

INLINE Corner factor_corner(const double* matrix, Index stride, Index size) {
  Corner corner;
  auto& lower = corner.entries;
  UNROLL for (Index j = 0; j < kTileCols; ++j) {
    if (j == size) break;
    UNROLL for (Index e = 0; e <= j; ++e) {
      double rest = matrix[j + e * stride];
      UNROLL for (Index k = 0; k < e; ++k) rest -= lower[j][k] * lower[e][k];
      if (e == j && !(rest > 0)) corner.positive = false;
      lower[j][e] = e < j ? rest * lower[e][e] : 1 / std::sqrt(std::abs(rest));
    }
  }
  return corner;
}

// B is the mean of two matrices with the layout of X. Taking it here hides the time to fetch them.
struct Mean {
  const double *first, *second;
};

// With kFactor, the tile holds the corner, and finds it on the way.
template <bool kFactor, Index kVectors = 3>
INLINE void substitute_tile(const Product& p, const Mean& b, Index row, Index col, Corner& corner) {
  if constexpr (kVectors > 1) {
    if (row + (kVectors - 1) * kLanes >= p.rows) {
      return substitute_tile<kFactor, kVectors - 1>(p, b, row, col, corner);
    }
  }
  const Index start = row + col * p.c_stride;
  UNROLL for (Index j = 0; j < kTileCols; ++j) {
    UNROLL for (Index i = 0; i < kVectors * kLanes; i += 8) {
      __builtin_prefetch(b.first + start + i + j * p.c_stride);
      __builtin_prefetch(b.second + start + i + j * p.c_stride);
    }
  }
  Vec x[kTileCols][kVectors] = {};
  accumulate(p, row, col, 0, col, x);
  double* columns = p.c + col * p.c_stride;
  UNROLL for (Index j = 0; j < kTileCols; ++j) {
    UNROLL for (Index v = 0; v < kVectors; ++v) {
      const Index entry = start + v * kLanes + j * p.c_stride;
      x[j][v] = (load(b.first + entry) + load(b.second + entry)) * 0.5 - x[j][v];
      if (kFactor) store(p.c + entry, x[j][v]);
    }
  }
  if (kFactor) corner = factor_corner(columns + col, p.c_stride, std::min(kTileCols, p.cols - col));
  UNROLL for (Index j = 0; j < kTileCols; ++j) {
    UNROLL for (Index v = 0; v < kVectors; ++v) {
      UNROLL for (Index e = 0; e < j; ++e) x[j][v] -= x[e][v] * corner.entries[j][e];
      x[j][v] *= corner.entries[j][j];
      store(columns + row + v * kLanes + j * p.c_stride, x[j][v]);
    }
  }
}

TARGET inline bool cholesky(Index size, const double* first, const double* second, double* factor,
                            Index stride) {
  const Product p = {size, size, size, factor, stride, factor, stride, 1, factor, stride};
  const Mean b = {first, second};
  for (Index col = 0; col < size; col += kTileCols) {
    Corner corner;
    Index row = col - col % kLanes;
    substitute_tile<true>(p, b, row, col, corner);
    if (!corner.positive) return false;
    while ((row += 3 * kLanes) < size) substitute_tile<false>(p, b, row, col, corner);
  }
  return true;
}

TARGET inline void substitute(Index rows, Index cols, double* x, Index x_stride,
                              const double* lower, Index lower_stride) {
  const Product p = {rows, cols, cols, x, x_stride, lower, lower_stride, 1, x, x_stride};
  for (Index col = 0; col < cols; col += kTileCols) {
    Corner corner = read_corner(lower + col + col * lower_stride, lower_stride,
                                std::min(kTileCols, cols - col));
    for (Index row = 0; row < rows; row += 3 * kLanes) {
      substitute_tile<false>(p, {x, x}, row, col, corner);
    }
  }
}
