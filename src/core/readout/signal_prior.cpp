#include "readout/signal_prior.h"

#include <cmath>

#include "linalg/constants.h"
#include "linalg/pivoted_cholesky.h"
#include "linalg/products.h"
#include "runtime/ranges.h"

namespace repcompare::readout {
namespace {

// `shares` has the weight of every stimulus of the model.
Term standard_term(const Model& model, const VectorXd& shares) {
  VectorXd means = model.values.transpose().lazyProduct(shares);
  if (model.is_kernel) {
    const double whole = shares.dot(model.values.diagonal()), grand_mean = shares.dot(means);
    const double variance = whole - grand_mean;
    means.array() -= grand_mean / 2;
    return {model, means, variance > 8 * kRounding * whole ? 1 / std::sqrt(variance) : 0};
  }
  const Array roots = shares.cwiseSqrt();
  VectorXd deviations(means.size());
  for (Index col = 0; col < means.size(); ++col) {
    const VectorXd weighted = roots * (model.values.col(col).array() - means[col]);
    deviations[col] = weighted.stableNorm();
  }
  const double deviation = deviations.stableNorm();
  return {model, means, deviation > 1e-11 * means.stableNorm() ? 1 / deviation : 0};
}

MatrixXd term_features(const Term& term, const Indices& stimuli) {
  MatrixXd features = rows_at(term.model.values, stimuli);
  features = term.amplitude * (features.rowwise() - term.means.transpose());
  return features;
}

// A kernel that was rounded is slightly indefinite, and a pivot that is smaller than its errors
// would blow them up. No entry of a sound column exceeds its pivot.
Index sound_columns(const MatrixXd& factor, VectorXd left) {
  for (Index col = 0; col < factor.cols(); ++col) {
    if (factor.col(col).cwiseAbs2().maxCoeff() > 2 * left.maxCoeff()) return col;
    left -= factor.col(col).cwiseAbs2();
  }
  return factor.cols();
}

}  // namespace

Terms standardise(const Models& models, const Indices& stimuli) {
  VectorXd shares = VectorXd::Zero(models[0].values.rows());
  for (const Index stimulus : stimuli) shares[stimulus] += 1.0 / count_of(stimuli);
  return mapped(models, [&](const Model& model) { return standard_term(model, shares); });
}

Signal::Signal(const Terms& terms, const Array& weights, const Design& design, Executor& executor)
    : shown_(design.shown()), executor_(executor) {
  for (Index k = 0; k < weights.size(); ++k) {
    const Term& term = terms[k];
    if (term.amplitude == 0 || weights[k] == 0) continue;
    terms_.push_back({term.model, term.means, term.amplitude * std::sqrt(weights[k])});
    width_ += term.means.size();
    by_features_ = by_features_ && !term.model.is_kernel && width_ < count_of(shown_);
  }
}

MatrixXd Signal::rows(const Indices& stimuli) const {
  if (!by_features_) return covariance(stimuli, shown_);
  if (terms_.size() == 1) return term_features(terms_[0], stimuli);
  MatrixXd features(stimuli.size(), width_);
  Index first = 0;
  for (const Term& term : terms_) {
    features.middleCols(first, term.means.size()) = term_features(term, stimuli);
    first += term.means.size();
  }
  return features;
}

MatrixXd Signal::factor() const {
  if (by_features_) return rows(shown_);
  const VectorXd diagonal = variances(shown_);
  // Centring does not take back the rounding that a large mean has caused.
  double largest = diagonal.maxCoeff();
  for (const Term& term : terms_) {
    if (!term.model.is_kernel) continue;
    largest += term.amplitude * term.means.cwiseAbs().maxCoeff() * term.amplitude;
  }
  MatrixXd result = pivoted_factor(rows(shown_), kRounding * largest, executor_);
  result.conservativeResize(Eigen::NoChange, sound_columns(result, diagonal));
  return result;
}

MatrixXd Signal::covariance(const Indices& first, const Indices& second) const {
  MatrixXd result = MatrixXd::Zero(count_of(first), count_of(second));
  for (const Term& term : terms_) {
    if (!term.model.is_kernel) {
      const MatrixXd left = term_features(term, first), right = term_features(term, second);
      multiply(left, right.transpose(), result, executor_, Update::kAdd);
      continue;
    }
    const double weight = term.amplitude * term.amplitude;
    const Array means = rows_at(term.means, first);
    for_each_column(result.rows(), result.cols(), executor_, [&](Index col) {
      const VectorXd entries = rows_at(term.model.values.col(second[col]), first);
      result.col(col).array() += weight * (entries.array() - (means + term.means[second[col]]));
    });
  }
  return result;
}

Array Signal::variances(const Indices& stimuli) const {
  VectorXd result = VectorXd::Zero(count_of(stimuli));
  for (const Term& term : terms_) {
    if (term.model.is_kernel) {
      const double weight = term.amplitude * term.amplitude;
      result += weight * rows_at(term.model.values.diagonal() - 2 * term.means, stimuli);
    } else {
      result += term_features(term, stimuli).rowwise().squaredNorm();
    }
  }
  return result;
}

MatrixXd model_factor(const Model& model, const Design& design, Executor& executor) {
  return Signal(standardise({model}, design.stimuli()), Array::Ones(1), design, executor).factor();
}

}  // namespace repcompare::readout
