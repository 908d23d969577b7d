#include "linalg/band_reduction.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <vector>

#include "linalg/products.h"
#include "linalg/tuned.h"

namespace repcompare {
namespace {

constexpr Index kWidth = tuned::kBandWidth;
constexpr Index kFinished = std::numeric_limits<Index>::max();

// A tile stays in the second cache for its three products.
constexpr Index kTileCols = 96;
constexpr Index kTileRows = 2 * kTileCols;

// A panel's reflections X together are I - P X', and turn A into A - X W' - W X'. That update is
// put off and fused with the next panel's product A P, so each panel takes one pass over A.
class BandReduction {
 public:
  BandReduction(PaddedMatrix& matrix, Executor& executor)
      : matrix_(matrix),
        executor_(executor),
        pending_(matrix.rows() + kLine, 3 * kWidth),
        x_(pending_.rows(), kWidth),
        p_(pending_.rows(), kWidth),
        product_(pending_.rows(), kWidth),
        p_transposed_(kWidth, pending_.rows()),
        small_(kWidth, kWidth) {}

  // From the last panel to the first. The padding is zero, and stays so.
  void run() {
    for (Index first = 0; first < matrix_.rows(); first += kTileCols) {
      const Index size = std::min(kTileCols, matrix_.rows() - first);
      mirror_upper(matrix_.view().block(first, first, size, size), executor_);
    }
    for (Index end = round_up(matrix_.rows(), kLine);; end -= kWidth) {
      const Index rest = std::max<Index>(end - kWidth, 0);
      update({0, end, rest, end - rest});
      if (rest == 0) return;
      factor_panel(rest);
      update_and_multiply(rest);
      finish_panel(rest);
    }
  }

 private:
  void update(const tuned::Tile& tile) {
    const Index stride = pending_.stride();
    routines_.multiply_packed({{pending_.at(0, 0), 1, stride},
                               {pending_.at(0, kWidth), stride, 1},
                               2 * kWidth,
                               matrix_.at(0, 0),
                               matrix_.stride(),
                               -1,
                               tuned::kFull},
                              tile);
  }

  // Clears the panel to the right of the first `size` columns above the band, and finds P.
  void factor_panel(Index size) {
    x_.view().topRows(std::min(size + kWidth, x_.rows())).setZero();
    for (Index done = 0; done < std::min(kWidth, size); ++done) {
      const Index col = kWidth - 1 - done, rows = size - done;
      routines_.eliminate(matrix_.at(0, size + col), rows, rows - 1, x_.at(0, done),
                          matrix_.at(0, size), col, matrix_.stride());
    }
    join_reflections(x_.view().topRows(size), p_, executor_);
    p_transposed_.view().leftCols(size) = p_.view().topRows(size).transpose();
  }

  // A task takes the tiles of some columns. It follows the task to its right down the rows, so that
  // they add to the product in an order that is always the same.
  void update_and_multiply(Index size) {
    product_.view().topRows(size).setZero();
    const Index count = count_blocks(size, kTileCols);
    std::vector<std::atomic<Index>> rows_done(count + 1);
    rows_done[0] = kFinished;
    const double operations = 4.0 * kWidth * size * size;
    executor_.share(operations, count, [&](Index task) {
      const Index col = (count - 1 - task) * kTileCols, cols = std::min(kTileCols, size - col);
      PaddedMatrix own_rows(kWidth, cols);  // Transposed.
      for (Index row = 0; row < col + cols;) {
        const Index rows = row < col ? std::min(kTileRows, col - row) : cols;
        update({row, rows, col, cols});
        if (row < col) {
          routines_.multiply({kWidth, cols, rows, p_transposed_.at(0, row), p_transposed_.stride(),
                              matrix_.at(row, col), 1, matrix_.stride(), own_rows.at(0, 0),
                              own_rows.stride(), tuned::kFull, Update::kAdd});
        }
        wait_for(rows_done[task], row + rows);
        routines_.multiply({rows, kWidth, cols, matrix_.at(row, col), matrix_.stride(),
                            p_.at(col, 0), 1, p_.stride(), product_.at(row, 0), product_.stride(),
                            tuned::kFull, Update::kAdd});
        rows_done[task + 1] = row += rows;
      }
      product_.view().middleRows(col, cols) += own_rows.view().transpose();
    });
    executor_.report_operations(operations);
  }

