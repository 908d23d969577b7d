#pragma once

// The core's one public header. Hosts pass plain structs and an Executor, and catch Error.

#include "brain/clusters.h"
#include "brain/contrast.h"
#include "brain/sites.h"
#include "brain/subject_tests.h"
#include "engine/comparison.h"
#include "engine/stress.h"
#include "linalg/eigensystem.h"
#include "linalg/triangular.h"
#include "readout/readout.h"
#include "representation/feature_file.h"
#include "representation/normalisation.h"
#include "runtime/error.h"
#include "runtime/executor.h"
