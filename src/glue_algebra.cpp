// Dense algebra for R. Progress is in per cent.

#include <cmath>

#include "glue.h"

using repcompare::Executor;
using repcompare::Operand;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_product(const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& y,
                                 int threads, const Rcpp::Function& progress) {
  const Operand left = view_matrix(x), right = view_matrix(y);
  if (left.cols != right.rows) Rcpp::stop("The matrices' shapes do not match.");
  Rcpp::NumericMatrix result = new_matrix(left.rows, right.cols);
  Executor executor = make_executor(threads, progress);
  executor.expect_operations(2.0 * left.rows * left.cols * right.cols);
  repcompare::multiply(left, right, edit_matrix(result), executor);
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_weighted_outer_sum(const Rcpp::NumericMatrix& vectors,
                                            const Rcpp::NumericVector& weights, int threads,
                                            const Rcpp::Function& progress) {
  Executor executor = make_executor(threads, progress);
  executor.expect_operations(std::pow(vectors.nrow(), 2) * vectors.ncol());
  return to_matrix(
      repcompare::weighted_outer_product(view_matrix(vectors), to_array(weights), executor));
}

// In no particular order.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_eigenvalues(const Rcpp::NumericMatrix& x, int threads,
                                     const Rcpp::Function& progress) {
  Executor executor = make_executor(threads, progress);
  executor.expect_operations(std::pow(x.nrow(), 3) * 4 / 3);
  return to_vector(repcompare::symmetric_eigenvalues(view_matrix(x), executor));
}

// Like eigen(symmetric = TRUE), but in no particular order.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_eigen(const Rcpp::NumericMatrix& x, int threads, const Rcpp::Function& progress) {
  Executor executor = make_executor(threads, progress);
  executor.expect_operations(5 * std::pow(x.nrow(), 3));
  const repcompare::Eigensystem system = repcompare::eigensystem(view_matrix(x), executor);
  return Rcpp::List::create(_["values"] = to_vector(system.values),
                            _["vectors"] = to_matrix(system.vectors));
}
