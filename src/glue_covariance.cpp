#include "glue.h"
#include "spectrum/covariance.h"

namespace {

repcompare::Readout parse_readout(const Rcpp::List& readout) {
  return {readout["noise"], readout["stimuli"], readout["center"]};
}

Rcpp::NumericMatrix without_padding(const repcompare::PaddedMatrix& square) {
  const auto size = static_cast<int>(square.rows());
  Rcpp::NumericMatrix result(size, size);
  Eigen::Map<Eigen::MatrixXd>(result.begin(), size, size) = square.view();
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_covariance(const Rcpp::NumericMatrix& kernel, const Rcpp::List& readout) {
  return without_padding(
      repcompare::predictive_covariance(view_matrix(kernel), parse_readout(readout)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_kernel_gradient(const Rcpp::NumericMatrix& covariance_gradient,
                                         const Rcpp::NumericMatrix& kernel,
                                         const Rcpp::List& readout) {
  return without_padding(repcompare::kernel_gradient(view_matrix(covariance_gradient),
                                                     view_matrix(kernel), parse_readout(readout)));
}
