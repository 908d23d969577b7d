#pragma once

// Stimuli x features values, which stay with the host and are read block by block.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "linalg/products.h"

namespace repcompare {

enum class Axis { kStimuli, kFeatures };

// Replaces each value by (value - shift) * scale, with a shift and a scale for each line of `axis`.
struct Step {
  Axis axis;
  Array shift, scale;
};

struct Features {
  // Fills `block` with the values of the stimuli `rows`, from the feature `first` on.
  using Source = std::function<void(const Indices& rows, Index first, Target block)>;

  std::string name;
  Index stimuli, width;
  Source source;
  bool concurrent;  // Whether any thread may call the source, or only the one that called the core.
  std::shared_ptr<const Indices> order{};            // The source's rows, if not all in order.
  std::vector<std::shared_ptr<const Step>> steps{};  // Their stimuli are the source's.
  bool shares_rows = false;  // Whether threads may read long rows, if it is not `concurrent`.

  // These copy no values. No `rows` stand for all.
  Features subset(Indices rows) const;
  Features adjusted(Step step) const;

  // Fills `block` from the stimulus `row` and the feature `col` on. With `check`, it refuses the
  // first value that is not finite.
  void read(Index row, Index col, Target block, bool check = false) const;

  // The same unchecked, on threads where that is allowed and pays.
  void read(Index row, Index col, Target block, Executor& executor) const;

  // Calls visit(row, col, block) with checked blocks that cover all values.
  void scan(const std::function<void(Index, Index, const Eigen::MatrixXd&)>& visit) const;

  Eigen::MatrixXd values() const;
};

// One feature where it lies. Exactly one pointer is set, and the smallest int is a missing value.
struct Column {
  const double* doubles;
  const int* integers;
};

Features features_in_place(std::string name, Index stimuli, std::vector<Column> columns);

// The matrix must outlive them.
Features columns_in_place(const MatrixView& matrix);

// For each stimulus or feature, the sum of its values, or of their squares.
Array line_sums(const Features& features, Axis axis);
Array line_squares(const Features& features, Axis axis);

// The step that takes out each line's mean, and leaves a constant line exactly zero.
Step centring(const Features& features, Axis axis);

// The step that multiplies all values by `scale`.
Step scaling(const Features& features, double scale);

// A power of two, which brings values up to `largest` below 1 without rounding.
double unit_scale(double largest);

// Refuses a value that is not finite.
double largest_value(const Features& features);

// `block` holds the `rows` of a matrix from the column `first` on, and `subject` names that.
void check_finite(const Eigen::Ref<const Eigen::MatrixXd>& block, const std::string& subject,
                  const Indices& rows, Index first);

}  // namespace repcompare
