#include "linalg/rank_one.h"

#include <cmath>
#include <stdexcept>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"

namespace repcompare {
namespace {

// The sum of weight / (pole - x) over the poles on one side of x, and its slope.
struct Side {
  double sum, slope;
};

// The eigenvalue above pole `below` is a root of 1 + sum(weight / (pole - x)). It is measured from
// the nearer pole, which keeps the digits of its gaps to all of them.
class RootSearch {
 public:
  RootSearch(const Array& poles, const Array& weights, Index below)
      : weights_(weights), below_(below), poles_(poles - poles[below]), origin_(poles[below]) {
    // The last root is at most the weights' sum above its pole, and gets a pole without weight.
    const bool last = below + 1 == poles.size();
    upper_pole_ = last ? 4 * weights.sum() : poles_[below + 1];
    x_ = upper_pole_ / 2;
    if (evaluate() >= 0 || last) return;
    origin_ = poles[below + 1];
    poles_ = poles - origin_;
    lower_pole_ = -upper_pole_;
    upper_pole_ = 0;
    x_ = -x_;
  }

  // Returns the root, and sets `gaps` to the poles less the root.
  double solve(Eigen::Ref<Array> gaps) {
    double low = lower_pole_, high = upper_pole_, value = 1 + left_.sum + right_.sum;
    for (int steps = 0; std::abs(value) > rounding(); value = evaluate()) {
      if (++steps > 1000) throw std::runtime_error("The eigenvalues did not converge.");
      (value < 0 ? low : high) = x_;
      double next = interpolate(value);
      if (!(low < next && next < high)) next = low + (high - low) / 2;
      if (next == low || next == high) break;
      x_ = next;
    }
    gaps = poles_ - x_;
    return origin_ + x_;
  }

 private:
  Side side(Index first, Index count) const {
    const auto inverses = inverses_.segment(first, count), weights = weights_.segment(first, count);
    return {(weights * inverses).sum(), (weights * inverses.square()).sum()};
  }

  double evaluate() {
    inverses_ = (poles_ - x_).inverse();
    left_ = side(0, below_ + 1);
    right_ = side(below_ + 1, poles_.size() - below_ - 1);
    return 1 + left_.sum + right_.sum;
  }

  double rounding() const {
    const double slope = left_.slope + right_.slope;
    return kEpsilon * (1 + 2 * (right_.sum - left_.sum) + std::abs(x_) * slope);
  }

  // The root of a function with only the two neighbouring poles, and the same slopes at x.
  double interpolate(double value) const {
    const double down = lower_pole_ - x_, up = upper_pole_ - x_;
    const double lower_weight = down * down * left_.slope, upper_weight = up * up * right_.slope;
    const double constant = value - down * left_.slope - up * right_.slope;
    const double linear = constant * (lower_pole_ + upper_pole_) + lower_weight + upper_weight;
    const double product = lower_weight * upper_pole_ + upper_weight * lower_pole_;
    const double root = std::sqrt(std::abs(linear * linear - 4 * product * constant));
    return linear > 0 ? 2 * product / (linear + root) : (linear - root) / (2 * constant);
  }

  const Array& weights_;
  Index below_;
  Array poles_, inverses_;
  double origin_, lower_pole_ = 0, upper_pole_, x_;
  Side left_{}, right_{};
};

// The z of which the computed roots are the exact ones. Gu and Eisenstat showed that the vectors
// made from it are orthogonal, however close the roots.
Array matching_z(const Array& poles, const Array& z, const Eigen::MatrixXd& gaps,
                 Executor& executor) {
  Array squares(poles.size());
  for_column_blocks(poles.size(), poles.size(), executor, [&](Index first, Index count) {
    Array spacings(count), product = Array::Ones(count);
    for (Index root = 0; root < poles.size(); ++root) {
      spacings = poles.segment(first, count) - poles[root];
      if (root >= first && root < first + count) spacings[root - first] = -1;
      product *= gaps.col(root).segment(first, count).array() / spacings;
    }
    squares.segment(first, count) = product;
  });
  return squares.sqrt() * z.sign();
}

}  // namespace

Eigensystem rank_one_eigensystem(const Array& poles, const Array& z, Executor& executor) {
  const Index size = poles.size();
  const Array weights = z.square();
  Eigensystem result{Array(size), Eigen::MatrixXd(size, size)};
  Eigen::MatrixXd& gaps = result.vectors;
  constexpr Index kPassesPerRoot = 10;
  for_each_column(kPassesPerRoot * size, size, executor, [&](Index root) {
    result.values[root] = RootSearch(poles, weights, root).solve(gaps.col(root).array());
  });
  const Array exact_z = matching_z(poles, z, gaps, executor);
  for_each_column(size, size, executor, [&](Index root) {
    auto vector = result.vectors.col(root);
    vector = exact_z / gaps.col(root).array();
    vector *= 1 / vector.norm();
  });
  return result;
}

}  // namespace repcompare
