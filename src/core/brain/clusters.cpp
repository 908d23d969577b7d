#include "brain/clusters.h"

#include <algorithm>

namespace repcompare {

Clusters find_clusters(const Eigen::VectorXd& statistic, const ClusterRule& rule) {
  const auto sites = static_cast<Index>(rule.neighbours.size());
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

Eigen::MatrixXd flipped_maxima(const MatrixView& terms, const MatrixView& signs,
                               const ClusterRule& rule, Executor& executor) {
  Eigen::MatrixXd maxima(signs.cols(), 2);
  executor.for_each(signs.cols(), [&](Index flip) {
    const Eigen::VectorXd statistic = terms * signs.col(flip);
    const std::vector<double> masses = find_clusters(statistic, rule).masses;
    maxima(flip, 0) = statistic.maxCoeff();
    maxima(flip, 1) = masses.empty() ? 0 : *std::max_element(masses.begin(), masses.end());
    executor.report_done(1);
  });
  return maxima;
}

}  // namespace repcompare
