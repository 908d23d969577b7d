#include <map>
#include <string>

#include "glue.h"

namespace {

using repcompare::Executor;
using repcompare::Indices;

std::vector<Indices> zero_based_sets(const Rcpp::List& sets) {
  std::vector<Indices> indices;
  for (SEXP set : sets) indices.push_back(zero_based(set));
  return indices;
}

repcompare::TrialDesign design_of(const Rcpp::List& trials, Executor& executor) {
  const auto run_names = Rcpp::as<std::vector<std::string>>(trials["run_names"]);
  return repcompare::design_trials(view_recording(trials), run_names, executor);
}

repcompare::Whitening view_whitening(const Rcpp::List& whitening) {
  using Source = repcompare::Whitening::Source;
  const std::map<std::string, Source> sources{{"none", Source::kNone},
                                              {"covariance", Source::kCovariance},
                                              {"residuals", Source::kResiduals},
                                              {"other_runs", Source::kOtherRuns}};
  return {sources.at(Rcpp::as<std::string>(whitening["source"])), view_matrix(whitening["values"])};
}

repcompare::Searchlight searchlight_of(const Rcpp::List& job, Executor& executor) {
  return {design_of(job, executor), zero_based_sets(job["sites"]), view_matrices(job["models"]),
          view_matrices(job["control"])};
}

repcompare::ClusterRule view_rule(const Rcpp::List& rule) {
  return {zero_based_sets(rule["neighbours"]), to_array(rule["thresholds"])};
}

Rcpp::List to_list(const repcompare::SiteTests& tests) {
  Rcpp::IntegerVector clusters = Rcpp::wrap(tests.clusters);
  std::replace(clusters.begin(), clusters.end(), 0, NA_INTEGER);
  return Rcpp::List::create(_["p_value"] = with_na(to_vector(tests.p_value)),
                            _["p_adjusted"] = with_na(to_vector(tests.p_adjusted)),
                            _["cluster"] = clusters,
                            _["p_cluster"] = with_na(to_vector(tests.p_cluster)));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_contrast_scores(const Rcpp::List& kernels, const Rcpp::List& models,
                                         const Rcpp::List& controls, const Rcpp::List& absent,
                                         int threads, const Rcpp::Function& progress) {
  const repcompare::ContrastJob job{view_matrices(kernels), view_matrices(models),
                                    view_matrices(controls), zero_based_sets(absent)};
  Executor executor = make_executor(threads, progress);
  return with_na(to_matrix(repcompare::contrast_scores(job, executor)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_site_kernels(const Rcpp::List& trials, const Rcpp::List& whitening,
                                      const Rcpp::List& sites, int threads,
                                      const Rcpp::Function& progress) {
  Executor executor = make_executor(threads, progress);
  const repcompare::TrialDesign design = design_of(trials, executor);
  Rcpp::NumericVector kernels(design.inverse.size() * sites.size());
  repcompare::site_kernels(design, view_whitening(whitening), zero_based_sets(sites),
                           kernels.begin(), executor);
  return kernels;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_voxel_spheres(SEXP usable, SEXP places, SEXP axes, double radius, int threads,
                              const Rcpp::Function& progress) {
  Executor executor = make_executor(threads, progress);
  const std::vector<Indices> spheres = repcompare::voxel_spheres(
      zero_based(usable), view_matrix(places), view_matrix(axes), radius, executor);
  return map_list(spheres, one_based);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_site_contrasts(const Rcpp::List& job, int threads,
                                        const Rcpp::Function& progress) {
  Executor executor = make_executor(threads, progress);
  return to_matrix(repcompare::site_contrasts(searchlight_of(job, executor), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_flip_signs(SEXP terms, SEXP signs, const Rcpp::List& rule, int threads,
                           const Rcpp::Function& progress) {
  Executor executor = make_executor(threads, progress);
  return to_list(
      repcompare::test_signs(view_matrix(terms), view_matrix(signs), view_rule(rule), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_flip_runs(const Rcpp::List& job, SEXP signs, const Rcpp::List& rule, int threads,
                          const Rcpp::Function& progress) {
  Executor executor = make_executor(threads, progress);
  return to_list(repcompare::test_by_flipping_runs(searchlight_of(job, executor),
                                                   view_matrix(signs), view_rule(rule), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_shuffle_trials(const Rcpp::List& job, const Rcpp::List& draws,
                               const Rcpp::List& rule, int threads,
                               const Rcpp::Function& progress) {
  const repcompare::TrialShuffles shuffles{zero_based_sets(draws["orders"]),
                                           view_matrix(draws["signs"]),
                                           Rcpp::as<int>(draws["pilots"])};
  Executor executor = make_executor(threads, progress);
  return to_list(repcompare::test_by_shuffling_trials(searchlight_of(job, executor), shuffles,
                                                      view_rule(rule), executor));
}
