"""Write himalaya's predictions for bench/readout.R, which passes files of raw doubles."""

import sys

import numpy as np
from himalaya.kernel_ridge import KernelRidgeCV, MultipleKernelRidgeCV

PENALTIES = np.logspace(-1, 6, 28)


def main(kernel_file: str, response_file: str, output_file: str, *sizes: str) -> None:
    count, stimuli, seen = map(int, sizes)
    kernels = np.fromfile(kernel_file).reshape(count, stimuli, stimuli)
    responses = np.fromfile(response_file).reshape(-1, seen).T

    # Centring on the stimuli seen gives himalaya an intercept too.
    kernels = kernels - kernels[:, :seen].mean(1, keepdims=True)
    kernels = kernels[:, :, :seen] - kernels[:, :, :seen].mean(2, keepdims=True)
    kernels /= np.trace(kernels, axis1=1, axis2=2)[:, None, None] / seen
    means = responses.mean(0)
    if count == 1:
        model = KernelRidgeCV(PENALTIES, kernel="precomputed")
        kernels = kernels[0]
    else:
        search = {"n_iter": 20, "alphas": PENALTIES, "progress_bar": False}
        model = MultipleKernelRidgeCV(kernels="precomputed", solver_params=search, random_state=0)
    model.fit(kernels[..., :seen, :], responses - means)
    (model.predict(kernels[..., seen:, :]) + means).T.tofile(output_file)


if __name__ == "__main__":
    main(*sys.argv[1:])
