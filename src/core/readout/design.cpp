#include "readout/design.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"
#include "runtime/error.h"

namespace repcompare::readout {
namespace {

// What a projection leaves of a vector, relative to its length, may be rounding up to this.
constexpr double kRoundedResidual = 1e-13;

void reflect_in(const Eigen::Ref<const VectorXd>& mirror, Eigen::Ref<VectorXd> values) {
  values -= mirror.dot(values) * mirror;
}

// Keeps squares in range, and returns the unit.
double scale_to_one(Eigen::Ref<VectorXd> values) {
  const double unit = std::max(values.cwiseAbs().maxCoeff(), std::numeric_limits<double>::min());
  values *= 1 / unit;
  return unit;
}

}  // namespace

Recording with_fewer_outputs(Recording recording, Index count) {
  const Index all = count_of(recording.outputs), kept = std::min(all, count);
  for (Index i = 0; i < kept; ++i) recording.outputs[i] = recording.outputs[i * all / kept];
  recording.outputs.resize(kept);
  return recording;
}

Design::Design(const Recording& recording, double autocorrelation, bool means)
    : responses_(recording.responses), autocorrelation_(autocorrelation) {
  for (Index trial = 0; trial < count_of(recording.stimuli); ++trial) {
    if (recording.stimuli[trial] >= 0) trials_.push_back(trial);
  }
  const Indices& runs = recording.runs;
  std::stable_sort(trials_.begin(), trials_.end(),
                   [&](Index left, Index right) { return runs[left] < runs[right]; });
  for (Index t = 0; t < size(); ++t) {
    if (t == 0 || runs[trials_[t]] != runs[trials_[t - 1]]) runs_.push_back({t, 0, 0});
    ++runs_.back().size;
    shown_.push_back(recording.stimuli[trials_[t]]);
  }
  slots_ = shown_;
  std::sort(shown_.begin(), shown_.end());
  shown_.erase(std::unique(shown_.begin(), shown_.end()), shown_.end());
  centre_ = VectorXd::Zero(count_of(shown_));
  for (Index& slot : slots_) {
    slot = std::lower_bound(shown_.begin(), shown_.end(), slot) - shown_.begin();
    if (means) centre_[slot] += 1.0 / size();
  }

  freedom_ = size();
  log_volume_ = (size() - count_of(runs_)) * std::log1p(-autocorrelation * autocorrelation) / 2;
  mirrors_ = MatrixXd::Zero(size(), 1 + recording.nuisance.cols());
  if (means) add_regressor(VectorXd::Ones(size()));
  for (Index k = 0; k < recording.nuisance.cols(); ++k) {
    VectorXd values(size());
    for (Index t = 0; t < size(); ++t) values[t] = recording.nuisance(trials_[t], k);
    add_regressor(std::move(values));
  }
}

// One step of Householder's QR in each run where the regressor adds something.
void Design::add_regressor(VectorXd values) {
  for (const Run& run : runs_) scale_to_one(values.segment(run.start, run.size));
  to_coordinates(values);
  for (Run& run : runs_) {
    auto rest = values.segment(run.start + run.rank, run.size - run.rank);
    const double length = rest.norm();
    if (length <= 10 * kRoundedResidual * std::sqrt(run.size)) continue;
    rest[0] += std::copysign(length, rest[0]);
    mirrors_.col(run.rank).segment(run.start + run.rank, rest.size()) =
        rest * (std::sqrt(2.0) / rest.norm());
    ++run.rank;
    --freedom_;
    log_volume_ += std::log(length);
  }
}

// Whitens, applies P, and turns the result into orthonormal coordinates.
void Design::to_coordinates(VectorXd& values) const {
  const double gain = 1 / std::sqrt(1 - autocorrelation_ * autocorrelation_);
  for (const Run& run : runs_) {
    auto own = values.segment(run.start, run.size);
    for (Index t = run.size - 1; t > 0 && autocorrelation_ != 0; --t) {
      own[t] = gain * (own[t] - autocorrelation_ * own[t - 1]);
    }
    for (Index k = 0; k < run.rank; ++k) {
      reflect_in(mirrors_.col(k).segment(run.start, run.size), own);
    }
    own.head(run.rank).setZero();
  }
}

VectorXd Design::from_coordinates(VectorXd values) const {
  const double gain = 1 / std::sqrt(1 - autocorrelation_ * autocorrelation_);
  for (const Run& run : runs_) {
    auto own = values.segment(run.start, run.size);
    for (Index k = run.rank - 1; k >= 0; --k) {
      reflect_in(mirrors_.col(k).segment(run.start, run.size), own);
    }
    for (Index t = 1; t < run.size && autocorrelation_ != 0; ++t) {
      own[t] *= gain;
      own[t - 1] -= autocorrelation_ * own[t];
    }
  }
  return values;
}

void Design::project(VectorXd& values) const {
  to_coordinates(values);
  values = from_coordinates(std::move(values));
}

double Design::noise_likelihood(const Array& lengths) const {
  return -(lengths.size() * log_volume_ + freedom_ * lengths.log().sum());
}

void Design::sum_by_stimulus(VectorXd& coordinates, Eigen::Ref<VectorXd> sums) const {
  coordinates = from_coordinates(std::move(coordinates));
  sums.setZero();
  for (Index t = 0; t < size(); ++t) sums[slots_[t]] += coordinates[t];
}

// The coordinates get unit length, or are zero.
Design::Size Design::read_output(Index output, VectorXd& coordinates) const {
  for (Index t = 0; t < size(); ++t) coordinates[t] = responses_(trials_[t], output);
  const double unit = scale_to_one(coordinates);
  const double mean = unit * coordinates.mean(), whole = coordinates.norm();
  if (!std::isfinite(whole)) {
    coordinates.setZero();
    return {kUndefined, kUndefined};
  }
  to_coordinates(coordinates);
  const double length = coordinates.norm();
  const bool varies = length > kRoundedResidual * whole;
  coordinates *= varies ? 1 / length : 0;
  return {varies ? unit * length : 0, mean};
}

Summary Design::summarise(const Indices& outputs, Executor& executor) const {
  const Index width = count_of(outputs);
  Summary summary{MatrixXd(shown_.size(), width), Array(width), Array(width)};
  for_column_blocks(size(), width, executor, [&](Index first, Index count) {
    VectorXd coordinates(size());
    for (Index col = first; col < first + count; ++col) {
      const Size found = read_output(outputs[col], coordinates);
      summary.lengths[col] = found.length;
      summary.means[col] = found.mean;
      sum_by_stimulus(coordinates, summary.sums.col(col));
    }
  });
  return summary;
}

Array Design::lengths(const Indices& outputs, Executor& executor) const {
  Array result(outputs.size());
  for_column_blocks(size(), result.size(), executor, [&](Index first, Index count) {
    VectorXd coordinates(size());
    for (Index col = first; col < first + count; ++col) {
      result[col] = read_output(outputs[col], coordinates).length;
    }
  });
  return result;
}

MatrixXd Design::inform(const MatrixXd& signals, Executor& executor) const {
  MatrixXd result(signals.rows(), signals.cols());
  for_column_blocks(size(), signals.cols(), executor, [&](Index first, Index count) {
    VectorXd values(size());
    for (Index col = first; col < first + count; ++col) {
      for (Index t = 0; t < size(); ++t) values[t] = signals(slots_[t], col);
      to_coordinates(values);
      sum_by_stimulus(values, result.col(col));
    }
  });
  return result;
}

MatrixXd Design::output_coordinates(const Indices& outputs, Executor& executor) const {
  MatrixXd result(size(), outputs.size());
  for_column_blocks(size(), result.cols(), executor, [&](Index first, Index count) {
    VectorXd coordinates(size());
    for (Index col = first; col < first + count; ++col) {
      read_output(outputs[col], coordinates);
      result.col(col) = coordinates;
    }
  });
  return result;
}

MatrixXd Design::signal_coordinates(const MatrixXd& signals) const {
  MatrixXd result(size(), signals.cols());
  VectorXd values(size());
  for (Index col = 0; col < signals.cols(); ++col) {
    for (Index t = 0; t < size(); ++t) values[t] = signals(slots_[t], col);
    to_coordinates(values);
    result.col(col) = values;
  }
  return result;
}

Array residual_lengths(const Recording& recording, Executor& executor) {
  const Design design(recording);
  if (design.freedom() == 0) {
    throw Error("nuisance",
                "`nuisance` is fitted within each run, where it leaves nothing: it needs fewer "
                "regressors than the runs have trials.");
  }
  return design.lengths(recording.outputs, executor);
}

}  // namespace repcompare::readout
