// Numbers, positions and executors.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "glue.h"

SEXP field(SEXP list, const char* name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t k = 0; k < Rf_xlength(names); ++k) {
    if (std::strcmp(CHAR(STRING_ELT(names, k)), name) == 0) return VECTOR_ELT(list, k);
  }
  return R_NilValue;
}

double number(SEXP list, const char* name, double otherwise) {
  SEXP value = field(list, name);
  return Rf_isNull(value) ? otherwise : Rf_asReal(value);
}

Rcpp::NumericVector with_na(Rcpp::NumericVector values) {
  for (double& value : values) value = std::isnan(value) ? NA_REAL : value;
  return values;
}

// It honours Ctrl-C. R's own unwinding travels as a C++ exception, so the threads are stopped and
// joined on the way.
template <>
Executor Rcpp::as(SEXP runner) {
  static constexpr auto kCheckInterrupt = [](void* /*data*/) {
    R_CheckUserInterrupt();
    return R_NilValue;
  };
  return {as<int>(field(runner, "threads")),
          [progress = Function(field(runner, "progress"))](double done) {
            unwindProtect(kCheckInterrupt, nullptr);
            progress(done);
          }};
}

template <>
Array Rcpp::as(SEXP values) {
  const NumericVector numbers(values);
  return Eigen::Map<const Array>(numbers.begin(), numbers.size());
}

template <>
Indices Rcpp::as(SEXP positions) {
  if (Rf_isNull(positions)) return {};
  return mapped(as<std::vector<int>>(positions), [](Index position) { return position - 1; });
}

template <>
MatrixView Rcpp::as(SEXP matrix) {
  return {REAL_RO(matrix), Rf_nrows(matrix), Rf_ncols(matrix)};
}

template <>
std::vector<MatrixView> Rcpp::as(SEXP matrices) {
  const List list(matrices);
  return mapped(std::vector<SEXP>(list.begin(), list.end()), as<MatrixView>);
}

template <>
SEXP Rcpp::wrap(const Array& values) {
  return with_na({values.data(), values.data() + values.size()});
}

template <>
SEXP Rcpp::wrap(const Indices& positions) {
  return IntegerVector(positions.begin(), positions.end(), [](Index index) { return index + 1; });
}

template <>
SEXP Rcpp::wrap(const Eigen::MatrixXd& values) {
  return with_na(NumericMatrix(values.rows(), values.cols(), values.data()));
}

template <>
SEXP Rcpp::wrap(const Error& caution) {
  return wrap(caution.what());
}
