#pragma once

// Matrix products on threads, at a speed that does not depend on the user's BLAS and with results
// that do not depend on the number of threads.

#include <functional>

#include "linalg/matrix.h"
#include "linalg/tuned.h"
#include "runtime/executor.h"

namespace repcompare {

using tuned::Update;
using Target = Eigen::Ref<Eigen::MatrixXd>;

// A view of a matrix, a block or a transpose, whose entries must outlive it.
struct Operand {
  template <class Values>
  Operand(const Eigen::DenseBase<Values>& values)
      : entries{values.derived().data(), values.derived().rowStride(),
                values.derived().colStride()},
        rows(values.rows()),
        cols(values.cols()) {}

  Operand transpose() const;

  tuned::Strided entries;
  Index rows, cols;
};

// c = a b, or c plus or minus that. `shape` joins tuned::Shape flags: a triangular factor holds
// its zeros, and the other triangle of a symmetric c is spoilt.
void multiply(const Operand& a, const Operand& b, Target c, Executor& executor,
              Update update = Update::kAssign, unsigned shape = tuned::kFull);

inline Eigen::MatrixXd product(const Operand& left, const Operand& right, Executor& executor) {
  Eigen::MatrixXd result(left.rows, right.cols);
  multiply(left, right, result, executor);
  return result;
}

// vectors diag(weights) vectors', exactly symmetric.
Eigen::MatrixXd weighted_outer_product(const Eigen::MatrixXd& vectors, const Array& weights,
                                       Executor& executor);

// x x', exactly symmetric.
Eigen::MatrixXd outer_product(const Operand& x, Executor& executor);

// Gives `count` columns of a matrix from `first` on. It may make them in `scratch`, which is its
// thread's own and starts empty.
using ColumnSource = std::function<Operand(Index first, Index count, PaddedMatrix& scratch)>;

// Adds x x' to the symmetric c, for an x of `depth` columns that is never held as a whole. Unless
// it is `concurrent`, only the calling thread asks for columns, and then for many at a time.
void add_outer_product(const ColumnSource& x, Index depth, Target c, Executor& executor,
                       bool concurrent = true);

// Copies the upper triangle into the lower.
void mirror_upper(Target matrix, Executor& executor);

}  // namespace repcompare
