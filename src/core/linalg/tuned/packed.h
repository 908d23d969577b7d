// Products of large matrices. Blocks of both factors are first copied in the order in which the
// register tiles read them. Each entry of C is summed in an order that depends on k alone.

inline constexpr Index kPackedRows = 3 * kLanes;
inline constexpr Index kPackedCols = kLanes == 8 ? 8 : 4;
inline constexpr Index kPackedDepth = 256;  // A panel of B stays in the first cache,
inline constexpr Index kPackedHeight = 96;  // and a block of A in the second.

// Copies kWidth rows whose entries lie side by side, as far as whole registers reach.
template <Index kWidth>
INLINE Index pack_transposed(const double* source, Index down, Index depth, double* panel) {
  const Index whole = depth - depth % kLanes;
  for (Index k = 0; k < whole; k += kLanes) {
    UNROLL for (Index i = 0; i < kWidth; i += kLanes) {
      Vec square[kLanes];
      UNROLL for (Index v = 0; v < kLanes; ++v) square[v] = load(source + (i + v) * down + k);
      transpose(square, LaneSequence());
      UNROLL for (Index v = 0; v < kLanes; ++v) store(panel + (k + v) * kWidth + i, square[v]);
    }
  }
  return whole;
}

// Copies rows x depth entries into panels of kWidth rows, and fills the last one up with zeros.
template <Index kWidth>
TARGET void pack(const Strided x, Index rows, Index depth, double* panels) {
  // A few columns at a time keep both the reads and the writes in runs.
  constexpr Index kRun = 8;
  const Index whole = x.down == 1 ? rows - rows % kWidth : 0;
  for (Index first = 0; first < depth; first += kRun) {
    for (Index row = 0; row < whole; row += kWidth) {
      for (Index k = first; k < std::min(first + kRun, depth); ++k) {
        UNROLL for (Index i = 0; i < kWidth; i += kLanes) {
          store(panels + row * depth + k * kWidth + i, load(x.data + row + i + k * x.across));
        }
      }
    }
  }
  for (Index row = whole; row < rows; row += kWidth) {
    const double* source = x.data + row * x.down;
    double* panel = panels + row * depth;
    const bool in_runs = x.across == 1 && row + kWidth <= rows;
    for (Index k = in_runs ? pack_transposed<kWidth>(source, x.down, depth, panel) : 0; k < depth;
         ++k) {
      UNROLL for (Index i = 0; i < kWidth; ++i) {
        panel[k * kWidth + i] = row + i < rows ? source[i * x.down + k * x.across] : 0;
      }
    }
  }
}

// The next panels of B and C lie `b_ahead` and kPackedCols columns on, and are fetched meanwhile.
INLINE void add_panel_product(const double* a, const double* b, Index b_ahead, Index depth,
                              double sign, double* c, Index stride, Index rows, Index cols) {
  Vec sums[kPackedCols][3] = {};
  for (Index j = 0; j < cols; ++j) {
    UNROLL for (Index i = 0; i < kPackedRows + 8; i += 8) {
      __builtin_prefetch(c + std::min(i, rows - 1) + j * stride);
      __builtin_prefetch(c + std::min(i, rows - 1) + (j + kPackedCols) * stride, 0, 2);
    }
  }
  _Pragma("GCC unroll 4") for (Index k = 0; k < depth; ++k, a += kPackedRows, b += kPackedCols) {
    __builtin_prefetch(b + b_ahead, 0, 2);
    const Vec column[3] = {load(a), load(a + kLanes), load(a + 2 * kLanes)};
    UNROLL for (Index j = 0; j < kPackedCols; ++j) {
      UNROLL for (Index v = 0; v < 3; ++v) sums[j][v] += column[v] * b[j];
    }
  }
  const bool whole = rows == kPackedRows && cols == kPackedCols;
  double edge[kPackedCols][kPackedRows];
  UNROLL for (Index j = 0; j < kPackedCols; ++j) {
    UNROLL for (Index v = 0; v < 3; ++v) {
      if (whole) {
        double* entries = c + j * stride + v * kLanes;
        store(entries, load(entries) + sign * sums[j][v]);
      } else {
        store(edge[j] + v * kLanes, sums[j][v]);
      }
    }
  }
  for (Index j = 0; j < cols && !whole; ++j) {
    for (Index i = 0; i < rows; ++i) c[i + j * stride] += sign * edge[j][i];
  }
}

// Which of the terms from `begin` to `end` a tile needs; none if the first is not below the second.
INLINE std::pair<Index, Index> needed_terms(unsigned shape, const Tile& t, Index begin, Index end) {
  if ((shape & kOnlyUpperC) && t.row >= t.col + t.cols) return {0, 0};
  if ((shape & kOnlyLowerC) && t.col >= t.row + t.rows) return {0, 0};
  if (shape & kLowerA) end = std::min(end, t.row + t.rows);
  if (shape & kUpperA) begin = std::max(begin, t.row);
  if (shape & kLowerB) begin = std::max(begin, t.col);
  if (shape & kUpperB) end = std::min(end, t.col + t.cols);
  return {begin, end};
}

// `a` and `b` hold the packed terms of `block` from `first` on.
TARGET inline void add_block_product(const PackedProduct& p, const Tile& block, Index first,
                                     Index depth, const double* a, const double* b) {
  for (Index j = 0; j < block.cols; j += kPackedCols) {
    for (Index i = 0; i < block.rows; i += kPackedRows) {
      const Tile t = {block.row + i, std::min(kPackedRows, block.rows - i), block.col + j,
                      std::min(kPackedCols, block.cols - j)};
      const auto [begin, end] = needed_terms(p.shape, t, first, first + depth);
      if (begin >= end) continue;
      add_panel_product(a + i * depth + (begin - first) * kPackedRows,
                        b + j * depth + (begin - first) * kPackedCols, kPackedCols * depth,
                        end - begin, p.sign, p.c + t.row + t.col * p.c_stride, p.c_stride, t.rows,
                        t.cols);
    }
  }
}

TARGET inline void multiply_packed(const PackedProduct& p, const Tile& tile) {
  struct alignas(64) Line {
    double values[8];
  };
  const Index lines = (std::min(kPackedDepth, p.depth) + 7) / 8;
  const Index height = std::min(kPackedHeight, tile.rows + kPackedRows);
  // Not a vector, which would spend time on zeros.
  const std::unique_ptr<Line[]> space(new Line[lines * (height + tile.cols + 2 * kPackedCols) + 1]);
  double* a = reinterpret_cast<double*>(space.get());
  double* b = a + 8 * lines * height;

  for (Index first = 0; first < p.depth; first += kPackedDepth) {
    const Index depth = std::min(kPackedDepth, p.depth - first);
    bool has_b = false;
    for (Index i = 0; i < tile.rows; i += kPackedHeight) {
      const Tile block = {tile.row + i, std::min(kPackedHeight, tile.rows - i), tile.col,
                          tile.cols};
      const auto [begin, end] = needed_terms(p.shape, block, first, first + depth);
      if (begin >= end) continue;
      throw_if_cancelled();
      if (!std::exchange(has_b, true)) {
        pack<kPackedCols>(
            {p.b.data + first * p.b.down + tile.col * p.b.across, p.b.across, p.b.down}, tile.cols,
            depth, b);
      }
      pack<kPackedRows>(
          {p.a.data + block.row * p.a.down + first * p.a.across, p.a.down, p.a.across}, block.rows,
          depth, a);
      add_block_product(p, block, first, depth, a, b);
    }
  }
}
