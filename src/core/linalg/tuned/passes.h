// Single passes over vectors that need no padding.

TARGET inline double squared_distance(const double* x, const double* y, Index count) {
  Vec sums[4] = {};
  Index i = 0;
  for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
    UNROLL for (Index v = 0; v < 4; ++v) {
      const Vec difference = load(x + i + v * kLanes) - load(y + i + v * kLanes);
      sums[v] += difference * difference;
    }
  }
  double total = sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
  for (; i < count; ++i) total += (x[i] - y[i]) * (x[i] - y[i]);
  return total;
}

TARGET inline double largest_magnitude(const double* x, Index count) {
  Vec tops[4] = {}, zeros[4] = {};  // A product with zero is undefined unless the value is finite.
  Index i = 0;
  for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
    UNROLL for (Index v = 0; v < 4; ++v) {
      const Vec size = magnitude(load(x + i + v * kLanes));
      tops[v] = size > tops[v] ? size : tops[v];
      zeros[v] += size * 0;
    }
  }
  UNROLL for (Index v = 1; v < 4; ++v) tops[0] = tops[v] > tops[0] ? tops[v] : tops[0];
  double top = 0, zero = sum((zeros[0] + zeros[1]) + (zeros[2] + zeros[3]));
  for (Index lane = 0; lane < kLanes; ++lane) top = std::max<double>(top, tops[0][lane]);
  for (; i < count; ++i) {
    top = std::max(top, std::abs(x[i]));
    zero += x[i] * 0;
  }
  return top + zero;
}

TARGET inline double rescale(const double* x, Index count, double scale, double shift, double* y,
                             double* squares) {
  Vec sums = {};
  Index i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const Vec value = load(x + i) * scale - shift;
    store(y + i, value);
    sums += value;
    if (squares != nullptr) store(squares + i, load(squares + i) + value * value);
  }
  double total = sum(sums);
  for (; i < count; ++i) {
    total += y[i] = x[i] * scale - shift;
    if (squares != nullptr) squares[i] += y[i] * y[i];
  }
  return total;
}
