#pragma once

// Outside the span of their features two predictions are the same noise, so coordinates in that
// span can stand in for the stimuli. They keep all inner products, and the constant over stimuli
// has constant coordinates, so that centring keeps its meaning.

#include <array>
#include <vector>

#include "representation/moments.h"

namespace repcompare {

class Span {
 public:
  // Of two members of `moments`. Metrics of RDMs need it to hold the patterns' squared `lengths`.
  Span(const Moments& moments, std::array<Index, 2> members, bool lengths, Executor& executor);

  // These take a `side`, 0 or 1. Without their mean, the features are only roughly centred.
  Eigen::MatrixXd features(int side, bool drops_mean) const;
  Kernels kernels(int side, Executor& executor) const;
  Array squared_lengths(int side) const;  // Of the roughly centred patterns.

  // Stimuli x coordinates, given the features from which the moments came.
  Eigen::MatrixXd basis(const std::vector<Features>& members, Executor& executor) const;

 private:
  const Moments& moments_;
  std::array<const Moments::Part*, 2> parts_;
  std::array<Index, 2> starts_;  // Of the sides, among `columns_`.
  Indices columns_, pivots_;
  Array norms_;
  Eigen::MatrixXd factor_;  // A row of coordinates for each of `columns_`.
  Array mirror_;            // The reflection that made the constant's coordinates constant.
};

}  // namespace repcompare
