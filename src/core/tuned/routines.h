// Included by tuned.cpp once per instruction set, with kName, kLanes and TARGET defined. That is
// why the files in this folder have no include guards.

// clang-format off
#include "lanes.h"
#include "elementary.h"
#include "product.h"
#include "packed.h"
#include "passes.h"
#include "substitution.h"
#include "householder.h"
#include "bulges.h"
#include "determinants.h"
#include "squares.h"
#include "terms.h"
// clang-format on

inline constexpr Routines kRoutines = {
    kName,        multiply,         multiply_packed,   cholesky,
    substitute,   tridiagonalise,   eliminate,         chase_bulge,
    determinants, squared_distance, largest_magnitude, rescale,
    draw_squares, sum_tilted_terms, sum_paper_terms};
