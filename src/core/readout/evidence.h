#pragma once

#include <cstdint>
#include <vector>

#include "readout/signal_prior.h"

namespace repcompare::readout {

// Of one signal: each output's log evidence, and the noise share, which is undefined if the signal
// makes no difference between the trials.
struct Verdict {
  Array log_evidence;
  double noise;
};

// A subject's usable outputs, ready to be weighed under any signal.
struct Witness {
  Witness(const Recording& recording, double autocorrelation, Executor& executor)
      : design(recording, autocorrelation),
        summary(design.summarise(recording.outputs, executor)) {}

  // `factor` is that of a Signal.
  Verdict weigh(MatrixXd factor, const Array& noise_prior, Executor& executor) const;

  Design design;
  Summary summary;
};

// The `scores` of Evidence. A unit of work is a model.
MatrixXd flipped_scores(const Models& models, const Recording& recording, double autocorrelation,
                        Index count, std::uint64_t seed, Executor& executor);

// The `redundancy` of Evidence, if the signal has this `factor` and share of `noise`.
double redundancy(const Design& design, const Indices& outputs, const MatrixXd& factor,
                  double noise, Executor& executor);

// Terms x subjects: the weights that make all other subjects most likely. A unit is a subject.
MatrixXd weights_from_others(const Terms& terms, const std::vector<Witness>& subjects,
                             Executor& executor);

}  // namespace repcompare::readout
