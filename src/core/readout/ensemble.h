#pragma once

// Readouts fitted by evidence. A readout's hypotheses are some mixtures of the models, each at a
// grid of ratios of signal to noise. Their prior is learned from the outputs together, and each
// output's prediction is averaged over its own posterior.

#include <functional>
#include <memory>
#include <vector>

#include "readout/axes.h"
#include "readout/signal_prior.h"

namespace repcompare::readout {

struct Mixture {
  Mixture(const Terms& terms, Array shares, const Design& design, Index outputs,
          Executor& executor);

  Array weights;
  Signal signal;
  Axes axes;
  Array ratios;        // The grid, which stays at no signal for a model that does not vary.
  Array strengths;     // For each ratio.
  MatrixXd shrinkage;  // Axes x ratios.
  MatrixXd patterns;   // Targets x axes, once aimed.
  MatrixXd variances;  // Targets x ratios, of new responses in units of the noise.
};

// What some outputs say about a mixture: see Projection and Likelihood.
struct Weighed {
  MatrixXd coordinates, forms;
  Odds odds;
};

struct OutputBlock {
  Index index;
  Indices places{};   // Among the recording's outputs.
  Indices outputs{};  // The columns of the responses in those places.
  Array lengths{}, means{};
  std::vector<Weighed> mixtures{};
  bool is_whole = false;  // Whether it has the coordinates for every mixture.
};

// Of a readout's hypotheses, for a block's outputs.
struct Posterior {
  struct Part {
    const Mixture& mixture;
    const Weighed& data;
    MatrixXd weights;  // Ratios x outputs.
  };

  std::vector<Part> parts;
  Array log_evidence;
};

// Targets x outputs, for outputs of unit length and no mean.
struct Prediction {
  MatrixXd mean, variance;
};

// The readouts of an ensemble, in this order. Each scope includes those before it.
enum class Scope { kEachModel, kCombined, kWithoutEach };

class Ensemble {
 public:
  Ensemble(const Models& models, const Recording& recording, Scope scope, Executor& executor);
  Ensemble(const Ensemble&) = delete;
  Ensemble& operator=(const Ensemble&) = delete;

  const Design& design() const { return design_; }
  Index readouts() const { return count_of(readouts_); }
  Index blocks() const { return blocks_; }
  const std::vector<std::unique_ptr<Mixture>>& mixtures() const { return mixtures_; }

  // Sets what is to be predicted: new responses to stimuli, or only the means of whatever linear
  // function `rows` makes of a signal's rows.
  void aim_at(const Indices& stimuli);
  void aim_at(const std::function<MatrixXd(const Signal&)>& rows);

  // Visits the blocks side by side. It can be called once.
  void for_each_block(const std::function<void(const OutputBlock&)>& visit);

  Posterior posterior(const OutputBlock& block, Index readout) const;
  Prediction predict(const Posterior& posterior) const;

 private:
  struct Hypotheses {
    Indices mixtures;
    VectorXd prior;  // Each mixture's ratios in turn.
    double signal_share;
  };

  void add_readouts(const std::vector<std::vector<Array>>& candidates);
  OutputBlock new_block(Index index) const;
  void weigh(OutputBlock& block, Index first_mixture) const;
  void learn_prior(Hypotheses& readout) const;
  void share_blocks(Index count, const Executor::Task& task) const;

  const Indices& outputs_;
  Executor& executor_;
  Design design_;
  Terms terms_;
  Index blocks_;
  std::vector<std::unique_ptr<Mixture>> mixtures_;
  std::vector<Hypotheses> readouts_;
  std::vector<OutputBlock> pilot_;  // The blocks from which the priors are learned.
};

// Fits the models together or, if that is not needed, one by one to save memory. `visit` also gets
// the number of readouts that came before. Each ensemble is a unit of work.
void for_each_ensemble(const Models& models, const Recording& recording, Scope scope,
                       Executor& executor, const std::function<void(Ensemble&, Index)>& visit);

inline Index count_ensembles(const Models& models, Scope scope) {
  return scope == Scope::kEachModel ? count_of(models) : 1;
}

}  // namespace repcompare::readout
