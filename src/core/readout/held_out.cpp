// Scores of predictions for trials that took no part in the fit. A run's mean is no part of what is
// to be predicted, so it is taken out of the responses and of each fold's predictions alike.

#include <algorithm>
#include <cmath>
#include <mutex>
#include <vector>

#include "linalg/column_blocks.h"
#include "readout/autocorrelation.h"
#include "readout/ensemble.h"

namespace repcompare::readout {
namespace {

// Trials are counted in the order of the whole design.
class Fold {
 public:
  Fold(const Recording& recording, const Design& whole, const Indices& folds, Index fold,
       double autocorrelation)
      : whole_(whole), training_(recording), trained_(whole.size()) {
    for (Index t = 0; t < whole.size(); ++t) {
      trained_[t] = folds[whole.trials()[t]] != fold;
      if (trained_[t] > 0) continue;
      tested_.push_back(t);
      training_.stimuli[whole.trials()[t]] = -1;
    }
    before_ = nearest_trained(recording, false);
    after_ = nearest_trained(recording, true);
    for (Index i = 0; i < count_of(tested_); ++i) {
      const auto correlation = [&](const Neighbour& other) {
        return other.trial == tested_[i]
                   ? 0
                   : std::pow(autocorrelation, std::abs(other.trial - tested_[i]));
      };
      const double p = correlation(before_[i]), q = correlation(after_[i]);
      before_[i].weight = p * (1 - q * q) / (1 - p * p * q * q);
      after_[i].weight = q * (1 - p * p) / (1 - p * p * q * q);
    }
  }

  const Recording& training() const { return training_; }
  const Indices& tested() const { return tested_; }

  // From values without their runs' means to the tested ones, less the mean of the others.
  VectorXd held_out(const VectorXd& projected) const {
    const double level = projected.dot(trained_) / trained_.sum();
    VectorXd result(tested_.size());
    for (Index i = 0; i < result.size(); ++i) result[i] = projected[tested_[i]] - level;
    return result;
  }

  // What autocorrelated noise carries from the training trials into the tested ones.
  VectorXd leak(const VectorXd& projected) const {
    VectorXd result(tested_.size());
    for (Index i = 0; i < result.size(); ++i) {
      result[i] = before_[i].weight * projected[before_[i].trial] +
                  after_[i].weight * projected[after_[i].trial];
    }
    return result;
  }

  MatrixXd held_out_rows(const Signal& signal, Executor& executor) const {
    const MatrixXd rows = signal.rows(whole_.shown());
    MatrixXd result(tested_.size(), rows.cols());
    for_column_blocks(whole_.size(), rows.cols(), executor, [&](Index first, Index count) {
      VectorXd values(whole_.size());
      for (Index col = first; col < first + count; ++col) {
        for (Index t = 0; t < values.size(); ++t) values[t] = rows(whole_.slots()[t], col);
        whole_.project(values);
        result.col(col) = held_out(values);
      }
    });
    return result;
  }

 private:
  struct Neighbour {
    Index trial;
    double weight;
  };

  // For each tested trial, the last training trial before it in its run, or else itself.
  std::vector<Neighbour> nearest_trained(const Recording& recording, bool backwards) const {
    const auto run_of = [&](Index t) { return recording.runs[whole_.trials()[t]]; };
    std::vector<Neighbour> nearest;
    for (Index step = 0, last = -1; step < whole_.size(); ++step) {
      const Index t = backwards ? whole_.size() - 1 - step : step;
      if (trained_[t] > 0) {
        last = t;
      } else {
        nearest.push_back({last >= 0 && run_of(last) == run_of(t) ? last : t, 0});
      }
    }
    if (backwards) std::reverse(nearest.begin(), nearest.end());
    return nearest;
  }

  const Design& whole_;
  Recording training_;
  VectorXd trained_;
  Indices tested_;
  std::vector<Neighbour> before_, after_;
};

// Sums over a block's outputs for each tested trial. `losses` has a last column for no model.
struct TrialSums {
  VectorXd totals;
  MatrixXd losses, agreement;
};

class Scoresheet {
 public:
  Scoresheet(const Recording& recording, Index readouts, bool classify, Executor& executor)
      : recording_(recording),
        whole_(recording),
        lengths_(whole_.lengths(recording.outputs, executor)) {
    const Index shown = count_of(whole_.shown()),
                trials = classify ? recording.responses.rows() : 0;
    result_ = {MatrixXd::Zero(lengths_.size(), readouts + 1), Array::Zero(shown),
               MatrixXd::Zero(shown, readouts + 1), MatrixXd::Zero(shown, readouts),
               Eigen::MatrixXi::Constant(trials, readouts, -1)};
    highest_ = MatrixXd::Constant(trials, readouts, -HUGE_VAL);
  }

  const Design& whole() const { return whole_; }
  const HeldOut& result() const { return result_; }

