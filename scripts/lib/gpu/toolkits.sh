# shellcheck shell=bash

# Prints, one a line, where the CUDA runtime may be for a UCX that was built elsewhere.
usual_toolkits() {
    printf '%s\n' "${CUDA_HOME-}" "${CUDA_PATH-}" "${CONDA_PREFIX-}" /usr/local/cuda* /opt/cuda | sed '/^$/d'
}
