// The reflections of band_reduction.h. Each is I - x x', for a `mirror` x of squared length 2 or 0.

// Reflects the first `rows` rows of `cols` columns, both rounded up to whole registers.
INLINE void reflect_rows(const double* mirror, Index rows, Index cols, double* block,
                         Index stride) {
  for (Index col = 0; col < cols; col += kLanes, block += kLanes * stride) {
    Vec dots[kLanes] = {};
    for (Index row = 0; row < rows; row += kLanes) {
      const Vec x = load(mirror + row);
      UNROLL for (Index j = 0; j < kLanes; ++j) dots[j] += x * load(block + row + j * stride);
    }
    const Vec along = sum_each(dots, LaneSequence());
    UNROLL for (Index j = 0; j < kLanes; ++j) dots[j] = splat(along[j]);
    for (Index row = 0; row < rows; row += kLanes) {
      const Vec x = load(mirror + row);
      UNROLL for (Index j = 0; j < kLanes; ++j) {
        store(block + row + j * stride, load(block + row + j * stride) - x * dots[j]);
      }
    }
  }
}

TARGET inline void eliminate(double* column, Index rows, Index pivot, double* mirror, double* block,
                             Index cols, Index stride) {
  Vec squares = {};
  for (Index row = 0; row < rows; row += kLanes) {
    const Vec x = positions(row) < static_cast<double>(rows) ? load(column + row) : Vec{};
    store(mirror + row, x);
    squares += x * x;
  }
  const double squared_norm = sum(squares), lead = column[pivot];
  const double shift = std::copysign(std::sqrt(squared_norm), lead);
  const double scale = squared_norm > kNegligible ? 1 / std::sqrt(squared_norm + lead * shift) : 0;
  for (Index row = 0; row < rows; row += kLanes) store(mirror + row, scale * load(mirror + row));
  mirror[pivot] = scale * (lead + shift);
  reflect_rows(mirror, rows, cols, block, stride);
  std::fill_n(column, rows, 0.0);
  column[pivot] = -shift;
}

inline constexpr Index kWidthVectors = kBandWidth / kLanes;

// y = block x, for a square block as wide as the band.
INLINE void apply_block(const double* block, Index stride, const double* x,
                        Vec (&y)[kWidthVectors]) {
  for (Index col = 0; col < kBandWidth; ++col, block += stride) {
    UNROLL for (Index v = 0; v < kWidthVectors; ++v) y[v] += load(block + v * kLanes) * x[col];
  }
}

INLINE void reflect_columns(const double* mirror, double* block, Index stride) {
  Vec y[kWidthVectors] = {};
  apply_block(block, stride, mirror, y);
  for (Index col = 0; col < kBandWidth; ++col, block += stride) {
    const double x = mirror[col];
    UNROLL for (Index v = 0; v < kWidthVectors; ++v) {
      store(block + v * kLanes, load(block + v * kLanes) - y[v] * x);
    }
  }
}

INLINE void reflect_both_sides(const double* mirror, double* block, Index stride) {
  Vec x[kWidthVectors], w[kWidthVectors] = {}, products = {};
  apply_block(block, stride, mirror, w);
  UNROLL for (Index v = 0; v < kWidthVectors; ++v) {
    x[v] = load(mirror + v * kLanes);
    products += x[v] * w[v];
  }
  const double along = sum(products) / 2;
  double partner[kBandWidth];
  UNROLL for (Index v = 0; v < kWidthVectors; ++v)
      store(partner + v * kLanes, w[v] -= along * x[v]);
  for (Index col = 0; col < kBandWidth; ++col, block += stride) {
    const double x_col = mirror[col], w_col = partner[col];
    UNROLL for (Index v = 0; v < kWidthVectors; ++v) {
      store(block + v * kLanes, load(block + v * kLanes) - x[v] * w_col - w[v] * x_col);
    }
  }
}

TARGET inline void chase_bulge(double* diagonal_block, Index stride, bool starts, double* mirror) {
  double* left = diagonal_block - (starts ? 1 : kBandWidth) * stride;
  if (!starts) reflect_columns(mirror, left, stride);
  eliminate(left, kBandWidth, 0, mirror, left, starts ? 0 : kBandWidth, stride);
  // The sweep before this one had the block one place higher, and so kept all of its upper
  // triangle up to date but the last column.
  constexpr Index kLast = kBandWidth - 1;
  for (Index i = 0; i < kLast; ++i) {
    diagonal_block[i + kLast * stride] = diagonal_block[kLast + i * stride];
  }
  reflect_both_sides(mirror, diagonal_block, stride);
}
