#include "spectrum/chi_squares.h"

#include <cmath>

#include "linalg/constants.h"
#include "linalg/tuned.h"
#include "runtime/executor.h"

namespace repcompare {
namespace {

// Steele, Lea and Flood's SplitMix64. The distributions are written out because those of the
// standard library differ between platforms.
class Generator {
 public:
  explicit Generator(std::uint64_t state) : state_(state) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  double uniform() { return (static_cast<double>(next() >> 12) + 0.5) * kEpsilon; }

  double normal() {
    while (true) {
      const double x = 2 * uniform() - 1, y = 2 * uniform() - 1, radius = x * x + y * y;
      if (radius < 1) return x * std::sqrt(-2 * std::log(radius) / radius);
    }
  }

  // Marsaglia and Tsang's method, for a shape of at least 1.
  double gamma(double shape) {
    const double mode = shape - 1.0 / 3, spread = 1 / std::sqrt(9 * mode);
    while (true) {
      const double z = normal(), root = 1 + spread * z, cube = root * root * root, u = uniform();
      if (root <= 0) continue;
      if (u < 1 - 0.0331 * z * z * z * z ||
          std::log(u) < z * z / 2 + mode * (1 - cube + std::log(cube))) {
        return mode * cube;
      }
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace

void draw_chi_squares(std::uint64_t key, std::int64_t block, double degrees, PaddedMatrix& table) {
  Generator generator(Generator(Generator(key).next() + static_cast<std::uint64_t>(block)).next());
  if (degrees == 1) {
    tuned::RandomState state;
    for (auto& streams : state.words) {
      for (auto& word : streams) word = generator.next();
    }
    tuned::routines().draw_squares(state, table.cols(), table.at(0, 0), table.stride());
    return;
  }
  for (Index col = 0; col < table.cols(); ++col) {
    throw_if_cancelled();
    for (Index row = 0; row < table.rows(); ++row) {
      *table.at(row, col) = 2 * generator.gamma(degrees / 2);
    }
  }
}

}  // namespace repcompare
