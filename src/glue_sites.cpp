#include <map>
#include <string>

#include "glue.h"

namespace {

using repcompare::Indices;

std::vector<Indices> zero_based_sets(const Rcpp::List& sets) {
  std::vector<Indices> indices;
  for (SEXP set : sets) indices.push_back(zero_based(set));
  return indices;
}

repcompare::TrialDesign view_design(const Rcpp::List& design) {
  std::vector<repcompare::Run> runs;
  for (const Rcpp::List fold : Rcpp::List(design["folds"])) {
    runs.push_back({zero_based(fold["trials"]), view_matrix(fold["inverse"]), fold["freedom"]});
  }
  return {zero_based(design["stimuli"]), runs, view_matrix(design["nuisance"]),
          view_matrix(design["inverse"])};
}

repcompare::Whitening view_whitening(const Rcpp::List& whitening) {
  using Source = repcompare::Whitening::Source;
  const std::map<std::string, Source> sources{{"none", Source::kNone},
                                              {"covariance", Source::kCovariance},
                                              {"residuals", Source::kResiduals},
                                              {"other_runs", Source::kOtherRuns}};
  return {sources.at(Rcpp::as<std::string>(whitening["source"])), view_matrix(whitening["values"])};
}

repcompare::Searchlight view_searchlight(const Rcpp::List& job) {
  return {view_matrix(job["responses"]), view_design(job["design"]), zero_based_sets(job["sites"]),
          view_matrices(job["models"]), view_matrices(job["control"])};
}

repcompare::ClusterRule view_rule(const Rcpp::List& rule) {
  return {zero_based_sets(rule["neighbours"]), to_array(rule["thresholds"])};
}

Rcpp::List to_list(const repcompare::SiteTests& tests) {
  return Rcpp::List::create(
      _["p_value"] = to_vector(tests.p_value), _["p_adjusted"] = to_vector(tests.p_adjusted),
      _["cluster"] = tests.clusters, _["p_cluster"] = to_vector(tests.p_cluster));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_site_kernels(SEXP responses, const Rcpp::List& design,
                                      const Rcpp::List& whitening, const Rcpp::List& sites,
                                      int threads, const Rcpp::Function& progress) {
  const repcompare::TrialDesign trials = view_design(design);
  Rcpp::NumericVector kernels(trials.inverse.size() * sites.size());
  repcompare::Executor executor = make_executor(threads, progress);
  repcompare::site_kernels(view_matrix(responses), trials, view_whitening(whitening),
                           zero_based_sets(sites), kernels.begin(), executor);
  return kernels;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_voxel_spheres(SEXP responses, const Rcpp::List& design, SEXP places, SEXP axes,
                              double radius, int threads, const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  const std::vector<Indices> spheres =
      repcompare::voxel_spheres(view_matrix(responses), view_design(design), view_matrix(places),
                                view_matrix(axes), radius, executor);
  return map_list(spheres, one_based);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_site_contrasts(const Rcpp::List& job, int threads,
                                        const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return to_matrix(repcompare::site_contrasts(view_searchlight(job), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_flip_signs(SEXP terms, SEXP signs, const Rcpp::List& rule, int threads,
                           const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return to_list(
      repcompare::test_signs(view_matrix(terms), view_matrix(signs), view_rule(rule), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_flip_runs(const Rcpp::List& job, SEXP signs, const Rcpp::List& rule, int threads,
                          const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return to_list(repcompare::test_by_flipping_runs(view_searchlight(job), view_matrix(signs),
                                                   view_rule(rule), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_shuffle_trials(const Rcpp::List& job, const Rcpp::List& orders, SEXP signs,
                               int pilots, const Rcpp::List& rule, int threads,
                               const Rcpp::Function& progress) {
  const repcompare::TrialShuffles shuffles{zero_based_sets(orders), view_matrix(signs), pilots};
  repcompare::Executor executor = make_executor(threads, progress);
  return to_list(repcompare::test_by_shuffling_trials(view_searchlight(job), shuffles,
                                                      view_rule(rule), executor));
}
