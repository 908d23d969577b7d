#include "glue.h"

// `points` holds all first coordinates and then all second ones, and so does the gradient.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_map_misfit(const Rcpp::NumericVector& points,
                           const Rcpp::NumericMatrix& distances) {
  const Eigen::Map<const Eigen::MatrixX2d> plane(points.begin(), distances.nrow(), 2);
  const repcompare::Misfit misfit = repcompare::map_misfit(plane, view_matrix(distances));
  const Rcpp::NumericVector gradient(misfit.gradient.data(), misfit.gradient.data() + plane.size());
  return Rcpp::List::create(Rcpp::Named("squares") = misfit.squares,
                            Rcpp::Named("gradient") = gradient);
}
