#include "triangular.h"

#include <algorithm>
#include <cmath>

#include "tuned.h"

namespace repcompare {
namespace {

// The product updates a panel with all earlier ones; only the work within a panel is untuned.
constexpr Index kPanel = kLine;

bool factor_panel(PaddedMatrix& matrix, Index first, Index width) {
  auto view = matrix.view();
  for (Index col = first; col < first + width; ++col) {
    const Index height = matrix.rows() - col;
    auto column = view.col(col).tail(height);
    for (Index earlier = first; earlier < col; ++earlier) {
      column -= view(col, earlier) * view.col(earlier).tail(height);
    }
    if (!(column(0) > 0)) return false;
    column *= 1 / std::sqrt(column(0));
    view.col(col).head(col).setZero();
  }
  return true;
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

}  // namespace

bool cholesky(PaddedMatrix& matrix) {
  const Index size = matrix.rows(), stride = matrix.stride();
  for (Index first = 0; first < size; first += kPanel) {
    const Index width = std::min(kPanel, size - first);
    const double* done = matrix.at(first, 0);
    tuned::routines().multiply({size - first, width, first, done, stride, done, stride, 1,
                                matrix.at(first, first), stride, tuned::kFull,
                                tuned::Update::kSubtract});
    if (!factor_panel(matrix, first, width)) return false;
  }
  return true;
}

PaddedMatrix invert_lower(const PaddedMatrix& lower) {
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

void multiply_lower(const PaddedMatrix& lower, const PaddedMatrix& right, unsigned shape,
                    PaddedMatrix& result) {
  const Index size = lower.rows(), stride = lower.stride();
  tuned::routines().multiply({size, size, size, lower.at(0, 0), stride, right.at(0, 0), 1, stride,
                              result.at(0, 0), stride, shape | tuned::kLowerA});
}

void multiply_symmetric(const PaddedMatrix& left, const PaddedMatrix& right, unsigned shape,
                        PaddedMatrix& result) {
  const Index size = left.rows(), stride = left.stride();
  tuned::routines().multiply({size, size, size, left.at(0, 0), stride, right.at(0, 0), stride, 1,
                              result.at(0, 0), stride, shape | tuned::kOnlyUpperC});
}

}  // namespace repcompare
