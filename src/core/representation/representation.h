#pragma once

#include <optional>
#include <string>
#include <vector>

#include "representation/kernels.h"
#include "runtime/ranges.h"

namespace repcompare {

// A kernel, or features that may have been given theirs.
struct Representation {
  std::string name;
  Index stimuli;
  Kernels kernels;
  std::optional<Features> features;

  bool has_kernel() const { return !kernels.plain.empty(); }

  // Whether kernels_on() may run on any thread.
  bool concurrent() const { return has_kernel() || features->concurrent; }

  // No `rows` stand for all stimuli. Small samples of a large pool of features make their own.
  Kernels kernels_on(const Indices& rows, Executor& executor) const {
    if (!has_kernel()) return form_kernels(features->subset(rows), executor);
    if (rows.empty()) return kernels;
    return {kernels.plain.subset(rows), kernels.centred.subset(rows), kernels.scale};
  }
};

inline std::vector<Features> features_of(const std::vector<Representation>& members) {
  return mapped(members, [](const Representation& member) { return *member.features; });
}

}  // namespace repcompare
