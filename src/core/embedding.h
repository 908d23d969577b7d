#pragma once

// CKA and RSA are cosines between vectors made from the two kernels. The chord between the unit
// vectors gives both the cosine and the angle, and keeps its digits near zero.

#include "matrix.h"

namespace repcompare {

enum class Embedding { kCentredKernel, kRdm, kCentredRdm };

// A unit vector, or an empty one where the vector is zero to within the kernel's rounding.
Array embed(const MatrixView& kernel, Embedding embedding);

// Undefined if either is empty.
double chord(const Array& first, const Array& second);

}  // namespace repcompare
