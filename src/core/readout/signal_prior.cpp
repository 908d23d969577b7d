#include "readout/signal_prior.h"

#include <cmath>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"
#include "linalg/pivoted_cholesky.h"
#include "linalg/products.h"

namespace repcompare::readout {
namespace {

// The features' weighted means, or each stimulus's mean covariance with `stimuli`.
VectorXd weighted_means(const Model& model, const Indices& stimuli, const VectorXd& shares) {
  VectorXd means = VectorXd::Zero(model.values.cols());
  for (Index col = 0; col < means.size(); ++col) {
    for (Index i = 0; i < shares.size(); ++i)
      means[col] += shares[i] * model.values(stimuli[i], col);
  }
  return means;
}

double mean_at(const VectorXd& values, const Indices& stimuli, const VectorXd& shares) {
  double mean = 0;
  for (Index i = 0; i < shares.size(); ++i) mean += shares[i] * values[stimuli[i]];
  return mean;
}

double unit_amplitude(const Model& model, const Indices& stimuli, const VectorXd& shares) {
  const VectorXd means = weighted_means(model, stimuli, shares);
  if (model.is_kernel) {
    const double whole = mean_at(model.values.diagonal(), stimuli, shares);
    const double variance = whole - mean_at(means, stimuli, shares);
    return variance > 8 * kRounding * whole ? 1 / std::sqrt(variance) : 0;
  }
  VectorXd deviations(means.size()), column(shares.size());
  const VectorXd roots = shares.cwiseSqrt();
  for (Index col = 0; col < means.size(); ++col) {
    for (Index i = 0; i < column.size(); ++i) {
      column[i] = roots[i] * (model.values(stimuli[i], col) - means[col]);
    }
    deviations[col] = column.stableNorm();
  }
  const double deviation = deviations.stableNorm();
  return deviation > 1e-11 * means.stableNorm() ? 1 / deviation : 0;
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

Array unit_amplitudes(const Models& models, const Indices& stimuli, const VectorXd& shares) {
  Array amplitudes(models.size());
  for (Index k = 0; k < amplitudes.size(); ++k) {
    amplitudes[k] = unit_amplitude(models[k], stimuli, shares);
  }
  return amplitudes;
}

Signal::Signal(const Models& models, const Array& amplitudes, const Design& design,
               Executor& executor)
    : shown_(design.shown()), executor_(executor) {
  for (Index k = 0; k < amplitudes.size(); ++k) {
    if (amplitudes[k] == 0) continue;
    VectorXd means = weighted_means(models[k], shown_, design.centre());
    if (models[k].is_kernel) means.array() -= mean_at(means, shown_, design.centre()) / 2;
    terms_.push_back({models[k], amplitudes[k], means});
    width_ += models[k].values.cols();
    by_features_ = by_features_ && !models[k].is_kernel && width_ < count_of(shown_);
  }
}

Signal::Signal(const Model& model, const Design& design, Executor& executor)
    : Signal({model}, unit_amplitudes({model}, design.shown(), design.centre()), design, executor) {
}

MatrixXd Signal::features_of(const Term& term, const Indices& stimuli) {
  MatrixXd features(stimuli.size(), term.means.size());
  for (Index col = 0; col < features.cols(); ++col) {
    for (Index row = 0; row < features.rows(); ++row) {
      features(row, col) =
          term.amplitude * (term.model.values(stimuli[row], col) - term.means[col]);
    }
  }
  return features;
}

MatrixXd Signal::rows(const Indices& stimuli) const {
  if (!by_features_) return covariance(stimuli, shown_);
  if (terms_.size() == 1) return features_of(terms_[0], stimuli);
  MatrixXd features(stimuli.size(), width_);
  Index first = 0;
  for (const Term& term : terms_) {
    features.middleCols(first, term.means.size()) = features_of(term, stimuli);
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
      const MatrixXd left = features_of(term, first), right = features_of(term, second);
      multiply(left, right.transpose(), result, executor_, Update::kAdd);
      continue;
    }
    const double weight = term.amplitude * term.amplitude;
    for_column_blocks(result.rows(), result.cols(), executor_, [&](Index start, Index count) {
      for (Index col = start; col < start + count; ++col) {
        for (Index row = 0; row < result.rows(); ++row) {
          const Index i = first[row], j = second[col];
          result(row, col) += weight * (term.model.values(i, j) - (term.means[i] + term.means[j]));
        }
      }
    });
  }
  return result;
}

Array Signal::variances(const Indices& stimuli) const {
  Array result = Array::Zero(count_of(stimuli));
  for (const Term& term : terms_) {
    if (!term.model.is_kernel) {
      result += features_of(term, stimuli).rowwise().squaredNorm().array();
      continue;
    }
    for (Index row = 0; row < result.size(); ++row) {
      const Index i = stimuli[row];
      result[row] +=
          term.amplitude * term.amplitude * (term.model.values(i, i) - 2 * term.means[i]);
    }
  }
  return result;
}

}  // namespace repcompare::readout
