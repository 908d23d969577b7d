// The mixture of models that makes several subjects most likely. They share its weights, and each
// has a strength of signal of its own.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "linalg/log_product.h"
#include "linalg/triangular.h"
#include "readout/axes.h"
#include "readout/evidence.h"
#include "runtime/ranges.h"

namespace repcompare::readout {
namespace {

// A subject's outputs and the models' kernels, along the axes that any signal can reach.
struct MixtureSubject {
  Projection data;
  std::vector<MatrixXd> kernels;
  Index freedom;
};

// The pooled log evidence, its gradient and its Fisher information.
struct EvidenceSurface {
  double value;
  VectorXd gradient;
  MatrixXd information;
};

MixtureSubject mixture_subject(const Terms& terms, const Witness& witness, Executor& executor) {
  const auto& [design, summary] = witness;
  const Axes axes = stimulus_axes(design, summary.sums.cols(), executor);
  const MatrixXd loadings = axes.loadings(false, design, executor);
  MixtureSubject subject{axes.project(summary.sums, executor), {}, design.freedom()};
  for (const Term& term : terms) {
    const Signal signal({term}, Array::Ones(1), design, executor);
    const MatrixXd half =
        product(signal.covariance(design.shown(), design.shown()), loadings, executor);
    subject.kernels.push_back(product(loadings.transpose(), half, executor));
  }
  return subject;
}

// As a function of the models' `strengths`, with the likelihood of axes.h.
EvidenceSurface subject_surface(const MixtureSubject& subject, const VectorXd& strengths,
                                Executor& executor) {
  const Index count = strengths.size(), size = subject.data.coordinates.rows();
  const double outputs = subject.data.remainder.size(), freedom = subject.freedom;
  EvidenceSurface surface{-HUGE_VAL, VectorXd::Zero(count), MatrixXd::Zero(count, count)};
  PaddedMatrix factor(MatrixXd::Identity(size, size));
  for (Index k = 0; k < count; ++k) factor.view() += strengths[k] * subject.kernels[k];
  if (!cholesky(factor, executor)) return surface;
  const PaddedMatrix root = invert_lower(factor, executor);

  MatrixXd whitened = product(root.view(), subject.data.coordinates, executor);
  const Array forms = whitened.colwise().squaredNorm().transpose().array() + subject.data.remainder;
  surface.value = outputs * log_product(root.view().diagonal()) - freedom * forms.log().sum() / 2;
  whitened.array().rowwise() /= forms.sqrt().transpose();
  const MatrixXd scatter = outer_product(whitened, executor);

  std::vector<MatrixXd> kernels;
  for (Index k = 0; k < count; ++k) {
    const MatrixXd half = product(root.view(), subject.kernels[k], executor);
    kernels.push_back(product(half, root.view().transpose(), executor));
    const double trace = kernels[k].trace();
    surface.gradient[k] = (freedom * kernels[k].cwiseProduct(scatter).sum() - outputs * trace) / 2;
    for (Index j = 0; j <= k; ++j) {
      const double overlap = kernels[k].cwiseProduct(kernels[j]).sum();
      surface.information(j, k) = surface.information(k, j) =
          outputs * (freedom * overlap - trace * kernels[j].trace()) / (2 * (freedom + 2));
    }
  }
  return surface;
}

// As a function of the models' weights, followed by the subjects' strengths. It is flat in that of
// the subject who is `left_out`.
EvidenceSurface group_surface(const std::vector<MixtureSubject>& subjects, Index left_out,
                              const VectorXd& point, Executor& executor) {
  const Index size = point.size(), count = size - count_of(subjects);
  const VectorXd weights = point.head(count);
  EvidenceSurface total{0, VectorXd::Zero(size), MatrixXd::Zero(size, size)};
  for (Index s = 0; s < count_of(subjects); ++s) {
    if (s == left_out) continue;
    const double strength = point[count + s];
    const EvidenceSurface one = subject_surface(subjects[s], strength * weights, executor);
    MatrixXd jacobian = strength * MatrixXd::Identity(count, size);
    jacobian.col(count + s) = weights;
    const MatrixXd half = one.information.lazyProduct(jacobian);
    total.value += one.value;
    total.gradient += jacobian.transpose().lazyProduct(one.gradient);
    total.information += jacobian.transpose().lazyProduct(half);
  }
  return total;
}

// The step to the top of the surface's quadratic model among points of at least zero.
VectorXd scoring_step(const EvidenceSurface& surface, const VectorXd& point) {
  constexpr int kSweeps = 2000;
  const double flat = 1e-12 * surface.information.diagonal().maxCoeff();
  VectorXd step = VectorXd::Zero(point.size());
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (Index i = 0; i < step.size(); ++i) {
      if (surface.information(i, i) <= flat) continue;
      const double slope = surface.gradient[i] - surface.information.col(i).dot(step);
      step[i] = std::max(step[i] + slope / surface.information(i, i), -point[i]);
    }
  }
  return step;
}

// Fisher scoring, with steps that are halved until they climb.
VectorXd best_mixture(const std::vector<MixtureSubject>& subjects, Index left_out,
                      Executor& executor) {
  constexpr int kMostEvaluations = 200;
  const Index count = count_of(subjects[0].kernels);
  VectorXd point = VectorXd::Constant(count + count_of(subjects), 0.1);
  point.head(count).setConstant(1.0 / count);
  EvidenceSurface surface = group_surface(subjects, left_out, point, executor);
  VectorXd step = scoring_step(surface, point);
  for (int i = 0; i < kMostEvaluations && step.dot(surface.gradient) > 1e-6; ++i) {
    EvidenceSurface next = group_surface(subjects, left_out, point + step, executor);
    if (next.value > surface.value) {
      point += step;
      surface = std::move(next);
      step = scoring_step(surface, point);
    } else {
      step /= 2;
    }
  }
  // Subjects without signal favour no model.
  if (surface.value < 1e-6) point.setOnes();
  return point.head(count) / point.head(count).sum();
}

}  // namespace

MatrixXd weights_from_others(const Terms& terms, const std::vector<Witness>& subjects,
                             Executor& executor) {
  const auto projected =
      mapped(subjects, [&](auto& one) { return mixture_subject(terms, one, executor); });
  MatrixXd weights(terms.size(), subjects.size());
  for (Index s = 0; s < weights.cols(); ++s) {
    weights.col(s) = best_mixture(projected, s, executor);
    executor.report_done(1);
  }
  return weights;
}

}  // namespace repcompare::readout
