#include "brain/contrast.h"

#include <cmath>
#include <utility>

#include "linalg/constants.h"

namespace repcompare {
namespace {

using PairTable = Eigen::ArrayXXd;  // Stimuli x stimuli, symmetric.

// The share of a norm below which a residual is the rounding of single precision.
constexpr double kLeastResidual = 1e-6;

// 1 for the pairs whose distance the kernel gives, and otherwise 0.
PairTable known_pairs(const MatrixView& kernel) {
  PairTable known = kernel.array().isFinite().cast<double>();
  const Array stimuli = known.matrix().diagonal();
  known.colwise() *= stimuli;
  known.rowwise() *= stimuli.transpose();
  known.matrix().diagonal().setZero();
  return known;
}

// The squared distances of the `known` pairs, scaled to at most 1. All are 0 if they are rounding.
PairTable known_distances(const MatrixView& kernel, const PairTable& known) {
  const Array halves = kernel.diagonal() / 2;
  PairTable distances = (-kernel.array()).colwise() + halves;
  distances = (known > 0).select(distances.rowwise() + halves.transpose(), 0);
  const double largest = distances.abs().maxCoeff();
  const double rounding = 1e-14 * (known > 0).select(kernel.array().abs(), 0).maxCoeff();
  return distances * (largest > rounding ? 1 / largest : 0);
}

// Solves (2 I + degrees + known) u = sums by conjugate gradients, in two steps if no pair is
// lacking.
Array stimulus_effects(const PairTable& known, const Array& sums) {
  const Array diagonal = 2 + known.colwise().sum().transpose();
  Array effects = Array::Zero(sums.size());
  Array residual = sums;
  Array direction = sums;
  double square = residual.square().sum();
  const double enough = 1e-30 * square;
  for (Index step = 0; square > enough && step < 10 * sums.size(); ++step) {
    const Array image =
        diagonal * direction + (known.colwise() * direction).colwise().sum().transpose();
    const double length = square / (direction * image).sum();
    effects += length * direction;
    residual -= length * image;
    const double before = square;
    square = residual.square().sum();
    direction = residual + square / before * direction;
  }
  return effects;
}

// The centred kernel of least norm that has these distances, times 2. It is zero at the other
// pairs, so its inner product with a kernel does not depend on them.
PairTable least_kernel(const PairTable& distances, const PairTable& known) {
  const Array effects = stimulus_effects(known, distances.colwise().sum().transpose());
  PairTable kernel = known * (((-distances).colwise() + effects).rowwise() + effects.transpose());
  const Array sums = kernel.colwise().sum().transpose();
  kernel.matrix().diagonal() = -sums.matrix();
  return kernel;
}

// Takes the orthonormal `basis` out of `kernel` and scales it to unit norm, if anything is left.
bool keep_residual(PairTable& kernel, const std::vector<PairTable>& basis) {
  const double before = kernel.matrix().norm();
  // A second pass removes the rounding of the first.
  for (int pass = 0; pass < 2; ++pass) {
    for (const PairTable& other : basis) kernel -= (kernel * other).sum() * other;
  }
  const double after = kernel.matrix().norm();
  kernel /= after;
  return after > kLeastResidual * before;
}

Eigen::MatrixXd weights_on_pairs(const MatrixView& model, const std::vector<MatrixView>& controls,
                                 PairTable known) {
  known *= known_pairs(model);
  for (const MatrixView& control : controls) known *= known_pairs(control);
  const auto undefined = Eigen::MatrixXd::Constant(model.rows(), model.cols(), kUndefined);
  PairTable weights = least_kernel(known_distances(model, known), known);
  if (!keep_residual(weights, {})) return undefined;

  std::vector<PairTable> basis{least_kernel(known, known)};
  keep_residual(basis.front(), {});
  if (!keep_residual(weights, basis)) {
    weights = std::move(basis.front());
    basis.clear();
  }
  for (const MatrixView& control : controls) {
    PairTable kernel = least_kernel(known_distances(control, known), known);
    if (keep_residual(kernel, basis)) basis.push_back(std::move(kernel));
  }
  if (!controls.empty() && !keep_residual(weights, basis)) return undefined;
  return weights.matrix();
}

// tr(K G), over the entries that G uses.
double contrast_score(const Eigen::MatrixXd& weights, const MatrixView& kernel) {
  const double score = (weights.array() * kernel.array()).sum();
  if (!std::isnan(score)) return score;
  return (weights.array() != 0).select(weights.array() * kernel.array(), 0).sum();
}

}  // namespace

Eigen::MatrixXd contrast_weights(const MatrixView& model, const std::vector<MatrixView>& controls) {
  return weights_on_pairs(model, controls, known_pairs(model));
}

Eigen::MatrixXd contrast_scores(const ContrastJob& job, Executor& executor) {
  const Index models = count_of(job.models);
  Eigen::MatrixXd scores(count_of(job.kernels), models * count_of(job.absent));
  executor.for_each(scores.cols(), [&](Index column) {
    PairTable known = known_pairs(job.kernels.front());
    for (const Index stimulus : job.absent[column / models]) {
      known.row(stimulus).setZero();
      known.col(stimulus).setZero();
    }
    const Eigen::MatrixXd weights =
        weights_on_pairs(job.models[column % models], job.controls, std::move(known));
    for (Index row = 0; row < scores.rows(); ++row) {
      throw_if_cancelled();
      scores(row, column) = contrast_score(weights, job.kernels[row]);
      executor.report_done(1);
    }
  });
  return scores;
}

}  // namespace repcompare
