#include "readout/design.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "linalg/constants.h"
#include "linalg/order.h"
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

Design::Design(const Recording& recording, double autocorrelation, bool means)
    : responses_(recording.responses), autocorrelation_(autocorrelation) {
  const auto is_recorded = [&](Index trial) { return recording.stimuli[trial] >= 0; };
  trials_ = filtered(index_range(0, count_of(recording.stimuli)), is_recorded);
  const Indices& runs = recording.runs;
  std::stable_sort(trials_.begin(), trials_.end(),
                   [&](Index left, Index right) { return runs[left] < runs[right]; });
  for (Index t = 0; t < size(); ++t) {
    if (t == 0 || runs[trials_[t]] != runs[trials_[t - 1]]) runs_.push_back({t, 0, 0});
    ++runs_.back().size;
    stimuli_.push_back(recording.stimuli[trials_[t]]);
  }
  shown_ = distinct(stimuli_);
  for (const Index stimulus : stimuli_) {
    slots_.push_back(std::lower_bound(shown_.begin(), shown_.end(), stimulus) - shown_.begin());
  }

  freedom_ = size();
  log_volume_ = (size() - count_of(runs_)) * std::log1p(-autocorrelation * autocorrelation) / 2;
  mirrors_ = MatrixXd::Zero(size(), 1 + recording.nuisance.cols());
  if (means) add_regressor(VectorXd::Ones(size()));
  for (Index k = 0; k < recording.nuisance.cols(); ++k) {
    add_regressor(rows_at(recording.nuisance.col(k), trials_));
  }
}

// One step of Householder's QR in each run where the regressor adds something.
void Design::add_regressor(VectorXd values) {
  for (const Run& run : runs_) scale_to_one(values.segment(run.start, run.size));
  values = to_coordinates(std::move(values));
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
VectorXd Design::to_coordinates(VectorXd values) const {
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
  return values;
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

VectorXd Design::sum_by_stimulus(VectorXd coordinates) const {
  const VectorXd values = from_coordinates(std::move(coordinates));
  VectorXd sums = VectorXd::Zero(count_of(shown_));
  for (Index t = 0; t < size(); ++t) sums[slots_[t]] += values[t];
  return sums;
}

Design::Output Design::read(Index output) const {
  VectorXd values = rows_at(responses_.col(output), trials_);
  const double unit = scale_to_one(values);
  const double mean = unit * values.mean(), whole = values.norm();
  if (!std::isfinite(whole)) return {VectorXd::Zero(size()), kUndefined, kUndefined};
  values = to_coordinates(std::move(values));
  const double length = values.norm();
  if (length <= kRoundedResidual * whole) return {VectorXd::Zero(size()), 0, mean};
  values *= 1 / length;
  return {std::move(values), unit * length, mean};
}

VectorXd Design::signal_coordinates(const Eigen::Ref<const VectorXd>& signal) const {
  return to_coordinates(rows_at(signal, slots_));
}

Summary Design::summarise(const Indices& outputs, Executor& executor) const {
  const Index width = count_of(outputs);
  Summary summary{MatrixXd(shown_.size(), width), Array(width), Array(width)};
  for_each_column(size(), width, executor, [&](Index col) {
    Output output = read(outputs[col]);
    summary.lengths[col] = output.length;
    summary.means[col] = output.mean;
    summary.sums.col(col) = sum_by_stimulus(std::move(output.coordinates));
  });
  return summary;
}

Array Design::lengths(const Indices& outputs, Executor& executor) const {
  const auto length = [&](Index col) { return read(outputs[col]).length; };
  return map_columns(size(), count_of(outputs), executor, length);
}

MatrixXd Design::inform(const MatrixXd& signals, Executor& executor) const {
  MatrixXd result(signals.rows(), signals.cols());
  for_each_column(size(), signals.cols(), executor, [&](Index col) {
    result.col(col) = sum_by_stimulus(signal_coordinates(signals.col(col)));
  });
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
