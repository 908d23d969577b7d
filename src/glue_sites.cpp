#include <map>
#include <string>

#include "brain/clusters.h"
#include "brain/sites.h"
#include "glue.h"

namespace {

using repcompare::Indices;

Indices from_positions(const Rcpp::IntegerVector& positions) {
  Indices indices(positions.begin(), positions.end());
  for (repcompare::Index& index : indices) --index;
  return indices;
}

std::vector<Indices> from_position_sets(const Rcpp::List& sets) {
  std::vector<Indices> indices;
  for (SEXP set : sets) indices.push_back(from_positions(set));
  return indices;
}

repcompare::TrialDesign view_design(const Rcpp::List& design) {
  std::vector<repcompare::Run> runs;
  for (const Rcpp::List fold : Rcpp::List(design["folds"])) {
    runs.push_back({from_positions(fold["trials"]), view_matrix(fold["inverse"]), fold["freedom"]});
  }
  return {from_positions(design["stimuli"]), runs, view_matrix(design["nuisance"]),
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

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_site_kernels(SEXP responses, const Rcpp::List& design,
                                      const Rcpp::List& whitening, const Rcpp::List& sites,
                                      int threads, const Rcpp::Function& progress) {
  const repcompare::TrialDesign trials = view_design(design);
  Rcpp::NumericVector kernels(trials.inverse.size() * sites.size());
  repcompare::Executor executor = make_executor(threads, progress);
  repcompare::site_kernels(view_matrix(responses), trials, view_whitening(whitening),
                           from_position_sets(sites), kernels.begin(), executor);
  return kernels;
}

// The clusters are those of the first column of `signs`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_flip_signs(SEXP terms, SEXP signs, const Rcpp::List& neighbours,
                           const Rcpp::NumericVector& thresholds, int threads,
                           const Rcpp::Function& progress) {
  const repcompare::ClusterRule rule{
      from_position_sets(neighbours),
      Eigen::Map<const repcompare::Array>(thresholds.begin(), thresholds.size())};
  repcompare::Executor executor = make_executor(threads, progress);
  const Eigen::MatrixXd maxima =
      repcompare::flipped_maxima(view_matrix(terms), view_matrix(signs), rule, executor);
  const repcompare::Clusters clusters =
      repcompare::find_clusters(view_matrix(terms) * view_matrix(signs).col(0), rule);
  return Rcpp::List::create(Rcpp::Named("largest") = to_vector(maxima.col(0)),
                            Rcpp::Named("largest_mass") = to_vector(maxima.col(1)),
                            Rcpp::Named("labels") = clusters.labels,
                            Rcpp::Named("masses") = clusters.masses);
}
