"""Time rsatoolbox's searchlight, from file to scores: python searchlight.py FOLDER DISTANCE

Reads betas.nii and model.csv from FOLDER, writes each sphere's correlation with the model to
DISTANCE.csv there, and prints the seconds.
"""

import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

import nibabel
import numpy as np
from rsatoolbox.rdm import RDMs, compare
from rsatoolbox.util.searchlight import get_searchlight_RDMs, get_volume_searchlight

folder, distance = Path(sys.argv[1]), sys.argv[2]
model = np.loadtxt(folder / "model.csv", delimiter=",")
start = time.perf_counter()
with redirect_stdout(sys.stderr):
    betas = nibabel.load(folder / "betas.nii").get_fdata()
    mask = np.ones(betas.shape[:3], dtype=bool)
    centres, spheres = get_volume_searchlight(mask, radius=2.9)
    stimuli = np.arange(betas.shape[3]) % len(model)
    rdms = get_searchlight_RDMs(betas.reshape(mask.size, -1).T, centres, spheres, stimuli, distance)
    # One call of compare() is faster than the tutorial's evaluate_models_searchlight().
    scores = compare(rdms, RDMs(model[np.newaxis]), method="corr")
print(time.perf_counter() - start)
np.savetxt(folder / f"{distance}.csv", scores.reshape(mask.shape).ravel(order="F"))
