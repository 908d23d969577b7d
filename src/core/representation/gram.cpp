#include "representation/gram.h"

#include <algorithm>
#include <limits>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"

namespace repcompare {
namespace {

// Writes the feature's values for `count` stimuli from `first` on, as tuned::Routines::rescale
// does.
double read(const Feature& feature, Index first, Index count, double* values, double* squares) {
  const double* source = values;
  if (feature.doubles != nullptr) {
    source = feature.doubles + first;
  } else {
    std::transform(
        feature.integers + first, feature.integers + first + count, values,
        [](int value) { return value == std::numeric_limits<int>::min() ? kUndefined : value; });
  }
  return tuned::routines().rescale(source, count, feature.scale, feature.shift, values, squares);
}

// Short runs end before the processor would notice them.
void prefetch(const Feature& feature, Index first, Index count) {
  if (feature.doubles == nullptr) return;
  for (Index i = 0; i < count; i += kLine) __builtin_prefetch(feature.doubles + first + i);
}

// Copies `count` stimuli from `first` on into the rows of the panel from `target` on.
void read_stimuli(const std::vector<Representation>& representations, Index first, Index count,
                  Index target, PaddedMatrix& panel) {
  std::fill_n(panel.at(target, 0), count, 1.0);
  Index start = 1;
  for (const Representation& features : representations) {
    const auto width = static_cast<Index>(features.size());
    double* norms = panel.at(target, start + width);
    std::fill_n(norms, count, 0.0);
    for (Index j = 0; j < width; ++j) {
      if (j + 1 < width) prefetch(features[j + 1], first, count);
      read(features[j], first, count, panel.at(target, start + j), norms);
    }
    start += width + 1;
  }
}

// Returns the mean. Measured from its first value, a constant feature becomes exactly zero.
double remove_mean(double* values, Index count) {
  const auto subtract = [&](double shift) {
    return tuned::routines().rescale(values, count, 1, shift, values, nullptr);
  };
  const double first = values[0], rest = subtract(first) / count;
  subtract(rest);
  return first + rest;
}

}  // namespace

Index joint_width(const std::vector<Representation>& representations) {
  Index width = 1;
  for (const Representation& features : representations) {
    width += static_cast<Index>(features.size()) + 1;
  }
  return width;
}

void add_joint_gram(const std::vector<Representation>& representations, Index rows,
                    const Target& gram, Executor& executor) {
  constexpr Index kRowsPerTask = 256;
  const auto stimuli = [&](Index first, Index count, PaddedMatrix& panel) -> Operand {
    if (panel.rows() < count) panel = PaddedMatrix(count, gram.rows());
    executor.for_each(count_blocks(count, kRowsPerTask), [&](Index task) {
      const Index row = task * kRowsPerTask;
      read_stimuli(representations, first + row, std::min(kRowsPerTask, count - row), row, panel);
    });
    executor.report_done(count);
    return panel.view().topRows(count).transpose();
  };
  add_outer_product(stimuli, rows, gram, executor);
}

void add_kernel(const Representation& features, bool centre, const Target& kernel,
                Executor& executor) {
  const Index rows = kernel.rows() - (centre ? 1 : 0);
  const auto columns = [&](Index first, Index count, PaddedMatrix& panel) -> Operand {
    if (panel.cols() < count) panel = PaddedMatrix(kernel.rows(), count);
    for_column_blocks(rows, count, executor, [&](Index begin, Index cols) {
      for (Index col = begin; col < begin + cols; ++col) {
        read(features[first + col], 0, rows, panel.at(0, col), nullptr);
        if (centre) *panel.at(rows, col) = remove_mean(panel.at(0, col), rows);
      }
    });
    return panel.view().leftCols(count);
  };
  add_outer_product(columns, static_cast<Index>(features.size()), kernel, executor);
}

}  // namespace repcompare
