"""Time rsatoolbox's searchlight, from file to scores: python searchlight.py FOLDER DISTANCE

Reads betas.nii and model.csv from FOLDER, writes each sphere's correlation with the model to
DISTANCE.csv there, and prints the processor seconds.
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
start = time.process_time()
with redirect_stdout(sys.stderr):
    betas = nibabel.load(folder / "betas.nii").get_fdata()
    mask = np.ones(betas.shape[:3], dtype=bool)
    centres, spheres = get_volume_searchlight(mask, radius=2.9)
    if distance == "crossnobis":  # It fails on spheres of different sizes, so it gets fewer.
        whole = [k for k, sphere in enumerate(spheres) if len(sphere) == 93]
        centres, spheres = centres[whole], [spheres[k] for k in whole]
    stimuli = np.arange(betas.shape[3]) % len(model)
    rdms = get_searchlight_RDMs(betas.reshape(mask.size, -1).T, centres, spheres, stimuli, distance)
    # One call of compare() is faster than the tutorial's evaluate_models_searchlight().
    scores = compare(rdms, RDMs(model[np.newaxis]), method="corr")
print(time.process_time() - start)
volume = np.full(mask.shape, np.nan)
volume.flat[centres] = scores.ravel()
np.savetxt(folder / f"{distance}.csv", volume.ravel(order="F"))
