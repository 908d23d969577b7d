#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <vector>

namespace repcompare {

using Index = std::ptrdiff_t;
using Indices = std::vector<Index>;
using Array = Eigen::ArrayXd;
using MatrixView = Eigen::Map<const Eigen::MatrixXd>;

// Doubles in a cache line, and in the widest vector register.
constexpr Index kLine = 8;

constexpr Index round_up(Index count, Index multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

constexpr Index count_blocks(Index count, Index block) { return (count + block - 1) / block; }

template <class Values>
Index count_of(const Values& values) {
  return static_cast<Index>(values.size());
}

inline Indices index_range(Index first, Index count) {
  Indices range(count);
  std::iota(range.begin(), range.end(), first);
  return range;
}

inline MatrixView view_of(const Eigen::MatrixXd& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols()};
}

// Takes out the means of the rows and of the columns.
void double_centre(Eigen::Ref<Eigen::MatrixXd> symmetric);

// A zeroed column-major matrix, padded in both directions to whole cache lines so that the tuned
// routines need no remainder loops.
class PaddedMatrix {
 public:
  template <class Plain>
  using Strided = Eigen::Map<Plain, Eigen::Unaligned, Eigen::OuterStride<>>;

  PaddedMatrix() = default;
  PaddedMatrix(Index rows, Index cols);
  template <class Values>
  explicit PaddedMatrix(const Eigen::MatrixBase<Values>& values)
      : PaddedMatrix(values.rows(), values.cols()) {
    view() = values;
  }
  PaddedMatrix(PaddedMatrix&&) = default;
  PaddedMatrix& operator=(PaddedMatrix&&) = default;

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index stride() const { return stride_; }
  double* at(Index row, Index col) { return data_ + row + col * stride_; }
  const double* at(Index row, Index col) const { return data_ + row + col * stride_; }

  // The matrix without its padding.
  Strided<Eigen::MatrixXd> view() { return {data_, rows_, cols_, stride_}; }
  Strided<const Eigen::MatrixXd> view() const { return {data_, rows_, cols_, stride_}; }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  Index rows_ = 0;
  Index cols_ = 0;
  Index stride_ = 0;
  std::unique_ptr<void, Free> storage_;
  double* data_ = nullptr;
};

}  // namespace repcompare
