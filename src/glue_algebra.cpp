// Dense algebra for R. Progress is in per cent.

#include <cmath>

#include "glue.h"

using repcompare::Executor;
using repcompare::Operand;
using repcompare::PaddedMatrix;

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

// x x', or x' x.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_outer_product(const Rcpp::NumericMatrix& x, bool transposed, int threads,
                                       const Rcpp::Function& progress) {
  const Operand plain = view_matrix(x), factor = transposed ? plain.transpose() : plain;
  Rcpp::NumericMatrix result = new_matrix(factor.rows, factor.rows);
  Executor executor = make_executor(threads, progress);
  executor.expect_operations(std::pow(factor.rows, 2) * factor.cols);
  repcompare::outer_product(factor, edit_matrix(result), executor);
  return result;
}

// In no particular order.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_eigenvalues(const Rcpp::NumericMatrix& x, int threads,
                                     const Rcpp::Function& progress) {
  Executor executor = make_executor(threads, progress);
  executor.expect_operations(std::pow(x.nrow(), 3) * 4 / 3);
  return to_vector(repcompare::symmetric_eigenvalues(view_matrix(x), executor));
}

// [[Rcpp::export(rng = false)]]
SEXP core_inverse_cholesky(const Rcpp::NumericMatrix& x, int threads,
                           const Rcpp::Function& progress) {
  Executor executor = make_executor(threads, progress);
  executor.expect_operations(std::pow(x.nrow(), 3) * 2 / 3);
  PaddedMatrix factor(view_matrix(x));
  if (!repcompare::cholesky(factor, executor)) return R_NilValue;
  return to_matrix(repcompare::invert_lower(factor, executor).view());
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
