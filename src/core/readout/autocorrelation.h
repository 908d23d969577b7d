#pragma once

// The correlation of the noise from one trial to the next, by restricted likelihood. All outputs
// share it.

#include "readout/maximise.h"
#include "readout/readout.h"

namespace repcompare::readout {

// With only as many outputs, evenly spread, as it takes to learn that.
Recording with_sample_of_outputs(Recording recording);

// If there is no signal. The peak's value is its gain in log likelihood over independent noise.
Peak noise_autocorrelation(const Recording& recording, Executor& executor);

// With a mean for every stimulus or, where repeats are few, under the model that leads. It is 0
// unless the trials clearly speak for another value.
double fit_autocorrelation(const Models& models, const Recording& recording,
                           const Array& noise_prior, Executor& executor);

}  // namespace repcompare::readout
