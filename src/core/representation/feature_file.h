#pragma once

#include <cstdint>
#include <string>

#include "representation/features.h"

namespace repcompare {

// Floating-point values in this machine's byte order, one stimulus after another.
struct FeatureFile {
  std::string path;
  std::int64_t offset;  // Of the first value, in bytes.
  bool single;          // Whether they have single precision, and not double.
};

// The routes by products read features a dozen times, which a host's own reader would slow down.
Features features_in_file(std::string name, Index stimuli, Index width, FeatureFile file);

}  // namespace repcompare
