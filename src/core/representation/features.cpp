#include "representation/features.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"
#include "runtime/error.h"

namespace repcompare {
namespace {

constexpr Index kValuesPerScan = 1 << 22;

template <class Term>
Array sum_lines(const Features& features, Axis axis, const Term& term) {
  Array sums = Array::Zero(axis == Axis::kStimuli ? features.stimuli : features.width);
  features.scan([&](Index row, Index first, const Eigen::MatrixXd& block) {
    for (Index col = 0; col < block.cols(); ++col) {
      if (axis == Axis::kStimuli) sums.segment(row, block.rows()) += term(block.col(col).array());
      if (axis == Axis::kFeatures) sums[first + col] += term(block.col(col).array()).sum();
    }
  });
  return sums;
}

}  // namespace

Features Features::subset(Indices rows) const {
  if (rows.empty()) return *this;
  Features result = *this;
  for (Index& row : rows) row = order ? (*order)[row] : row;
  result.stimuli = count_of(rows);
  result.order = std::make_shared<const Indices>(std::move(rows));
  return result;
}

Features Features::adjusted(Step step) const {
  Features result = *this;
  result.steps.push_back(std::make_shared<const Step>(std::move(step)));
  return result;
}

void Features::read(Index row, Index col, Target block, bool check) const {
  Indices rows = index_range(row, block.rows());
  for (Index& index : rows) index = order ? (*order)[index] : index;
  source(rows, col, block);
  if (check) check_finite(block, "Representation " + quote(name), rows, col);
  for (const auto& step : steps) {
    for (Index j = 0; j < block.cols(); ++j) {
      if (step->axis == Axis::kFeatures) {
        block.col(j) = (block.col(j).array() - step->shift[col + j]) * step->scale[col + j];
        continue;
      }
      for (Index i = 0; i < block.rows(); ++i) {
        block(i, j) = (block(i, j) - step->shift[rows[i]]) * step->scale[rows[i]];
      }
    }
  }
}

void Features::read(Index row, Index col, Target block, Executor& executor) const {
  if (shares_rows) {
    constexpr Index kRows = 128;  // Long runs in each column of the block are quick to write.
    return for_blocks(block.rows(), kRows, executor, [&](Index first, Index count) {
      read(row + first, col, block.middleRows(first, count));
    });
  }
  if (!concurrent) return read(row, col, block);
  for_column_blocks(block.rows(), block.cols(), executor, [&](Index first, Index count) {
    read(row, col + first, block.middleCols(first, count));
  });
}

// The blocks cut the longer side.
void Features::scan(const std::function<void(Index, Index, const Eigen::MatrixXd&)>& visit) const {
  const Index down = stimuli > width ? count_blocks(kValuesPerScan, width) : stimuli;
  const Index across = stimuli > width ? width : count_blocks(kValuesPerScan, stimuli);
  Eigen::MatrixXd block;
  for (Index row = 0; row < stimuli; row += down) {
    for (Index col = 0; col < width; col += across) {
      throw_if_cancelled();
      block.resize(std::min(down, stimuli - row), std::min(across, width - col));
      read(row, col, block, true);
      visit(row, col, block);
    }
  }
}

Eigen::MatrixXd Features::values() const {
  Eigen::MatrixXd all(stimuli, width);
  read(0, 0, all, true);
  return all;
}

Features features_in_place(std::string name, Index stimuli, std::vector<Column> columns) {
  const Index width = count_of(columns);
  const auto shared = std::make_shared<const std::vector<Column>>(std::move(columns));
  const auto source = [shared](const Indices& rows, Index first, Target block) {
    const Index count = block.rows();
    const bool is_run = rows.back() - rows[0] < count && std::is_sorted(rows.begin(), rows.end());
    for (Index j = 0; j < block.cols(); ++j) {
      const auto [doubles, integers] = (*shared)[first + j];
      if (doubles != nullptr && is_run) {
        // Short runs end before the processor would fetch ahead by itself.
        const double* next = (*shared)[first + std::min(j + 1, block.cols() - 1)].doubles;
        for (Index i = 0; next != nullptr && count < 512 && i < count; i += kLine)
          __builtin_prefetch(next + rows[i]);
        std::copy_n(doubles + rows[0], count, &block(0, j));
        continue;
      }
      for (Index i = 0; i < count; ++i) {
        const bool missing =
            integers != nullptr && integers[rows[i]] == std::numeric_limits<int>::min();
        block(i, j) =
            missing ? kUndefined : (doubles != nullptr ? doubles[rows[i]] : integers[rows[i]]);
      }
    }
  };
  return {std::move(name), stimuli, width, source, true};
}

Features columns_in_place(const MatrixView& matrix) {
  std::vector<Column> columns(matrix.cols());
  for (Index j = 0; j < matrix.cols(); ++j) columns[j] = {matrix.col(j).data(), nullptr};
  return features_in_place("", matrix.rows(), std::move(columns));
}

Array line_sums(const Features& features, Axis axis) {
  return sum_lines(features, axis, [](const auto& values) { return values; });
}

Array line_squares(const Features& features, Axis axis) {
  return sum_lines(features, axis, [](const auto& values) { return values.square(); });
}

Step centring(const Features& features, Axis axis) {
  const bool by_row = axis == Axis::kStimuli;
  Eigen::MatrixXd first(by_row ? features.stimuli : 1, by_row ? 1 : features.width);
  features.read(0, 0, first, true);
  Step step{axis, Eigen::Map<const Array>(first.data(), first.size()), Array::Ones(first.size())};
  step.shift +=
      line_sums(features.adjusted(step), axis) / (by_row ? features.width : features.stimuli);
  return step;
}

Step scaling(const Features& features, double scale) {
  return {Axis::kFeatures, Array::Zero(features.width), Array::Constant(features.width, scale)};
}

double unit_scale(double largest) {
  return largest > 0 ? std::exp2(-std::max(std::ceil(std::log2(largest)), -1000.0)) : 1;
}

double largest_value(const Features& features) {
  double largest = 0;
  features.scan([&](Index /*row*/, Index /*col*/, const Eigen::MatrixXd& block) {
    largest = std::max(largest, block.cwiseAbs().maxCoeff());
  });
  return largest;
}

void check_finite(const Eigen::Ref<const Eigen::MatrixXd>& block, const std::string& subject,
                  const Indices& rows, Index first) {
  if (std::isfinite(block.sum())) return;
  for (Index j = 0; j < block.cols(); ++j) {
    for (Index i = 0; i < block.rows(); ++i) {
      if (std::isfinite(block(i, j))) continue;
      const char* infinity = block(i, j) > 0 ? "Inf" : "-Inf";
      throw Error("missing",
                  text(subject, " has ", std::isnan(block(i, j)) ? "a missing value" : infinity,
                       " in row ", rows[i] + 1, ", column ", first + j + 1, "."));
    }
  }
}

}  // namespace repcompare
