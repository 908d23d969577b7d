#include <numeric>
#include <vector>

#include "engine/job.h"
#include "glue.h"
#include "representation/gram.h"

namespace {

// `values` is a numeric or logical array with `rows` rows, or a list of such columns.
repcompare::Representation view_features(SEXP values, R_xlen_t rows, double scale,
                                         const Rcpp::NumericVector& shifts) {
  repcompare::Representation features;
  features.reserve(shifts.size());
  for (R_xlen_t j = 0; j < shifts.size(); ++j) {
    const bool listed = TYPEOF(values) == VECSXP;
    SEXP column = listed ? VECTOR_ELT(values, j) : values;
    const R_xlen_t start = listed ? 0 : j * rows;
    if (TYPEOF(column) == REALSXP) {
      features.push_back({REAL_RO(column) + start, nullptr, scale, shifts[j]});
    } else {
      features.push_back({nullptr, INTEGER_RO(column) + start, scale, shifts[j]});
    }
  }
  return features;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_joint_gram(const Rcpp::List& batch, int rows,
                                    const Rcpp::NumericVector& scales, const Rcpp::List& shifts,
                                    int threads, const Rcpp::Function& progress) {
  std::vector<repcompare::Representation> representations;
  for (R_xlen_t k = 0; k < batch.size(); ++k) {
    representations.push_back(view_features(batch[k], rows, scales[k], shifts[k]));
  }
  repcompare::Executor executor = make_executor(threads, progress);
  const auto width = static_cast<int>(repcompare::joint_width(representations));
  Rcpp::NumericMatrix gram(width, width);
  repcompare::add_joint_gram(representations, rows, edit_matrix(gram), executor);
  return gram;
}

// The kernel of each `rows` x `widths` features; gram.h says what `centre` adds. Progress is in per
// cent.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_kernels(const Rcpp::List& features, int rows, const Rcpp::NumericVector& widths,
                        double scale, bool centre, int threads, const Rcpp::Function& progress) {
  const int size = centre ? rows + 1 : rows;
  Rcpp::List kernels(features.size());
  std::vector<repcompare::Representation> views;
  std::vector<Eigen::Map<Eigen::MatrixXd>> targets;
  for (R_xlen_t k = 0; k < features.size(); ++k) {
    const Rcpp::NumericVector shifts(static_cast<R_xlen_t>(widths[k]));
    views.push_back(view_features(features[k], rows, scale, shifts));
    Rcpp::NumericMatrix kernel(size, size);
    kernels[k] = kernel;
    targets.push_back(edit_matrix(kernel));
  }
  repcompare::Executor executor = make_executor(threads, progress);
  executor.expect_operations(std::accumulate(widths.begin(), widths.end(), 0.0) * size * size);
  repcompare::for_each_sample(features.size(), executor, [&](repcompare::Index k) {
    repcompare::add_kernel(views[k], centre, targets[k], executor);
  });
  return kernels;
}