  // W = A P - X P' A P / 2
  void finish_panel(Index size) {
    const auto x = x_.view().topRows(size);
    auto w = product_.view().topRows(size);
    multiply(p_transposed_.view().leftCols(size), w, small_.view(), executor_);
    small_.view() /= 2;
    multiply(x, small_.view(), w, executor_, Update::kSubtract);
    pending_.view().topRows(size) << x, w, x;
  }

  const tuned::Routines& routines_ = tuned::routines();
  PaddedMatrix& matrix_;
  Executor& executor_;
  PaddedMatrix pending_;  // X, W and X again, which holds both factors of the update.
  PaddedMatrix x_, p_, product_, p_transposed_, small_;
};

}  // namespace

// P = X T, where the inverse of T is the part of X' X above the diagonal, with ones on it.
void join_reflections(const Eigen::Ref<const Eigen::MatrixXd>& x, PaddedMatrix& p,
                      Executor& executor) {
  PaddedMatrix overlaps(x.cols(), x.cols());
  multiply(x.transpose(), x, overlaps.view(), executor, Update::kAdd, tuned::kOnlyLowerC);
  overlaps.view().diagonal().setOnes();
  p.view().topLeftCorner(x.rows(), x.cols()) = x;
  tuned::routines().substitute(x.rows(), x.cols(), p.at(0, 0), p.stride(), overlaps.at(0, 0),
                               overlaps.stride());
}

void reduce_to_band(PaddedMatrix& symmetric, Executor& executor) {
  BandReduction(symmetric, executor).run();
}

// A sweep clears one column, which makes a bulge below the band, and chases that down to the end.
// The next sweep may follow one step behind. A task takes several, so that they share the cache.
Tridiagonal tridiagonalise_band(const PaddedMatrix& upper_band, Executor& executor) {
  constexpr Index kSweepsPerTask = 8;
  const Index size = upper_band.rows();
  // Each column is stored one place higher than the one before, with zeros beyond the last.
  PaddedMatrix storage(3 * kWidth, size + kWidth);
  const Index stride = storage.stride() - 1;
  const auto at = [&](Index row, Index col) { return storage.at(kWidth, 0) + row + col * stride; };
  for (Index col = 0; col < size; ++col) {
    for (Index row = std::max<Index>(col - kWidth, 0); row <= col; ++row) {
      *at(row, col) = *at(col, row) = *upper_band.at(row, col);
    }
  }

  const Index count = count_blocks(size, kSweepsPerTask);
  std::vector<std::atomic<Index>> rounds_done(count + 1);
  rounds_done[0] = kFinished;
  executor.for_each(count, [&](Index task) {
    double mirrors[kSweepsPerTask][kWidth];
    const Index first = task * kSweepsPerTask;
    for (Index round = 0; round <= (size - first) / kWidth + kSweepsPerTask; ++round) {
      wait_for(rounds_done[task], round + kSweepsPerTask + 1);
      for (Index sweep = 0; sweep < std::min(kSweepsPerTask, round + 1); ++sweep) {
        const Index step = round - sweep, corner = first + sweep + 1 + step * kWidth;
        if (corner >= size) continue;
        tuned::routines().chase_bulge(at(corner, corner), stride, step == 0, mirrors[sweep]);
      }
      rounds_done[task + 1] = round + 1;
    }
    rounds_done[task + 1] = kFinished;
  });
  return {storage.view().row(kWidth).head(size).transpose(),
          storage.view().row(kWidth + 1).head(size - 1).transpose().array().square()};
}

}  // namespace repcompare
