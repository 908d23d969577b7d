// Scores of predictions for trials that took no part in the fit. A run's mean is no part of what is
// to be predicted, so it is taken out of the responses and of each fold's predictions alike.

#include "readout/held_out.h"

#include <cmath>
#include <mutex>
#include <utility>
#include <vector>

#include "linalg/constants.h"
#include "readout/autocorrelation.h"
#include "readout/ensemble.h"

namespace repcompare::readout {
namespace {

// Trials are counted in the order of the whole design.
class Fold {
 public:
  Fold(const Design& whole, const Indices& folds, Index fold, double autocorrelation)
      : whole_(whole), trained_(whole.size()), autocorrelation_(autocorrelation) {
    for (Index t = 0; t < whole.size(); ++t) trained_[t] = folds[whole.trials()[t]] != fold;
    for (const Design::Run& run : whole.runs()) {
      for (Index t = run.start; t < run.start + run.size; ++t) {
        if (trained_[t] > 0) continue;
        tested_.push_back(t);
        rows_.push_back(whole.trials()[t]);
        const auto [before, p] = nearest_trained(t, -1, run.start - 1);
        const auto [after, q] = nearest_trained(t, 1, run.start + run.size);
        const double scale = 1 / (1 - p * p * q * q);
        leaks_.push_back({before, after, scale * p * (1 - q * q), scale * q * (1 - p * p)});
      }
    }
  }

  // The tested trials, and their rows in the responses.
  const Indices& tested() const { return tested_; }
  const Indices& rows() const { return rows_; }

  // From values without their runs' means to the tested ones, less the mean of the others.
  VectorXd held_out(const VectorXd& projected) const {
    const double level = projected.dot(trained_) / (trained_.size() - count_of(tested_));
    return rows_at(projected, tested_).array() - level;
  }

  // What autocorrelated noise carries from the training trials into the tested ones.
  VectorXd leak(const VectorXd& projected) const {
    VectorXd result(tested_.size());
    for (Index i = 0; i < result.size(); ++i) {
      const auto& [before, after, from_before, from_after] = leaks_[i];
      result[i] = from_before * projected[before] + from_after * projected[after];
    }
    return result;
  }

  MatrixXd held_out_rows(const Signal& signal, Executor& executor) const {
    const MatrixXd rows = signal.rows(whole_.shown());
    MatrixXd result(tested_.size(), rows.cols());
    for_each_column(whole_.size(), rows.cols(), executor, [&](Index col) {
      result.col(col) = held_out(whole_.from_coordinates(whole_.signal_coordinates(rows.col(col))));
    });
    return result;
  }

 private:
  // A tested trial's nearest training trials in its run, and their weights in its expected noise.
  struct Leak {
    Index before, after;
    double from_before, from_after;
  };

  // The first training trial on the way from `t` to `end`, and its noise's correlation with t's.
  std::pair<Index, double> nearest_trained(Index t, Index step, Index end) const {
    double correlation = autocorrelation_;
    for (Index other = t + step; other != end && std::abs(correlation) > kEpsilon; other += step) {
      if (trained_[other] > 0) return {other, correlation};
      correlation *= autocorrelation_;
    }
    return {t, 0};
  }

  const Design& whole_;
  VectorXd trained_;
  double autocorrelation_;
  Indices tested_, rows_;
  std::vector<Leak> leaks_;
};

TrialScores blank_scores(Index trials, Index readouts) {
  const MatrixXd zeros = MatrixXd::Zero(trials, readouts);
  return {VectorXd::Zero(trials), VectorXd::Zero(trials), zeros, zeros};
}

class Scoresheet {
 public:
  Scoresheet(const Recording& recording, Index readouts, bool classify, Executor& executor)
      : responses_(recording.responses),
        whole_(recording),
        lengths_(whole_.lengths(recording.outputs, executor)) {
    const Index trials = recording.responses.rows(), classified = classify ? trials : 0;
    result_.r2.setOnes(count_of(recording.outputs), readouts);
    result_.trials = blank_scores(trials, readouts);
    result_.classes.setConstant(classified, readouts, -1);
    highest_.setConstant(classified, readouts, -HUGE_VAL);
  }

  const Design& whole() const { return whole_; }
  const HeldOut& result() const { return result_; }

