#include "linalg/tridiagonal_vectors.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "linalg/constants.h"
#include "linalg/order.h"
#include "linalg/products.h"
#include "linalg/rank_one.h"
#include "linalg/tridiagonal.h"

namespace repcompare {
namespace {

// What may be dropped from a matrix of norm 1.
constexpr double kNegligible = 2 * kEpsilon;

// Joins the eigensystems of two neighbouring blocks, in place.
class Merger {
 public:
  Merger(Eigensystem& system, Index first, Index middle, Index end, double coupling)
      : size_(end - first),
        split_(middle - first),
        values_(system.values.segment(first, size_)),
        vectors_(system.vectors.block(first, first, size_, size_)),
        z_(std::sqrt(std::abs(coupling)) *
           (vectors_.row(split_ - 1) + std::copysign(1.0, coupling) * vectors_.row(split_))
               .transpose()),
        halves_(size_, kBottom) {
    std::fill_n(halves_.begin(), split_, kTop);
  }

  void run(Executor& executor) {
    const std::vector<Index> changing = deflate();
    const Index count = count_of(changing);
    Array poles(count), z(count);
    for (Index i = 0; i < count; ++i) {
      poles[i] = values_[changing[i]];
      z[i] = z_[changing[i]];
    }
    const Eigensystem inner = rank_one_eigensystem(poles, z, executor);
    for (Index i = 0; i < count; ++i) values_[changing[i]] = inner.values[i];
    mix(kTop, changing, inner.vectors, executor);
    mix(kBottom, changing, inner.vectors, executor);
  }

 private:
  // The rows in which a vector is not zero.
  enum Half : unsigned { kTop = 1, kBottom = 2 };

  // The vectors that the coupling changes, by rising eigenvalue.
  std::vector<Index> deflate() {
    std::vector<Index> changing;
    const double length = z_.matrix().norm();
    for (Index next : rising_order(values_)) {
      if (std::abs(z_[next]) * length <= kNegligible) continue;
      if (!changing.empty() && absorb(changing.back(), next)) changing.pop_back();
      changing.push_back(next);
    }
    return changing;
  }

  // Where two eigenvalues are near enough, turns their vectors so that only the later is coupled.
  bool absorb(Index earlier, Index later) {
    const double radius = std::sqrt(z_[earlier] * z_[earlier] + z_[later] * z_[later]);
    const double cosine = z_[later] / radius, sine = z_[earlier] / radius;
    const double gap = values_[later] - values_[earlier];
    if (std::abs(gap * cosine * sine) > kNegligible) return false;
    const Eigen::VectorXd before = vectors_.col(earlier);
    vectors_.col(earlier) = cosine * before - sine * vectors_.col(later);
    vectors_.col(later) = sine * before + cosine * vectors_.col(later);
    values_[earlier] += gap * sine * sine;
    values_[later] -= gap * sine * sine;
    z_[later] = radius;
    halves_[later] |= halves_[earlier];
    return true;
  }

  // Multiplies one half of the rows of the `changing` vectors by `inner`, and skips their zeros.
  void mix(Half half, const std::vector<Index>& changing, const Eigen::MatrixXd& inner,
           Executor& executor) {
    auto rows =
        half == kTop ? vectors_.middleRows(0, split_) : vectors_.middleRows(split_, size_ - split_);
    std::vector<Index> used;
    for (Index i = 0; i < inner.rows(); ++i) {
      if (halves_[changing[i]] & half) used.push_back(i);
    }
    const Index depth = count_of(used);
    Eigen::MatrixXd left(rows.rows(), depth), right(depth, inner.cols());
    for (Index k = 0; k < depth; ++k) left.col(k) = rows.col(changing[used[k]]);
    for (Index col = 0; col < inner.cols(); ++col) {
      for (Index k = 0; k < depth; ++k) right(k, col) = inner(used[k], col);
    }
    Eigen::MatrixXd mixed(rows.rows(), inner.cols());
    multiply(left, right, mixed, executor);
    for (Index col = 0; col < inner.cols(); ++col) rows.col(changing[col]) = mixed.col(col);
  }

  Index size_, split_;
  Eigen::Ref<Array> values_;
  Target vectors_;
  Array z_;
  std::vector<unsigned> halves_;
};

}  // namespace

Eigensystem tridiagonal_eigensystem(const Array& diagonal, const Array& off_diagonal,
                                    Executor& executor) {
  const Index size = diagonal.size();
  const double unit = std::max(spectral_bound({diagonal, off_diagonal.square()}), 1e-100);
  const Array couplings = off_diagonal / unit;
  Eigensystem system{diagonal / unit, Eigen::MatrixXd::Identity(size, size)};
  system.values.head(size - 1) -= couplings.abs();
  system.values.tail(size - 1) -= couplings.abs();

  Index blocks = 1;
  while (blocks < size) blocks *= 2;
  for (; blocks > 1; blocks /= 2) {
    const auto start = [&](Index block) { return size * block / blocks; };
    executor.for_each_matrix(2.0 * size / blocks, blocks / 2, [&](Index pair) {
      const Index first = start(2 * pair), middle = start(2 * pair + 1), end = start(2 * pair + 2);
      if (first == middle || middle == end) return;
      Merger(system, first, middle, end, couplings[middle - 1]).run(executor);
    });
  }
  system.values *= unit;
  return system;
}

}  // namespace repcompare
