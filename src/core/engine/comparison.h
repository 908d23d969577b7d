#pragma once

// Representations x pairs x samples x metrics. prepare() runs once, and the rest on what it left.

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "metrics/registry.h"
#include "representation/checks.h"
#include "representation/moments.h"
#include "runtime/memory.h"
#include "spectrum/sketch.h"

namespace repcompare {

enum class Method { kMonteCarlo, kExact, kPaper };

using Pair = std::pair<Index, Index>;

struct Request {
  Metric metric;  // With its parameter as wanted.
  double readouts = 1;
  std::optional<double> target{};  // Asks instead for the fewest readouts whose TVD reaches this.
};

struct Options {
  Method method = Method::kMonteCarlo;
  std::int64_t draws = 10000;
  std::optional<bool> center{};  // prepare() settles it.
  double max_stimuli = 20000;    // Of a kernel, and as many features in a Gram matrix.
  double max_bytes = physical_memory();
};

// How the metrics that can do without kernels get at features. The first three factor matrices, and
// the others go by products (see product_route.h).
enum class Route { kKernels, kJointMoments, kPairMoments, kKernelTiles, kGramTiles };

// A member's own part of the work on a route by products.
struct Digest {
  Sketch sketch;
  double squares = kUndefined;  // Of its centred kernel's entries.
};

struct Comparison {
  std::vector<Representation> members;  // Of the same stimuli, in one order.
  std::vector<Pair> pairs;
  std::vector<Request> requests;
  Options options;
  Route route = Route::kKernels;
  Moments moments{};  // Joint ones. A host that has summed them batch by batch sets them.
  std::vector<Digest> digests{};  // Of each member, if a host has had them made elsewhere.

  bool any_has(Trait trait) const {
    return any_of(requests, [&](const Request& one) { return one.metric.has(trait); });
  }
};

struct Findings {
  std::vector<KernelFacts> facts;  // Of each member.
  Cautions cautions;
};

// Chooses the route, forms what all samples share, checks the numbers and settles `center`, for
// samples of up to `stimuli`. Throws an Error for what cannot be compared.
Findings prepare(Comparison& comparison, Index stimuli, double least_noise, Executor& executor);

// The stimuli of one evaluation, and the readout on them. No `rows` stand for all, in order.
struct Sample {
  Indices rows{};
  bool leaves_out = false;  // Whether it has all stimuli but `rows`.
  Indices other_rows{};  // If any, the same stimuli in the order that the second of a pair takes.
  Readout readout{};
  std::uint64_t seed = 0;

  bool is_shuffled() const { return !other_rows.empty(); }
  bool is_whole() const { return rows.empty() && other_rows.empty(); }
};

// Each is pairs x samples x requests, in column-major order. Undefined values are NaN.
struct Values {
  double *estimate, *se;

  Estimate get(Index cell) const { return {estimate[cell], se[cell]}; }
  void set(Index cell, Estimate found) const {
    estimate[cell] = found.value;
    se[cell] = found.se;
  }
};

// Leaves the values of a host's own metrics as they are.
void compare(const Comparison& comparison, const std::vector<Sample>& samples, const Values& values,
             Executor& executor);

// For a host that spreads one sample of all stimuli over machines, and only on a route by products.
Digest digest(const Comparison& comparison, Index member, const Sample& sample, Executor& executor);

// Whether a route by products would pay with so many stimuli. It reads none of the members' values.
bool gains_by_products(const Comparison& comparison, double stimuli);

// For the first request and two members, on all stimuli: the gradient of each with respect to its
// features, or else to its kernel.
Gradients gradient(const Comparison& comparison, const Sample& sample, Executor& executor);

struct Explanation {
  Array variance_ratios, shares;  // Of each direction, the largest share first.
  Eigen::MatrixXd patterns;       // Stimuli x directions, each with its largest entry positive.
  Array influence;                // How far the Bhattacharyya distance falls without each stimulus.
  // TVD and the Bhattacharyya distance: as given, and from the centred spectra alone.
  Array as_given, of_spectra;
};

// For two members, on all stimuli.
Explanation explain(const Comparison& comparison, const Readout& readout, Executor& executor);

// ?describe_kernels defines these.
struct Description {
  Array spectrum;  // Of the centred kernel, as falling shares of its trace.
  Cautions cautions;
  double mean_share, top_share, effective_rank, negative_share, dominant_share = 0;
  Indices dominant{};  // The longest first.
};

// Needs no prepare().
Description describe(const Representation& member, double max_stimuli, Executor& executor);

}  // namespace repcompare
