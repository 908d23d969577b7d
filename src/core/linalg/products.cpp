#include "linalg/products.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "linalg/column_blocks.h"

namespace repcompare {
namespace {

using tuned::kTileMultiple;

// Up to this size, every thread sums whole outer products of its own.
constexpr Index kLargestPrivateSum = 768;

// Large tiles spend least on packing, and several for each thread keep all of them busy.
std::vector<tuned::Tile> cut_into_tiles(Index rows, Index cols, unsigned shape, int threads) {
  const bool upper = shape & tuned::kOnlyUpperC, lower = shape & tuned::kOnlyLowerC;
  const Index wanted = threads == 1 ? 1 : (upper || lower ? 12 : 6) * threads;
  Index side = 40 * kTileMultiple;
  while (side > 2 * kTileMultiple && count_blocks(rows, side) * count_blocks(cols, side) < wanted) {
    side -= kTileMultiple;
  }
  std::vector<tuned::Tile> tiles;
  for (Index col = 0; col < cols; col += side) {
    for (Index row = lower ? col : 0; row < (upper ? col + 1 : rows); row += side) {
      tiles.push_back({row, std::min(side, rows - row), col, std::min(side, cols - col)});
    }
  }
  return tiles;
}

void add_to_upper(const Operand& x, const Target& c, Executor& executor) {
  multiply(x, x.transpose(), c, executor, Update::kAdd, tuned::kOnlyUpperC);
}

// The chunks' sums are added in an order that is always the same. A few of them may queue for their
// turn, so that a slow core does not set the others' pace.
void add_by_chunks(const ColumnSource& x, Index depth, Target& c, Executor& executor) {
  constexpr Index kStep = 256;
  const Index size = c.rows(), chunk = std::min(round_up(depth / 32 + 1, 2 * kStep), 16 * kStep);
  const Index chunks = count_blocks(depth, chunk);
  const Index threads = std::min<Index>(executor.threads(), chunks);
  std::atomic<Index> next{0}, added{0};
  std::map<Index, PaddedMatrix> queue;
  std::mutex adding;
  const double operations = static_cast<double>(depth) * size * (size + 100);
  executor.share(operations, threads, [&](Index /*thread*/) {
    PaddedMatrix scratch;
    for (Index index = next++; index < chunks; index = next++) {
      wait_for(added, index - threads - 1);
      PaddedMatrix sum(size, size);
      const Index end = std::min(depth, (index + 1) * chunk);
      for (Index first = index * chunk; first < end; first += kStep) {
        add_to_upper(x(first, std::min(kStep, end - first), scratch), sum.view(), executor);
      }
      const std::scoped_lock lock(adding);
      queue.emplace(index, std::move(sum));
      for (; auto ready = queue.extract(added); ++added) {
        c.triangularView<Eigen::Upper>() += ready.mapped().view();
      }
    }
  });
}

}  // namespace

Operand Operand::transpose() const {
  Operand result = *this;
  std::swap(result.rows, result.cols);
  std::swap(result.entries.down, result.entries.across);
  return result;
}

void multiply(const Operand& a, const Operand& b, Target c, Executor& executor, Update update,
              unsigned shape) {
  const tuned::PackedProduct product{
      a.entries, b.entries,       a.cols,
      c.data(),  c.outerStride(), update == Update::kSubtract ? -1.0 : 1.0,
      shape};
  const auto tiles = cut_into_tiles(a.rows, b.cols, shape, executor.threads());
  const bool half = shape & (tuned::kOnlyUpperC | tuned::kOnlyLowerC);
  const double operations = (half ? 1.0 : 2.0) * a.rows * b.cols * a.cols;
  executor.share(operations, count_of(tiles), [&](Index task) {
    const tuned::Tile& tile = tiles[task];
    if (update == Update::kAssign) c.block(tile.row, tile.col, tile.rows, tile.cols).setZero();
    tuned::routines().multiply_packed(product, tile);
    executor.report_operations(operations / static_cast<double>(tiles.size()));
  });
}

void add_outer_product(const ColumnSource& x, Index depth, Target c, Executor& executor,
                       bool concurrent) {
  if (concurrent && c.rows() <= kLargestPrivateSum && depth > 2 * c.rows()) {
    add_by_chunks(x, depth, c, executor);
  } else {
    const Index step = std::max<Index>(2048, (1 << 22) / (c.rows() + 1));
    PaddedMatrix scratch;
    for (Index first = 0; first < depth; first += step) {
      add_to_upper(x(first, std::min(step, depth - first), scratch), c, executor);
    }
  }
  mirror_upper(c, executor);
}

Eigen::MatrixXd outer_product(const Operand& x, Executor& executor) {
  const auto columns = [&](Index first, Index count, PaddedMatrix& /*scratch*/) {
    Operand part = x;
    part.entries.data += first * x.entries.across;
    part.cols = count;
    return part;
  };
  Eigen::MatrixXd result = Eigen::MatrixXd::Zero(x.rows, x.rows);
  add_outer_product(columns, x.cols, result, executor);
  return result;
}

Eigen::MatrixXd weighted_outer_product(const Eigen::MatrixXd& vectors, const Array& weights,
                                       Executor& executor) {
  const Eigen::MatrixXd weighted = vectors * weights.matrix().asDiagonal();
  Eigen::MatrixXd result(vectors.rows(), vectors.rows());
  multiply(weighted, vectors.transpose(), result, executor, Update::kAssign, tuned::kOnlyUpperC);
  mirror_upper(result, executor);
  return result;
}

void mirror_upper(Target matrix, Executor& executor) {
  for_each_below(matrix.rows(), executor, [&](Index i, Index j) { matrix(i, j) = matrix(j, i); });
}

}  // namespace repcompare
