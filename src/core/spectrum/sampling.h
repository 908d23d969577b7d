#pragma once

// Monte Carlo estimates. Draws come from the Gaussian proportional to
// p1^((1 + tilt) / 2) p2^((1 - tilt) / 2), under which log(p1 / p2) is a constant minus a weighted
// sum of chi-squares. The paper averages the tilts 1 and -1. The default samples the overlap
// instead: at the midpoint, tilt 0, unless the region p1 = p2 would be rare there.

#include <cstdint>
#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

struct Sampler {
  bool paper;
  std::int64_t draws;
  double readouts;
  std::uint64_t seed;
};

struct Estimate {
  double value, se;
};

struct SampledDistances {
  Estimate tvd, divergence;
};

// The share of a pair's unit of work that its draws report to the executor.
constexpr double kSampledShare = 0.5;

// One table of draws serves all the spectra, which have one length; no result depends on another
// spectrum.
std::vector<SampledDistances> sample_distances(const std::vector<Array>& spectra,
                                               const Sampler& sampler, Executor& executor);

// The estimate's derivatives with respect to the contrasts, with the draws held fixed.
Array sample_gradient(const Array& contrasts, const Sampler& sampler, bool of_divergence);

}  // namespace repcompare
