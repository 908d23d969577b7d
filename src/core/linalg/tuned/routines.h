// Included by tuned.cpp once per instruction set, with kName, kLanes and TARGET defined. That is
// why the files in this folder have no include guards.

// clang-format off
#include "linalg/tuned/lanes.h"
#include "linalg/tuned/elementary.h"
#include "linalg/tuned/product.h"
#include "linalg/tuned/packed.h"
#include "linalg/tuned/thin.h"
#include "linalg/tuned/passes.h"
#include "linalg/tuned/substitution.h"
#include "linalg/tuned/householder.h"
#include "linalg/tuned/bulges.h"
#include "linalg/tuned/determinants.h"
#include "linalg/tuned/squares.h"
#include "linalg/tuned/terms.h"
// clang-format on

inline constexpr Routines kRoutines = {kName,
                                       multiply,
                                       multiply_packed,
                                       multiply_thin,
                                       cholesky,
                                       substitute,
                                       tridiagonalise,
                                       sweep,
                                       eliminate,
                                       chase_bulge,
                                       determinants,
                                       squared_distance,
                                       largest_magnitude,
                                       rescale,
                                       draw_squares,
                                       sum_tilted_terms,
                                       sum_paper_terms};