  // `before` readouts have been scored on this fold already.
  void score(const Fold& fold, Ensemble& ensemble, Index before) {
    std::vector<TrialSums> blocks(ensemble.blocks());
    ensemble.for_each_block([&](const OutputBlock& block) {
      blocks[block.index] = score_block(fold, ensemble, block, before);
    });
    // In the order of the blocks, so that the sums do not depend on the threads.
    const Index count = ensemble.readouts();
    const double share = 1.0 / lengths_.size();
    for (const TrialSums& sums : blocks) {
      for (Index i = 0; i < sums.totals.size(); ++i) {
        const Index slot = whole_.slots()[fold.tested()[i]];
        result_.losses.row(slot).segment(before, count) += share * sums.losses.row(i).head(count);
        result_.agreement.row(slot).segment(before, count) += share * sums.agreement.row(i);
        if (before > 0) continue;
        result_.totals[slot] += share * sums.totals[i];
        result_.losses(slot, result_.agreement.cols()) += share * sums.losses(i, count);
      }
    }
  }

 private:
  TrialSums score_block(const Fold& fold, const Ensemble& ensemble, const OutputBlock& block,
                        Index before) {
    const Index tested = count_of(fold.tested()), width = count_of(block.places);
    const Index count = ensemble.readouts();
    TrialSums sums{VectorXd::Zero(tested), MatrixXd(tested, count + 1), MatrixXd(tested, count)};
    MatrixXd responses(tested, width), unleaked(tested, width);
    VectorXd values(whole_.size()), units(width);
    for (Index col = 0; col < width; ++col) {
      const Index place = block.places[col];
      for (Index t = 0; t < values.size(); ++t) {
        values[t] = recording_.responses(whole_.trials()[t], recording_.outputs[place]);
      }
      values /= lengths_[place];
      whole_.project(values);
      for (Index i = 0; i < tested; ++i) sums.totals[i] += std::pow(values[fold.tested()[i]], 2);
      responses.col(col) = fold.held_out(values);
      unleaked.col(col) = responses.col(col) - fold.leak(values);
      units[col] = block.lengths[col] / lengths_[place];
    }
    sums.losses.col(count) = responses.rowwise().squaredNorm();
    if (before == 0) add_errors(responses, block, result_.agreement.cols());
    for (Index readout = 0; readout < count; ++readout) {
      MatrixXd predicted = ensemble.predict(block, ensemble.posterior(block, readout)).mean;
      if (highest_.size() > 0) choose_classes(predicted, fold, block, before + readout);
      predicted = predicted * units.asDiagonal();
      sums.agreement.col(readout) = predicted.cwiseProduct(unleaked).rowwise().sum();
      predicted -= responses;
      sums.losses.col(readout) = predicted.rowwise().squaredNorm();
      add_errors(predicted, block, before + readout);
    }
    return sums;
  }

  void add_errors(const MatrixXd& errors, const OutputBlock& block, Index column) {
    for (Index col = 0; col < errors.cols(); ++col) {
      result_.errors(block.places[col], column) += errors.col(col).squaredNorm();
    }
  }

  // Ties go to the first class, whichever block comes first.
  void choose_classes(const MatrixXd& predicted, const Fold& fold, const OutputBlock& block,
                      Index column) {
    const std::scoped_lock lock(choosing_);
    for (Index col = 0; col < predicted.cols(); ++col) {
      const auto output = static_cast<int>(recording_.outputs[block.places[col]]);
      for (Index i = 0; i < predicted.rows(); ++i) {
        const Index trial = whole_.trials()[fold.tested()[i]];
        const double value = block.means[col] + block.lengths[col] * predicted(i, col);
        double& highest = highest_(trial, column);
        int& chosen = result_.classes(trial, column);
        if (value < highest || (value == highest && output > chosen)) continue;
        highest = value;
        chosen = output;
      }
    }
  }

  const Recording& recording_;
  Design whole_;
  Array lengths_;
  HeldOut result_;
  MatrixXd highest_;
  std::mutex choosing_;
};

}  // namespace

HeldOut cross_validate(const Models& models, const Recording& recording,
                       const Validation& validation, Executor& executor) {
  constexpr Index kOutputsForLeak = 2048;
  const Scope scope = validation.combine ? Scope::kWithoutEach : Scope::kEachModel;
  const double autocorrelation =
      validation.in_time_order
          ? noise_autocorrelation(with_fewer_outputs(recording, kOutputsForLeak), executor).at
          : 0;
  Scoresheet sheet(recording, count_readouts(models, scope), validation.classify, executor);
  const Index folds = 1 + *std::max_element(validation.folds.begin(), validation.folds.end());
  for (Index index = 0; index < folds; ++index) {
    const Fold fold(recording, sheet.whole(), validation.folds, index, autocorrelation);
    for_each_ensemble(
        models, fold.training(), scope, executor, [&](Ensemble& ensemble, Index before) {
          ensemble.aim_at(
              [&](const Signal& signal) { return fold.held_out_rows(signal, executor); });
          sheet.score(fold, ensemble, before);
        });
  }
  return sheet.result();
}

}  // namespace repcompare::readout
