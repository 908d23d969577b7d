#pragma once

// The hot loops, compiled once per instruction set and chosen at run time. They take raw pointers
// into PaddedMatrix storage and may read and write its padding.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace repcompare::tuned {

using Index = std::ptrdiff_t;

// Zeros and symmetries that a product may exploit. Skipped parts of C are left as they are.
// multiply() knows the first four, and multiply_packed() all.
enum Shape : unsigned {
  kFull = 0,
  kLowerA = 1,
  kLowerB = 2,
  kOnlyUpperC = 4,
  kUpperA = 8,
  kUpperB = 16,
  kOnlyLowerC = 32
};
enum class Update { kAssign, kAdd, kSubtract };

// C (rows x cols) = A (rows x depth) B (depth x cols), with B(k, j) = b[k * b_down + j * b_across].
struct Product {
  Index rows, cols, depth;
  const double* a;
  Index a_stride;
  const double* b;
  Index b_down, b_across;
  double* c;
  Index c_stride;
  unsigned shape = kFull;
  Update update = Update::kAssign;
};

constexpr Index kThinRows = 16;

// Entry (i, j) is data[i * down + j * across].
struct Strided {
  const double* data;
  Index down, across;
};

// C += sign A B, for matrices of any size that need no padding.
struct PackedProduct {
  Strided a, b;
  Index depth;
  double* c;
  Index c_stride;
  double sign;
  unsigned shape;
};

// A part of C. Every register tile divides kTileMultiple.
struct Tile {
  Index row, rows, col, cols;
};
constexpr Index kTileMultiple = 24;

// The diagonals on either side of the main one that band_reduction.h leaves after its first stage.
constexpr Index kBandWidth = 24;

// A sweep over a symmetric matrix A takes v w' + w v' from it, and then sets y = A x.
struct Reflections {
  double *v, *w, *x, *y;
};
using SharedSweep = std::function<void(Index columns, const Reflections& reflections)>;

// p[k] = (constant + i t slope) p[k - 1] - coupling (1/2 + i t)^2 p[k - 2]
struct RecurrenceStep {
  double constant, slope, coupling;
};

constexpr Index kNodesPerBatch = 16;

// The recurrence's last term at each node, and whether it circled zero an odd number of times.
struct Determinants {
  double real[kNodesPerBatch], imaginary[kNodesPerBatch];
  std::int64_t odd_winding[kNodesPerBatch];
};

constexpr Index kDrawsPerBlock = 256;
constexpr Index kRandomStreams = 8;

struct RandomState {
  std::uint64_t words[4][kRandomStreams];
};

// Sums over draws of the distances' integrands and of their squares.
struct TermSums {
  double tvd = 0, tvd_squared = 0, divergence = 0, divergence_squared = 0;
};

struct Routines {
  const char* name;
  void (*multiply)(const Product& product);
  void (*multiply_packed)(const PackedProduct& product, const Tile& tile);
  // C += A B for a B that needs no padding, and a multiple of kThinRows rows. It knows no shapes.
  void (*multiply_thin)(const Product& product);
  // Factors the mean of two lower triangles into that of `factor`, which may be both of them, and
  // spoils its upper one. False if the mean is not positive definite.
  bool (*cholesky)(Index size, const double* first, const double* second, double* factor,
                   Index stride);
  // Replaces x by x lower'^-1.
  void (*substitute)(Index rows, Index cols, double* x, Index x_stride, const double* lower,
                     Index lower_stride);
  // Destroys the upper triangle of `matrix`. `work` holds 4 * stride doubles of aligned zeros.
  // `mirrors`, unless null, has the layout of `matrix`; tridiagonal.h says what it receives.
  // `shared`, unless empty, does the sweeps.
  void (*tridiagonalise)(Index size, double* matrix, Index stride, double* work, double* diagonal,
                         double* squared_off_diagonal, double* mirrors, const SharedSweep& shared);
  // The share of a sweep that some columns have. It adds to the rows of y before `begin`.
  void (*sweep)(double* matrix, Index stride, Index begin, Index end, Reflections r);
  // Finds the reflection I - mirror mirror' that clears `rows` entries of a column but the `pivot`,
  // and applies it to that and to a block. `cols` is rounded up to whole registers.
  void (*eliminate)(double* column, Index rows, Index pivot, double* mirror, double* block,
                    Index cols, Index stride);
  // One step of a sweep down a band, at a block on its diagonal. `mirror` passes from step to step.
  void (*chase_bulge)(double* diagonal_block, Index stride, bool starts, double* mirror);
  // At the nodes t = first, first + step, ...
  void (*determinants)(const RecurrenceStep* steps, Index count, double first, double step,
                       Determinants* result);
  double (*squared_distance)(const double* x, const double* y, Index count);
  // Undefined if a value is not finite.
  double (*largest_magnitude)(const double* x, Index count);
  // Sets y = x * scale - shift and returns its sum. Adds its squares to `squares`, unless null.
  double (*rescale)(const double* x, Index count, double scale, double shift, double* y,
                    double* squares);
  // kDrawsPerBlock rows of squared standard normals.
  void (*draw_squares)(const RandomState& state, Index cols, double* table, Index stride);
  // For the log ratios offset - forms[i]; sampling.h defines the tilt and the terms.
  TermSums (*sum_tilted_terms)(const double* forms, Index count, double offset, double tilt);
  TermSums (*sum_paper_terms)(const double* forms, Index count, double offset, double tilt);
};

const Routines& routines();

// The instruction sets that this processor runs, the fastest first.
std::vector<std::string> instruction_sets();

// Not safe while tasks run. Throws for a name that instruction_sets() does not list.
void use_instruction_set(const std::string& name);

}  // namespace repcompare::tuned
