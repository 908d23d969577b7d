// Products of a few vectors with a large matrix, which is read once and where it lies. Each entry
// of C is summed in an order that depends on k alone.

inline constexpr Index kThinCols = 6;
inline constexpr Index kThinDepth = 256;  // So much of A stays in the second cache.

// Two registers of rows. Meanwhile it fetches the columns of B from `ahead` to before `beyond`.
INLINE void add_thin_tile(const Product& p, Index row, Index col, Index begin, Index end,
                          Index ahead, Index beyond) {
  const double* columns[kThinCols];
  UNROLL for (Index j = 0; j < kThinCols; ++j) {
    columns[j] = p.b + std::min(col + j, p.cols - 1) * p.b_across;
  }
  Vec sums[kThinCols][2] = {};
  const double* a = p.a + row + begin * p.a_stride;
  for (Index line = begin; line < end; line += 8) {
    for (Index j = ahead; j < beyond; ++j)
      __builtin_prefetch(p.b + line * p.b_down + j * p.b_across, 0, 2);
    const Index stop = std::min(line + 8, end) * p.b_down;
    for (Index at = line * p.b_down; at < stop; at += p.b_down, a += p.a_stride) {
      const Vec low = load(a), high = load(a + kLanes);
      UNROLL for (Index j = 0; j < kThinCols; ++j) {
        sums[j][0] += low * columns[j][at];
        sums[j][1] += high * columns[j][at];
      }
    }
  }
  UNROLL for (Index j = 0; j < kThinCols; ++j) {
    if (col + j >= p.cols) break;
    double* c = p.c + row + (col + j) * p.c_stride;
    store(c, load(c) + sums[j][0]);
    store(c + kLanes, load(c + kLanes) + sums[j][1]);
  }
}

TARGET inline void multiply_thin(const Product& product) {
  const Product p = product;  // A copy cannot be changed by a store, and so stays in registers.
  const Index strips = p.rows / (2 * kLanes);
  for (Index begin = 0; begin < p.depth; begin += kThinDepth) {
    for (Index col = 0; col < p.cols; col += kThinCols) {
      // The strips share the fetching of the next columns, which so keeps pace with the work.
      const auto share = [&](Index strip) {
        return std::min(col + kThinCols + kThinCols * strip / strips, p.cols);
      };
      for (Index strip = 0; strip < strips; ++strip) {
        add_thin_tile(p, 2 * kLanes * strip, col, begin, std::min(begin + kThinDepth, p.depth),
                      share(strip), share(strip + 1));
      }
    }
  }
}
