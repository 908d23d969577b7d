#include "glue.h"

// `absent` lists, for each sample, the stimuli that it leaves out, counted from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_contrast_scores(const Rcpp::List& kernels, const Rcpp::List& models,
                                         const Rcpp::List& controls, const Rcpp::List& absent,
                                         int threads, const Rcpp::Function& progress) {
  repcompare::ContrastJob job{
      view_matrices(kernels), view_matrices(models), view_matrices(controls), {}};
  for (const Rcpp::IntegerVector stimuli : absent) {
    job.absent.emplace_back(stimuli.begin(), stimuli.end());
  }
  repcompare::Executor executor = make_executor(threads, progress);
  return to_matrix(repcompare::contrast_scores(job, executor));
}
