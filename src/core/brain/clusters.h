#pragma once

// Tests of many sites at once, by holding a statistic against its draws under the null hypothesis.

#include <functional>
#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// A statistic has a value for each site of each model, the sites varying fastest. It is NaN where
// nothing is tested. A cluster is connected sites of one model that all exceed their thresholds.
struct ClusterRule {
  std::vector<std::vector<Index>> neighbours;  // Of each site, and mutual.
  Array thresholds;                            // For each value of a statistic.
};

// For each value, the share of the draws that reach it at its own site, that reach it anywhere, and
// that have a cluster as heavy as its own. `clusters` counts from 1, and is 0 outside them.
struct SiteTests {
  Array p_value, p_adjusted, p_cluster;
  std::vector<int> clusters;
};

// Gives the statistic of `count` draws from `first` on, a column each. Draw 0 is the observed one.
using DrawSource = std::function<Eigen::MatrixXd(Index first, Index count)>;

constexpr Index kDrawsAtOnce = 16;

SiteTests test_draws(const DrawSource& source, Index draws, const ClusterRule& rule,
                     Executor& executor);

// The statistic is the sum of a row of `terms` over the root of its sum of squares, and each column
// of `signs` is a draw. NaN terms count as 0. Progress is in per cent.
SiteTests test_signs(Eigen::MatrixXd terms, const Eigen::MatrixXd& signs, const ClusterRule& rule,
                     Executor& executor);

}  // namespace repcompare
