#include "linalg/triangular.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"
#include "linalg/log_product.h"
#include "linalg/products.h"
#include "linalg/tuned.h"

namespace repcompare {
namespace {

// Larger blocks are halved, so that most of the work goes into packed products.
constexpr Index kLargestDirectFactor = 384;
constexpr Index kLargestDirectSolve = 96;

Index halfway(Index first, Index end) {
  return first + round_up((end - first) / 2, tuned::kTileMultiple);
}

// Solves `rows` rows of x from `row` on, in its columns and lower's block from `first` to `end`.
void solve_rows(const PaddedMatrix& lower, Index first, Index end, PaddedMatrix& x, Index row,
                Index rows, Executor& executor) {
  if (end - first <= kLargestDirectSolve) {
    tuned::routines().substitute(rows, end - first, x.at(row, first), x.stride(),
                                 lower.at(first, first), lower.stride());
    return executor.report_operations(rows * std::pow(end - first, 2));
  }
  const Index middle = halfway(first, end), left = middle - first, right = end - middle;
  solve_rows(lower, first, middle, x, row, rows, executor);
  multiply(x.view().block(row, first, rows, left),
           lower.view().block(middle, first, right, left).transpose(),
           x.view().block(row, middle, rows, right), executor, Update::kSubtract);
  solve_rows(lower, middle, end, x, row, rows, executor);
}

// The same for the rows from `row` to `last_row`, on threads. `upper` says that x is triangular.
void solve_block(const PaddedMatrix& lower, Index first, Index end, PaddedMatrix& x, Index row,
                 Index last_row, bool upper, Executor& executor) {
  const Index rows = last_row - row;
  const Index height = std::min<Index>(rows / 200 + 2, 10) * tuned::kTileMultiple;
  executor.share(rows * std::pow(end - first, 2), count_blocks(rows, height), [&](Index task) {
    const Index top = row + task * height;
    solve_rows(lower, upper ? top : first, end, x, top, std::min(height, last_row - top), executor);
  });
}

bool factor_block(PaddedMatrix& matrix, Index first, Index end, Executor& executor) {
  if (end - first <= kLargestDirectFactor) {
    double* block = matrix.at(first, first);
    return tuned::routines().cholesky(end - first, block, block, block, matrix.stride());
  }
  const Index middle = halfway(first, end), rest = end - middle;
  if (!factor_block(matrix, first, middle, executor)) return false;
  solve_block(matrix, first, middle, matrix, middle, end, false, executor);
  const auto panel = matrix.view().block(middle, first, rest, middle - first);
  multiply(panel, panel.transpose(), matrix.view().block(middle, middle, rest, rest), executor,
           Update::kSubtract, tuned::kOnlyLowerC);
  return factor_block(matrix, middle, end, executor);
}

void invert_diagonal_block(const PaddedMatrix& lower, Index first, Index end,
                           PaddedMatrix& inverse) {
  for (Index row = first; row < end; ++row) {
    const double reciprocal = 1 / *lower.at(row, row);
    *inverse.at(row, row) = reciprocal;
    for (Index col = first; col < row; ++col) {
      double sum = 0;
      for (Index k = col; k < row; ++k) sum += *lower.at(row, k) * *inverse.at(k, col);
      *inverse.at(row, col) = -sum * reciprocal;
    }
  }
}

// A panel at a time, from the last.
PaddedMatrix invert_small(const PaddedMatrix& lower) {
  constexpr Index kPanel = kLine;
  const Index size = lower.rows(), stride = lower.stride();
  PaddedMatrix inverse(size, size), panel(size, kPanel);
  for (Index first = round_up(size, kPanel) - kPanel; first >= 0; first -= kPanel) {
    const Index end = std::min(first + kPanel, size), below = size - end;
    invert_diagonal_block(lower, first, end, inverse);
    if (below == 0) continue;
    tuned::routines().multiply({below, kPanel, below, inverse.at(end, end), stride,
                                lower.at(end, first), 1, stride, panel.at(0, 0), stride,
                                tuned::kLowerA});
    tuned::routines().multiply({below, kPanel, kPanel, panel.at(0, 0), stride,
                                inverse.at(first, first), 1, stride, inverse.at(end, first), stride,
                                tuned::kFull, tuned::Update::kSubtract});
  }
  return inverse;
}

}  // namespace

bool cholesky(PaddedMatrix& matrix, Executor& executor) {
  const Index size = matrix.rows();
  if (!factor_block(matrix, 0, size, executor)) return false;
  for_each_column(size, size, executor, [&](Index j) { std::fill_n(matrix.at(0, j), j, 0.0); });
  return true;
}

double log_volume_of_mean(const PaddedMatrix& a, const PaddedMatrix& b, PaddedMatrix& scratch,
                          Executor& executor) {
  const Index size = a.rows();
  bool positive = false;
  if (size <= kLargestDirectFactor) {
    positive =
        tuned::routines().cholesky(size, a.at(0, 0), b.at(0, 0), scratch.at(0, 0), a.stride());
  } else {
    for_column_blocks(size, size, executor, [&](Index first, Index count) {
      const auto part = [&](auto view) { return view.block(first, first, size - first, count); };
      part(scratch.view()) = (part(a.view()) + part(b.view())) * 0.5;
    });
    positive = factor_block(scratch, 0, size, executor);
  }
  return positive ? log_product(scratch.view().diagonal()) : kUndefined;
}

void solve_transposed(const PaddedMatrix& lower, PaddedMatrix& x, Executor& executor, bool upper) {
  solve_block(lower, 0, lower.rows(), x, 0, x.rows(), upper, executor);
}

PaddedMatrix invert_lower(const PaddedMatrix& lower, Executor& executor) {
  const Index size = lower.rows();
  if (size <= kLargestDirectFactor) return invert_small(lower);
  PaddedMatrix inverse(size, size);
  inverse.view().diagonal().setOnes();
  solve_transposed(lower, inverse, executor, true);
  for_each_below(size, executor,
                 [&](Index i, Index j) { std::swap(*inverse.at(i, j), *inverse.at(j, i)); });
  return inverse;
}

void multiply_lower(const PaddedMatrix& lower, const PaddedMatrix& right, unsigned shape,
                    PaddedMatrix& result, Executor& executor) {
  const Index size = lower.rows(), stride = lower.stride();
  shape |= tuned::kLowerA;
  if (size > kLargestDirectFactor) {
    return multiply(lower.view(), right.view(), result.view(), executor, Update::kAssign, shape);
  }
  tuned::routines().multiply({size, size, size, lower.at(0, 0), stride, right.at(0, 0), 1, stride,
                              result.at(0, 0), stride, shape});
}

void multiply_symmetric(const PaddedMatrix& left, const PaddedMatrix& right, unsigned shape,
                        PaddedMatrix& result, Executor& executor) {
  const Index size = left.rows(), stride = left.stride();
  shape |= tuned::kOnlyUpperC;
  if (size > kLargestDirectFactor) {
    return multiply(left.view(), right.view().transpose(), result.view(), executor, Update::kAssign,
                    shape);
  }
  tuned::routines().multiply({size, size, size, left.at(0, 0), stride, right.at(0, 0), stride, 1,
                              result.at(0, 0), stride, shape});
}

}  // namespace repcompare
