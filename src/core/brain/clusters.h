#pragma once

// Tests over sites by flipping the signs of subjects.

#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// A statistic has a value for each site of each model, the sites varying fastest.
struct ClusterRule {
  std::vector<std::vector<Index>> neighbours;  // Of each site, and mutual.
  Array thresholds;                            // For each value of a statistic.
};

// Connected sites of one model that all exceed their thresholds.
struct Clusters {
  std::vector<int> labels;     // For each value, its cluster counted from 1, or else 0.
  std::vector<double> masses;  // For each cluster, the sum of its values.
};

Clusters find_clusters(const Eigen::VectorXd& statistic, const ClusterRule& rule);

// For each column of `signs`, the largest value of the statistic terms * signs and its largest
// mass, in two columns. A unit of work is a column of `signs`.
Eigen::MatrixXd flipped_maxima(const MatrixView& terms, const MatrixView& signs,
                               const ClusterRule& rule, Executor& executor);

}  // namespace repcompare
