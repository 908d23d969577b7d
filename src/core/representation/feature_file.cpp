#include "representation/feature_file.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include "runtime/error.h"

namespace repcompare {
namespace {

// A few stimuli at a time stay in the cache while they are turned into columns.
template <class Value>
void read_file_rows(const FeatureFile& file, Index width, const Indices& rows, Index first,
                    Target block) {
  constexpr Index kRowsAtOnce = 128;
  constexpr auto kBytes = static_cast<std::int64_t>(sizeof(Value));
  std::ifstream stream(file.path, std::ios::binary);
  Eigen::Matrix<Value, Eigen::Dynamic, Eigen::Dynamic> patterns(block.cols() + kLine, kRowsAtOnce);
  for (Index done = 0; done < block.rows(); done += kRowsAtOnce) {
    const Index count = std::min(kRowsAtOnce, block.rows() - done);
    for (Index i = 0; i < count; ++i) {
      stream.seekg(file.offset + (rows[done + i] * width + first) * kBytes);
      stream.read(reinterpret_cast<char*>(patterns.col(i).data()), block.cols() * kBytes);
    }
    if (!stream) throw Error("file", "Cannot read " + quote(file.path) + " to its end.");
    block.middleRows(done, count) =
        patterns.topLeftCorner(block.cols(), count).transpose().template cast<double>();
  }
}

}  // namespace

Features features_in_file(std::string name, Index stimuli, Index width, FeatureFile file) {
  const auto source = [file = std::move(file), width](const Indices& rows, Index first,
                                                      const Target& block) {
    (file.single ? read_file_rows<float> : read_file_rows<double>)(file, width, rows, first, block);
  };
  // A `concurrent` source would be asked for small tiles, and each row of one is a seek.
  return {std::move(name), stimuli, width, source, false, {}, {}, true};
}

}  // namespace repcompare
