// Dense algebra for R.

#include <cmath>

#include "glue.h"

// [[Rcpp::export(rng = false)]]
Eigen::MatrixXd core_product(const MatrixView& x, const MatrixView& y, Executor& executor) {
  if (x.cols() != y.rows()) Rcpp::stop("The matrices' shapes do not match.");
  executor.expect_operations(2.0 * x.size() * y.cols());
  return product(x, y, executor);
}

// [[Rcpp::export(rng = false)]]
Eigen::MatrixXd core_weighted_outer_sum(const MatrixView& vectors, const Array& weights,
                                        Executor& executor) {
  executor.expect_operations(std::pow(vectors.rows(), 2) * vectors.cols());
  return weighted_outer_product(vectors, weights, executor);
}

// In no particular order.
// [[Rcpp::export(rng = false)]]
Array core_eigenvalues(const MatrixView& x, Executor& executor) {
  executor.expect_operations(std::pow(x.rows(), 3) * 4 / 3);
  return symmetric_eigenvalues(x, executor);
}

// Like eigen(symmetric = TRUE), but in no particular order.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_eigen(const MatrixView& x, Executor& executor) {
  executor.expect_operations(5 * std::pow(x.rows(), 3));
  const Eigensystem system = eigensystem(x, executor);
  return Rcpp::List::create(_["values"] = system.values, _["vectors"] = system.vectors);
}

// `points` holds all first coordinates and then all second ones, and so does the gradient.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_map_misfit(const Array& points, const MatrixView& distances) {
  const Misfit misfit = map_misfit(MatrixView(points.data(), distances.rows(), 2), distances);
  return Rcpp::List::create(_["squares"] = misfit.squares, _["gradient"] = misfit.gradient);
}
