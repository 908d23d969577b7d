#include <vector>

#include "glue.h"

namespace {

namespace readout = repcompare::readout;
using Rcpp::List;
using Rcpp::Named;

// Position 0 becomes a negative index, which stands for none.
readout::Indices readout_indices(const Rcpp::IntegerVector& positions) {
  readout::Indices indices(positions.begin(), positions.end());
  for (repcompare::Index& index : indices) --index;
  return indices;
}

repcompare::Array readout_array(const Rcpp::NumericVector& values) {
  return Eigen::Map<const repcompare::Array>(values.begin(), values.size());
}

readout::Models view_models(const List& models) {
  readout::Models views;
  for (const List model : models)
    views.push_back({view_matrix(model["values"]), model["is_kernel"]});
  return views;
}

readout::Recording view_recording(const List& recording) {
  return {view_matrix(recording["responses"]), readout_indices(recording["outputs"]),
          readout_indices(recording["stimuli"]), readout_indices(recording["runs"]),
          view_matrix(recording["nuisance"])};
}

List evidence_list(const readout::Evidence& evidence) {
  return List::create(Named("log_evidence") = to_matrix(evidence.log_evidence),
                      Named("noise") = to_vector(evidence.noise));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_residual_lengths(const Rcpp::List& recording, int threads,
                                          const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return to_vector(readout::residual_lengths(view_recording(recording), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_log_densities(const Rcpp::List& kernels, SEXP responses,
                                       const Rcpp::NumericVector& noise, bool center, int threads,
                                       const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return to_matrix(readout::log_densities(view_matrices(kernels), view_matrix(responses),
                                          readout_array(noise), center, executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_evidence(const Rcpp::List& models, const Rcpp::List& recording,
                         const Rcpp::NumericVector& noise_prior, int threads,
                         const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  return evidence_list(readout::weigh_models(view_models(models), view_recording(recording),
                                             readout_array(noise_prior), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_mixture_evidence(const Rcpp::List& models, const Rcpp::List& recordings,
                                 const Rcpp::NumericVector& noise_prior, int threads,
                                 const Rcpp::Function& progress) {
  std::vector<readout::Recording> subjects;
  for (const List recording : recordings) subjects.push_back(view_recording(recording));
  repcompare::Executor executor = make_executor(threads, progress);
  const readout::MixtureEvidence result =
      readout::weigh_mixture(view_models(models), subjects, readout_array(noise_prior), executor);
  List evidence;
  for (const readout::Evidence& subject : result.subjects)
    evidence.push_back(evidence_list(subject));
  return List::create(Named("weights") = to_matrix(result.weights), Named("subjects") = evidence);
}
