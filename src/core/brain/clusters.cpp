#include "brain/clusters.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"
#include "linalg/products.h"

namespace repcompare {
namespace {

struct Clusters {
  std::vector<int> labels;     // For each value, its cluster counted from 1, or else 0.
  std::vector<double> masses;  // For each cluster, the sum of its values.
};

Clusters find_clusters(const Array& statistic, const ClusterRule& rule) {
  const Index sites = count_of(rule.neighbours);
  Clusters clusters{std::vector<int>(statistic.size()), {}};
  std::vector<Index> pending;
  const auto is_free = [&](Index at) {
    return clusters.labels[at] == 0 && statistic[at] > rule.thresholds[at];
  };
  const auto join = [&](Index at) {
    clusters.labels[at] = static_cast<int>(clusters.masses.size());
    clusters.masses.back() += statistic[at];
    pending.push_back(at);
  };
  for (Index seed = 0; seed < statistic.size(); ++seed) {
    if (!is_free(seed)) continue;
    const Index first = seed - seed % sites;
    clusters.masses.push_back(0);
    join(seed);
    while (!pending.empty()) {
      const Index site = pending.back() - first;
      pending.pop_back();
      for (const Index neighbour : rule.neighbours[site]) {
        if (is_free(first + neighbour)) join(first + neighbour);
      }
    }
  }
  return clusters;
}

// NaN is passed over.
double largest_of(const double* values, Index count) {
  double largest = -std::numeric_limits<double>::infinity();
  for (Index k = 0; k < count; ++k) largest = std::max(largest, values[k]);
  return largest;
}

// A draw that equals the observed value but for rounding reaches it.
double less_rounding(double value) { return value - 1e-9 * std::max(std::abs(value), 1.0); }

double share_reaching(const std::vector<double>& sorted, double value) {
  const auto first = std::lower_bound(sorted.begin(), sorted.end(), less_rounding(value));
  return static_cast<double>(sorted.end() - first) / static_cast<double>(sorted.size());
}

}  // namespace

SiteTests test_draws(const DrawSource& source, Index draws, const ClusterRule& rule,
                     Executor& executor) {
  const Array observed = source(0, 1), bars = observed.unaryExpr(&less_rounding);
  std::vector<double> peaks(draws), masses(draws);
  Array reached = Array::Zero(observed.size());
  std::mutex counting;
  for_blocks(draws, kDrawsAtOnce, executor, [&](Index first, Index count) {
    const Eigen::MatrixXd statistics = source(first, count);
    for (Index k = 0; k < count; ++k) {
      const Array statistic = statistics.col(k);
      const std::vector<double> found = find_clusters(statistic, rule).masses;
      peaks[first + k] = largest_of(statistic.data(), statistic.size());
      masses[first + k] = largest_of(found.data(), count_of(found));
      const std::scoped_lock lock(counting);
      reached += (statistic >= bars).cast<double>();
    }
  });
  std::sort(peaks.begin(), peaks.end());
  std::sort(masses.begin(), masses.end());

  const Clusters clusters = find_clusters(observed, rule);
  const Array untested = Array::Constant(observed.size(), kUndefined);
  SiteTests tests{untested, untested, untested, clusters.labels};
  for (Index at = 0; at < observed.size(); ++at) {
    if (std::isnan(observed[at])) continue;
    tests.p_value[at] = reached[at] / static_cast<double>(draws);
    tests.p_adjusted[at] = share_reaching(peaks, observed[at]);
    const int cluster = clusters.labels[at];
    if (cluster > 0) tests.p_cluster[at] = share_reaching(masses, clusters.masses[cluster - 1]);
  }
  return tests;
}

SiteTests test_signs(Eigen::MatrixXd terms, const Eigen::MatrixXd& signs, const ClusterRule& rule,
                     Executor& executor) {
  for (Index row = 0; row < terms.rows(); ++row) {
    auto own = terms.row(row).array();
    if (own.isNaN().all()) continue;
    own = own.isNaN().select(0, own);
    terms.row(row).normalize();
  }
  executor.expect_units(static_cast<double>(signs.cols()));
  const auto flip = [&](Index first, Index count) {
    executor.report_done(static_cast<double>(count));
    return product(terms, signs.middleCols(first, count), executor);
  };
  return test_draws(flip, signs.cols(), rule, executor);
}

}  // namespace repcompare
