// Householder tridiagonalisation from the last column to the first, so that the active block
// always starts on a register boundary. Each reflection's update A -= v w' + w v' is put off and
// fused with the next one's product y = A x, which halves the passes over the matrix.

// A column of this squared norm needs no reflection.
inline constexpr double kNegligible = 1e-200;

// Sweeps kLanes columns down to and including their whole diagonal block.
INLINE void sweep_columns(double* columns, Index stride, Index first, const Reflections& r) {
  Vec v_col[kLanes], w_col[kLanes], x_col[kLanes], dots[kLanes] = {};
  UNROLL for (Index j = 0; j < kLanes; ++j) {
    v_col[j] = splat(r.v[first + j]);
    w_col[j] = splat(r.w[first + j]);
    x_col[j] = splat(r.x[first + j]);
  }
  for (Index row = 0; row < first; row += kLanes) {
    const Vec v = load(r.v + row), w = load(r.w + row), x = load(r.x + row);
    Vec y = load(r.y + row);
    UNROLL for (Index j = 0; j < kLanes; ++j) {
      const Vec a = load(columns + row + j * stride) - v * w_col[j] - w * v_col[j];
      store(columns + row + j * stride, a);
      y += a * x_col[j];
      dots[j] += a * x;
    }
    store(r.y + row, y);
  }
  const Vec v = load(r.v + first), w = load(r.w + first), x = load(r.x + first);
  UNROLL for (Index j = 0; j < kLanes; ++j) {
    const Vec a = load(columns + first + j * stride) - v * w_col[j] - w * v_col[j];
    store(columns + first + j * stride, a);
    dots[j] += a * x;
  }
  store(r.y + first, sum_each(dots, LaneSequence()));
}

// `r` is a copy, since behind a reference its pointers would be loaded again after every store.
TARGET inline void sweep(double* matrix, Index stride, Index begin, Index end, Reflections r) {
  for (Index first = begin; first < end; first += kLanes) {
    sweep_columns(matrix + first * stride, stride, first, r);
  }
}

// Sets x to the updated column above its diagonal entry, and returns its squared norm.
INLINE double take_column(const double* column, Index size, const Reflections& r) {
  const double v_last = r.v[size], w_last = r.w[size];
  Vec squares = {};
  for (Index row = 0; row < size; row += kLanes) {
    Vec x = load(column + row) - load(r.v + row) * w_last - load(r.w + row) * v_last;
    if (row + kLanes > size) x = positions(row) < static_cast<double>(size) ? x : Vec{};
    store(r.x + row, x);
    squares += x * x;
  }
  return sum(squares);
}

// Turns y = A x into the w that goes with the reflection I - scale x x'.
INLINE void finish_reflection(Index size, double scale, Reflections& r) {
  Vec products = {};
  for (Index row = 0; row < size; row += kLanes) products += load(r.x + row) * load(r.y + row);
  const double along = 0.5 * scale * sum(products);
  for (Index row = 0; row < size; row += kLanes) {
    store(r.w + row, scale * (load(r.y + row) - along * load(r.x + row)));
  }
  std::swap(r.v, r.x);
}

TARGET inline void tridiagonalise(Index size, double* matrix, Index stride, double* work,
                                  double* diagonal, double* squared_off_diagonal, double* mirrors,
                                  const SharedSweep& shared) {
  Reflections r = {work, work + stride, work + 2 * stride, work + 3 * stride};
  for (Index last = size - 1;; --last) {
    const double* column = matrix + last * stride;
    diagonal[last] = column[last] - 2 * r.v[last] * r.w[last];
    if (last == 0) return;
    if (last > 256) throw_if_cancelled();

    const double squared_norm = take_column(column, last, r);
    squared_off_diagonal[last - 1] = squared_norm;
    const double pivot = r.x[last - 1];
    const double shift = std::copysign(std::sqrt(squared_norm), pivot);
    r.x[last - 1] += shift;
    shared ? shared(last, r) : sweep(matrix, stride, 0, last, r);
    const double scale = squared_norm > kNegligible ? 1 / (squared_norm + pivot * shift) : 0;
    if (mirrors != nullptr) {
      const double length = std::sqrt(scale);
      for (Index row = 0; row < last; ++row) mirrors[row + last * stride] = length * r.x[row];
    }
    finish_reflection(last, scale, r);
  }
}
