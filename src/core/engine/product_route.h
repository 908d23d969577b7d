#pragma once

// The routes by products, which leave the members where they lie and form no large matrix. They
// serve large pairs, by sketches for TVD and the divergence and by tiles for CKA and RSA. All else
// in such a call is handed to the routes that factor.

#include "engine/block.h"

namespace repcompare {

inline bool is_by_products(Route route) {
  return route == Route::kKernelTiles || route == Route::kGramTiles;
}

// product_route.cpp

// Whether sketches serve a request, and a readout on them.
bool is_sketched(const Options& options, const Request& request);
bool can_sketch(double noise, double stimuli);

// None if the call gains nothing by products. Refuses one that would run out of memory.
std::optional<Route> choose_product_route(const Comparison& comparison, double stimuli,
                                          double least_noise);

void run_by_products(const Job& job);

// leftovers.cpp. Computes the values of the job whose `se` is still kOpen.
constexpr double kOpen = -1;
void fill_by_factors(const Job& job);

// These write the values of some of the tile's pairs, which are given by their positions in it.

// sketches.cpp. Leaves the pairs that it cannot make precise enough.
void compare_by_sketches(const Block& block, const Indices& requests, Indices pairs);
void extend_sketch_of(const Representation& member, const Indices& rows, const Sample& sample,
                      int level, Sketch& sketch, Executor& executor);

// tiles.cpp
void compare_by_tiles(const Block& block, const Indices& requests, const Indices& pairs);

// The sides that some pairs have.
Indices sides_of(const Tile& tile, const Indices& pairs);

}  // namespace repcompare
