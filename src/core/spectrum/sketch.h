#pragma once

// In units of the noise, a prediction's covariance is I + S, and the trace of S is 100 by default
// however many the stimuli are. So S = F F' + R for a thin F and a residual R whose eigenvalues are
// all small. A sketch holds F and the product of S with random probes, and is all that any pair
// needs of the kernel.

#include <cstdint>

#include "linalg/operator.h"

namespace repcompare {

// The columns of F, and as many probes. Each level adds to the one below it.
constexpr Index sketch_width(int level) { return Index{64} << level; }

inline double signal_trace(double noise, double stimuli) { return stimuli * (1 - noise) / noise; }

// S, by its products and its trace.
struct SignalOperator {
  SymmetricOperator times;
  double trace;
};

struct Sketch {
  Eigen::MatrixXd factor, images;

  bool reaches(int level) const { return factor.cols() >= sketch_width(level); }
};

// The sketches of a pair must share their `seed`, and with it these.
Eigen::MatrixXd sketch_probes(std::uint64_t seed, Index stimuli, Index first, Index count);

// Extends a sketch of S to `level`, with two products for each level that it lacks. An empty one
// has a row for each stimulus. Stops short if S is found to have a negative eigenvalue.
void extend_sketch(Sketch& sketch, const SignalOperator& signal, int level, std::uint64_t seed,
                   Executor& executor);

}  // namespace repcompare
