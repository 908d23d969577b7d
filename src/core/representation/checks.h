#pragma once

// Whether the numbers in a representation can bear what is asked of them. Each check takes the
// facts that inspection.h found, and throws an Error or adds to `cautions`.

#include <string>
#include <vector>

#include "representation/inspection.h"
#include "representation/representation.h"
#include "runtime/error.h"

namespace repcompare {

// checks.cpp

// Refuses what is no kernel. Features may have been inspected `centred`.
void check_kernel(const Representation& member, const KernelFacts& facts, bool centred);

bool is_indefinite(const KernelFacts& facts);

// `ruled_out` lists the metrics that need this, if any.
void check_definite(const std::string& name, const KernelFacts& facts,
                    const std::string& ruled_out);

// What `center` comes to where the user has left it open: the members stay as they are, so those
// that are all centred stay centred on any subset. A mix is refused.
bool settle_center(const std::vector<Representation>& members,
                   const std::vector<KernelFacts>& facts);

// rounding.cpp

// Rounding must be small beside the least variance that a readout with this `noise` predicts.
void check_prediction(const Representation& member, KernelFacts facts, double noise, bool center,
                      Cautions& cautions, Executor& executor);

// A large mean uses up a kernel's digits, so that little but rounding may be left without it. A
// metric that is `blind_to_identity` has still less to look at.
void check_without_mean(const Representation& member, const KernelFacts& facts,
                        bool blind_to_identity, Cautions& cautions, Executor& executor);

}  // namespace repcompare
