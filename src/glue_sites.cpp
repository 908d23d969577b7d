// Cross-validated kernels, contrasts and the tests of many sites.

#include <algorithm>
#include <map>

#include "glue.h"

namespace {

TrialDesign design_of(const Rcpp::List& trials, Executor& executor) {
  return design_trials(Rcpp::as<readout::Recording>(trials), trials["run_names"], executor);
}

Whitening view_whitening(const Rcpp::List& whitening) {
  using Source = Whitening::Source;
  const std::map<std::string, Source> sources{{"none", Source::kNone},
                                              {"covariance", Source::kCovariance},
                                              {"residuals", Source::kResiduals},
                                              {"other_runs", Source::kOtherRuns}};
  return {sources.at(whitening["source"]), whitening["values"]};
}

Searchlight searchlight_of(const Rcpp::List& job, Executor& executor) {
  return {design_of(job, executor), job["sites"], job["models"], job["control"]};
}

}  // namespace

template <>
ClusterRule Rcpp::as(SEXP rule) {
  const List parts(rule);
  return {parts["neighbours"], parts["thresholds"]};
}

template <>
SEXP Rcpp::wrap(const SiteTests& tests) {
  IntegerVector clusters = wrap(tests.clusters);
  std::replace(clusters.begin(), clusters.end(), 0, NA_INTEGER);
  return List::create(_["p_value"] = tests.p_value, _["p_adjusted"] = tests.p_adjusted,
                      _["cluster"] = clusters, _["p_cluster"] = tests.p_cluster);
}

// [[Rcpp::export(rng = false)]]
Eigen::MatrixXd core_contrast_scores(const Rcpp::List& job, Executor& executor) {
  return contrast_scores({job["kernels"], job["models"], job["controls"], job["absent"]}, executor);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_site_kernels(const Rcpp::List& trials, const Rcpp::List& whitening,
                                      const std::vector<Indices>& sites, Executor& executor) {
  const TrialDesign design = design_of(trials, executor);
  Rcpp::NumericVector kernels(design.inverse.size() * sites.size());
  site_kernels(design, view_whitening(whitening), sites, kernels.begin(), executor);
  return kernels;
}

// [[Rcpp::export(rng = false)]]
std::vector<Indices> core_voxel_spheres(const Indices& usable, const MatrixView& places,
                                        const MatrixView& axes, double radius, Executor& executor) {
  return voxel_spheres(usable, places, axes, radius, executor);
}

// [[Rcpp::export(rng = false)]]
Eigen::MatrixXd core_site_contrasts(const Rcpp::List& job, Executor& executor) {
  return site_contrasts(searchlight_of(job, executor), executor);
}

// [[Rcpp::export(rng = false)]]
SiteTests core_flip_signs(const MatrixView& terms, const MatrixView& signs, const ClusterRule& rule,
                          Executor& executor) {
  return test_signs(terms, signs, rule, executor);
}

// [[Rcpp::export(rng = false)]]
SiteTests core_flip_runs(const Rcpp::List& job, const MatrixView& signs, const ClusterRule& rule,
                         Executor& executor) {
  return test_by_flipping_runs(searchlight_of(job, executor), signs, rule, executor);
}

// [[Rcpp::export(rng = false)]]
SiteTests core_shuffle_trials(const Rcpp::List& job, const Rcpp::List& draws,
                              const ClusterRule& rule, Executor& executor) {
  const TrialShuffles shuffles{draws["orders"], draws["signs"], draws["pilots"]};
  return test_by_shuffling_trials(searchlight_of(job, executor), shuffles, rule, executor);
}
