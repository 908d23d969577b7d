#pragma once

#include <algorithm>
#include <cmath>

#include "linalg/matrix.h"
#include "runtime/executor.h"

namespace repcompare {

// Narrow enough for a block's transpose to be read or written a row at a time.
constexpr Index kColumnsPerBlock = 32;

// Calls task(first, count) on threads, for blocks of up to `step` that cover `size`.
template <class Task>
void for_blocks(Index size, Index step, Executor& executor, const Task& task,
                double operations = HUGE_VAL) {
  executor.share(operations, count_blocks(size, step),
                 [&](Index block) { task(block * step, std::min(step, size - block * step)); });
}

// One pass over a matrix, on threads if it is large: calls task(first, count) for its columns.
template <class Task>
void for_column_blocks(Index rows, Index cols, Executor& executor, const Task& task) {
  for_blocks(cols, kColumnsPerBlock, executor, task, kOperationsPerEntry * rows * cols);
}

// The same with task(col).
template <class Task>
void for_each_column(Index rows, Index cols, Executor& executor, const Task& task) {
  for_column_blocks(rows, cols, executor, [&](Index first, Index count) {
    for (Index col = first; col < first + count; ++col) task(col);
  });
}

// The same, for the value(col) of every column.
template <class Value>
Array map_columns(Index rows, Index cols, Executor& executor, const Value& value) {
  Array values(cols);
  for_each_column(rows, cols, executor, [&](Index col) { values[col] = value(col); });
  return values;
}

// The same, for each entry below the diagonal: task(row, col). It may use the mirror image too.
template <class Task>
void for_each_below(Index size, Executor& executor, const Task& task) {
  for_column_blocks(size, size, executor, [&](Index first, Index count) {
    for (Index row = first + 1; row < size; ++row) {
      for (Index col = first; col < std::min(first + count, row); ++col) task(row, col);
    }
  });
}

}  // namespace repcompare