  // `before` readouts have been scored on this fold already.
  void score(const Fold& fold, Ensemble& ensemble, Index before) {
    std::vector<TrialScores> blocks(ensemble.blocks());
    ensemble.for_each_block([&](const OutputBlock& block) {
      blocks[block.index] = score_block(fold, ensemble, block, before);
    });
    // In the order of the blocks, so that the sums do not depend on the threads.
    const double share = 1.0 / lengths_.size();
    TrialScores& all = result_.trials;
    for (const TrialScores& sums : blocks) {
      for (Index i = 0; i < sums.totals.size(); ++i) {
        const Index row = fold.rows()[i];
        all.losses.row(row).segment(before, ensemble.readouts()) += share * sums.losses.row(i);
        all.agreement.row(row).segment(before, ensemble.readouts()) +=
            share * sums.agreement.row(i);
        if (before > 0) continue;
        all.totals[row] += share * sums.totals[i];
        all.baseline[row] += share * sums.baseline[i];
      }
    }
  }

 private:
  // Enters what belongs to single outputs, and returns the tested trials' sums over the outputs.
  TrialScores score_block(const Fold& fold, const Ensemble& ensemble, const OutputBlock& block,
                          Index before) {
    const Index tested = count_of(fold.tested()), width = count_of(block.places);
    TrialScores sums = blank_scores(tested, ensemble.readouts());
    MatrixXd responses(tested, width), unleaked(tested, width);
    VectorXd units(width);
    for (Index col = 0; col < width; ++col) {
      const double length = lengths_[block.places[col]];
      const auto output = responses_.col(block.outputs[col]);
      const VectorXd values = whole_.project(rows_at(output, whole_.trials()) / length);
      sums.totals += rows_at(values, fold.tested()).cwiseAbs2();
      responses.col(col) = fold.held_out(values);
      unleaked.col(col) = responses.col(col) - fold.leak(values);
      units[col] = block.lengths[col] / length;
    }
    sums.baseline = responses.rowwise().squaredNorm();
    for (Index readout = 0; readout < ensemble.readouts(); ++readout) {
      MatrixXd predicted = ensemble.predict(ensemble.posterior(block, readout)).mean;
      if (highest_.size() > 0) choose_classes(predicted, fold, block, before + readout);
      predicted = predicted * units.asDiagonal();
      sums.agreement.col(readout) = predicted.cwiseProduct(unleaked).rowwise().sum();
      predicted -= responses;
      sums.losses.col(readout) = predicted.rowwise().squaredNorm();
      for (Index col = 0; col < width; ++col) {
        result_.r2(block.places[col], before + readout) -= predicted.col(col).squaredNorm();
      }
    }
    return sums;
  }

  // Ties go to the first class, whichever block comes first.
  void choose_classes(const MatrixXd& predicted, const Fold& fold, const OutputBlock& block,
                      Index column) {
    const std::scoped_lock lock(choosing_);
    for (Index col = 0; col < predicted.cols(); ++col) {
      for (Index i = 0; i < predicted.rows(); ++i) {
        const double value = block.means[col] + block.lengths[col] * predicted(i, col);
        double& highest = highest_(fold.rows()[i], column);
        int& chosen = result_.classes(fold.rows()[i], column);
        if (value < highest || (value == highest && block.outputs[col] > chosen)) continue;
        highest = value;
        chosen = static_cast<int>(block.outputs[col]);
      }
    }
  }

  MatrixView responses_;
  Design whole_;
  Array lengths_;
  HeldOut result_;
  MatrixXd highest_;
  std::mutex choosing_;
};

}  // namespace

HeldOut cross_validate(const Models& models, const Recording& recording, const FitOptions& options,
                       Index folds, Executor& executor) {
  const Scope scope = options.combine ? Scope::kWithoutEach : Scope::kEachModel;
  const Index readouts = options.combine ? 2 * count_of(models) + 1 : count_of(models);
  const double autocorrelation =
      options.in_time_order ? noise_autocorrelation(with_sample_of_outputs(recording), executor).at
                            : 0;
  Scoresheet sheet(recording, readouts, options.classify, executor);
  for (Index index = 0; index < folds; ++index) {
    const Fold fold(sheet.whole(), options.folds, index, autocorrelation);
    Recording training = recording;
    for (const Index row : fold.rows()) training.stimuli[row] = -1;
    for_each_ensemble(models, training, scope, executor, [&](Ensemble& ensemble, Index before) {
      ensemble.aim_at([&](const Signal& signal) { return fold.held_out_rows(signal, executor); });
      sheet.score(fold, ensemble, before);
    });
  }
  HeldOut result = sheet.result();
  if (!options.combine) return result;
  const Index count = count_of(models);
  result.unique = result.r2.col(count).replicate(1, count) - result.r2.rightCols(count);
  result.r2.conservativeResize(Eigen::NoChange, count + 1);
  return result;
}

}  // namespace repcompare::readout
