#pragma once

// The series of log det(I + N R), for a small symmetric R that is known by its images of random
// probes Z, and N = I - L with a known L of low rank. The mean of (z1' A z2) (z2' B z3) (z3' C z1)
// over distinct probes is an unbiased estimate of tr(A B C), so no order needs a further product.

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// Each is probes x probes.
struct ProbeForms {
  Eigen::MatrixXd lr, nr, rr;  // Z' L R Z, Z' N R Z and Z' R (I - 2 L) R Z.
};

// The series less tr R, or a linear combination of such series.
struct ProbeSeries {
  // A column for each order, whose mean is its estimate, and a row for each probe's linear share.
  Eigen::ArrayXXd orders;
  Eigen::ArrayXXd couples;  // The terms that rest on two probes, with a zero diagonal.

  void add(double weight, const ProbeSeries& other) {
    orders += weight * other.orders;
    couples += weight * other.couples;
  }

  // With the orders that are left out, as if the series went on as it ends.
  double sum() const;

  // How far off that guess may be.
  double truncation_error() const;

  // What the spread of the probes' shares overstates the variance of sum() by.
  double excess_variance() const;
};

ProbeSeries probe_series(ProbeForms forms, Executor& executor);

}  // namespace repcompare
