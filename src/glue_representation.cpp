// Questions about single kernels and representations. Progress is in per cent.

#include "glue_members.h"

// These three take a list of one named representation.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_features(const Rcpp::List& member) {
  return to_matrix(view_members(member)[0].features->values());
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_kernel(const Rcpp::List& member, int threads,
                                const Rcpp::Function& progress) {
  const repcompare::Features features = *view_members(member)[0].features;
  Rcpp::NumericMatrix kernel(features.stimuli, features.stimuli);
  repcompare::Executor executor = make_executor(threads, progress);
  repcompare::linear_kernel(features, edit_matrix(kernel), executor);
  return kernel;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_steps(const Rcpp::List& member, bool standardize, int normalize,
                      const std::vector<std::string>& labels) {
  const auto features = normalised(*view_members(member)[0].features, standardize,
                                   static_cast<repcompare::Normalize>(normalize), labels);
  return map_list(features.steps, [](const auto& step) {
    return Rcpp::List::create(_["margin"] = step->axis == repcompare::Axis::kStimuli ? 1 : 2,
                              _["shift"] = to_vector(step->shift),
                              _["scale"] = to_vector(step->scale));
  });
}

// `moments` are NULL before the first batch.
// [[Rcpp::export(rng = false)]]
SEXP core_add_batch(SEXP moments, const Rcpp::List& batch, int threads,
                    const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  auto sums = with_stimuli(view_moments(moments), features_of(view_members(batch)), executor);
  return take_moments(sums);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_describe(const Rcpp::List& member, double limit, int threads,
                         const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  const repcompare::Description found = describe(view_members(member)[0], limit, executor);
  return Rcpp::List::create(
      _["mean_share"] = with_na({found.mean_share}), _["top_share"] = with_na({found.top_share}),
      _["effective_rank"] = with_na({found.effective_rank}),
      _["negative_share"] = found.negative_share, _["dominant_share"] = found.dominant_share,
      _["dominant"] = one_based(found.dominant), _["spectrum"] = with_na(to_vector(found.spectrum)),
      _["cautions"] = to_texts(found.cautions));
}

// The facts of kernels, unchecked, with their lowest eigenvalue if that is negative.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_inspect(const Rcpp::List& kernels, int threads, const Rcpp::Function& progress) {
  repcompare::Executor executor = make_executor(threads, progress);
  std::vector<repcompare::KernelFacts> facts;
  for (const repcompare::MatrixView& kernel : view_matrices(kernels)) {
    facts.push_back(inspect_kernel(kernel, repcompare::Definiteness::kCheck, executor));
  }
  return to_columns(facts);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_covariance(SEXP kernel, double noise, bool center) {
  const repcompare::Readout readout{noise, static_cast<double>(Rf_nrows(kernel)), center};
  return to_matrix(predictive_covariance(view_matrix(kernel), readout).view());
}

// [[Rcpp::export(rng = false)]]
void core_check_size(double stimuli, double limit, const std::string& way_out) {
  repcompare::check_kernel_size(stimuli, limit, way_out);
}
