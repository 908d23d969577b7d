#include "spectrum/sketched_pencil.h"

#include <cmath>

#include "linalg/eigensystem.h"
#include "linalg/pivoted_cholesky.h"
#include "linalg/triangular.h"

namespace repcompare {
namespace {

// J x
Eigen::MatrixXd swap_halves(const Eigen::MatrixXd& x) {
  Eigen::MatrixXd swapped(x.rows(), x.cols());
  swapped << x.bottomRows(x.rows() / 2), x.topRows(x.rows() / 2);
  return swapped;
}

// Scaling to a unit diagonal keeps columns of very different lengths from hiding each other.
Eigen::MatrixXd graded_factor(const Eigen::MatrixXd& gram, Executor& executor) {
  const Eigen::VectorXd lengths = gram.diagonal().cwiseMax(1e-200).cwiseSqrt();
  const Eigen::VectorXd scales = lengths.cwiseInverse();
  return lengths.asDiagonal() *
         pivoted_factor(scales.asDiagonal() * gram * scales.asDiagonal(), 1e-14, executor);
}

}  // namespace

SketchedPencil::SketchedPencil(const Sketch& first, const Sketch& second, int level,
                               std::uint64_t seed, Executor& executor)
    : width_(sketch_width(level)), gram_(Eigen::MatrixXd::Zero(5 * width_, 5 * width_)) {
  const Index stimuli = first.factor.rows();
  const Eigen::MatrixXd probes = sketch_probes(seed, stimuli, 0, width_);
  const auto columns = [&](Index row, Index count, PaddedMatrix& scratch) -> Operand {
    if (scratch.rows() < count) scratch = PaddedMatrix(count, 5 * width_);
    const auto of = [&](const Eigen::MatrixXd& x) { return x.block(row, 0, count, width_); };
    scratch.view().topRows(count) << (of(first.factor) + of(second.factor)) / 2,
        (of(second.factor) - of(first.factor)) / 2, of(probes),
        (of(first.images) + of(second.images)) / 2, (of(second.images) - of(first.images)) / 2;
    return scratch.view().topRows(count).transpose();
  };
  add_outer_product(columns, stimuli, gram_, executor);
  take_head_from_images(executor);
  diagonalise_head(executor);
}

Eigen::Block<const Eigen::MatrixXd> SketchedPencil::gram(Part row, Part col) const {
  const auto start = [&](Part part) { return part == kBasis ? 0 : (part + 1) * width_; };
  const auto count = [&](Part part) { return part == kBasis ? 2 * width_ : width_; };
  return gram_.block(start(row), start(col), count(row), count(col));
}

// Turns the images under S into those under R.
void SketchedPencil::take_head_from_images(Executor& executor) {
  const Index both = 2 * width_;
  Eigen::MatrixXd in_head(both, both);
  in_head << gram(kBasis, kProbes), swap_halves(gram(kBasis, kProbes));
  multiply(gram_.leftCols(both), in_head, gram_.rightCols(both), executor, Update::kSubtract);
  multiply(in_head.transpose(), gram_.topRows(both), gram_.bottomRows(both), executor,
           Update::kSubtract);
}

// With M = I + E E' and E' M^-1 E = P P', the contrasts are the eigenvalues of P' J P.
void SketchedPencil::diagonalise_head(Executor& executor) {
  PaddedMatrix factor(gram(kBasis, kBasis));
  factor.view().diagonal().array() += 1;
  cholesky(factor, executor);
  inverse_ = outer_product(invert_lower(factor, executor).view().transpose(), executor);
  const Eigen::MatrixXd whitened =
      graded_factor(product(inverse_, gram(kBasis, kBasis), executor), executor);
  const Eigen::MatrixXd swapped = swap_halves(whitened);
  const Eigensystem system = eigensystem_of_upper(
      PaddedMatrix(product(whitened.transpose(), swapped, executor)), executor);

  // The vectors of smaller contrasts would be mostly rounding.
  const double least = 1e-6 * whitened.bottomRows(width_).norm();
  const Eigen::MatrixXd vectors =
      product(inverse_, product(swapped, system.vectors, executor), executor);
  const Index count = (system.values.abs() > least).count();
  contrasts_.resize(count);
  directions_.resize(2 * width_, count);
  for (Index i = 0, kept = 0; kept < count; ++i) {
    if (std::abs(system.values[i]) <= least) continue;
    contrasts_[kept] = system.values[i];
    directions_.col(kept++) = vectors.col(i) / system.values[i];
  }
}

// A contrast is the quotient (r + v' R'(0) v) / (1 + v' R(0) v).
Eigen::ArrayXXd SketchedPencil::contrast_shifts(Executor& executor) const {
  const auto along = [&](Part part) -> Eigen::ArrayXXd {
    return product(directions_.transpose(), gram(kBasis, part), executor);
  };
  const Eigen::ArrayXXd probes = along(kProbes), mean = probes * along(kMean);
  return (probes * along(kSlope) - mean.colwise() * contrasts_).colwise() /
         (1 + mean.rowwise().mean().max(0.0));
}

double SketchedPencil::spread() const {
  return std::sqrt(contrasts_.square().sum() + std::abs(gram(kSlope, kSlope).trace()) / width_);
}

// The head's covariance has the inverse I - L, where L = E core E'.
ProbeSeries SketchedPencil::residual_series(double s, Executor& executor) const {
  const Eigen::MatrixXd core =
      inverse_ +
      weighted_outer_product(directions_, s * contrasts_ / (1 + s * contrasts_), executor);
  const auto images = [&](Part part) -> Eigen::MatrixXd {
    return gram(part, kMean) + s * gram(part, kSlope);
  };
  const Eigen::MatrixXd in_basis = images(kBasis), lowered = product(core, in_basis, executor);
  ProbeForms forms;
  forms.lr = product(gram(kProbes, kBasis), lowered, executor);
  forms.nr = images(kProbes) - forms.lr;
  forms.rr =
      images(kMean) + s * images(kSlope) - 2 * product(in_basis.transpose(), lowered, executor);
  return probe_series(std::move(forms), executor);
}

}  // namespace repcompare
