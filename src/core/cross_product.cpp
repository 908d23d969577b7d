#include "cross_product.h"

#include <algorithm>

#include "tuned.h"

namespace repcompare {

void cross_product(const MatrixView& left, const MatrixView& right,
                   Eigen::Map<Eigen::MatrixXd> result, Executor& executor) {
  constexpr Index kColumnsPerTask = 128;
  const Index rows = left.cols(), cols = right.cols(), depth = left.rows();
  const PaddedMatrix transposed(left.transpose());
  executor.for_each((cols + kColumnsPerTask - 1) / kColumnsPerTask, [&](Index task) {
    const Index first = task * kColumnsPerTask, width = std::min(kColumnsPerTask, cols - first);
    const PaddedMatrix block(right.middleCols(first, width));
    PaddedMatrix part(rows, width);
    tuned::routines().multiply({rows, width, depth, transposed.at(0, 0), transposed.stride(),
                                block.at(0, 0), 1, block.stride(), part.at(0, 0), part.stride()});
    result.middleCols(first, width) = part.view();
  });
}

}  // namespace repcompare
