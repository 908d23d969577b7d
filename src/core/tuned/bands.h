// Orthogonal changes to the columns of a band, a matrix of kBandRows rows.

inline constexpr Index kBandVectors = kBandRows / kLanes;

TARGET inline void reflect(const double* mirror, Index count, double* band) {
  Vec along[kBandVectors] = {};
  for (Index col = 0; col < count; ++col) {
    const double* column = band + col * kBandRows;
    UNROLL for (Index v = 0; v < kBandVectors; ++v) along[v] +=
        load(column + v * kLanes) * mirror[col];
  }
  for (Index col = 0; col < count; ++col) {
    double* column = band + col * kBandRows;
    const double weight = mirror[col];
    UNROLL for (Index v = 0; v < kBandVectors; ++v) {
      store(column + v * kLanes, load(column + v * kLanes) - along[v] * weight);
    }
  }
}

TARGET inline void rotate_columns(const Rotation* rotations, Index count, double* band) {
  for (Index i = 0; i < count; ++i) {
    const auto [col, cosine, sine] = rotations[i];
    UNROLL for (Index v = 0; v < kBandVectors; ++v) {
      double* entries = band + col * kBandRows + v * kLanes;
      const Vec left = load(entries), right = load(entries + kBandRows);
      store(entries, cosine * left + sine * right);
      store(entries + kBandRows, cosine * right - sine * left);
    }
  }
}
