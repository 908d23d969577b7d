#pragma once

// Work on a matrix a column at a time, and on some of its rows.

#include "linalg/column_blocks.h"

namespace repcompare::readout {

using Eigen::MatrixXd;
using Eigen::VectorXd;

template <class Values>
auto rows_at(const Values& values, const Indices& rows) {
  Eigen::Matrix<double, Eigen::Dynamic, Values::ColsAtCompileTime> part(rows.size(), values.cols());
  for (Index col = 0; col < part.cols(); ++col) {
    for (Index row = 0; row < part.rows(); ++row) part(row, col) = values(rows[row], col);
  }
  return part;
}

// The converse: `part` replaces those rows of `values`.
inline void set_rows(Eigen::Ref<MatrixXd> values, const Indices& rows, const MatrixXd& part) {
  for (Index row = 0; row < part.rows(); ++row) values.row(rows[row]) = part.row(row);
}

}  // namespace repcompare::readout
