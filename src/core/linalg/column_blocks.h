#pragma once

#include <algorithm>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// Narrow enough for a block's transpose to be read or written a row at a time.
constexpr Index kColumnsPerBlock = 32;

// One pass over a matrix, on threads if it is large: calls task(first, count) for its columns.
template <class Task>
void for_column_blocks(Index rows, Index cols, Executor& executor, const Task& task) {
  executor.share(kOperationsPerEntry * rows * cols, count_blocks(cols, kColumnsPerBlock),
                 [&](Index block) {
                   const Index first = block * kColumnsPerBlock;
                   task(first, std::min(kColumnsPerBlock, cols - first));
                 });
}

}  // namespace repcompare
