#pragma once

// Where stimuli outnumber features, the inner products between features stand in for kernels.

#include <optional>
#include <vector>

#include "representation/kernels.h"

namespace repcompare {

// The Gram matrix of the columns [1, X1, s1, X2, s2, ...]. X is a member's features, scaled and
// then shifted by an estimate of their mean, because a large mean cannot be taken out afterwards.
// s holds the squared lengths of the rows of X.
struct Moments {
  struct Part {
    Index start;
    double scale;
    Array shift;
  };
  std::vector<Part> parts;
  Square gram{};  // Empty before the first stimulus.

  double stimuli() const { return gram.data[0]; }
};

// Adds more stimuli, in one pass and in memory that does not grow with their number. The first ones
// give `moments` their parts.
Moments with_stimuli(Moments moments, const std::vector<Features>& members, Executor& executor);

// Takes stimuli out, unless they held so much of some feature that few of its digits would be left.
std::optional<Moments> without_stimuli(const Moments& moments, const std::vector<Features>& members,
                                       Executor& executor);

// Writes the columns [1, X1, s1, ...] of the stimuli from `first` on into `panel`.
void read_columns(const Moments& moments, const std::vector<Features>& members, Index first,
                  Target panel, Executor& executor);

// One member's scaled features: their means, and their Gram matrix without those.
struct Scatter {
  Eigen::VectorXd means;
  Eigen::MatrixXd gram;
};

Scatter scatter_of(const Moments& moments, Index member);

}  // namespace repcompare
