#!/usr/bin/env bats
# A wheel of conda-forge's binaries. test/matrix/wheel.bats has one from source, and both in the guest.
. "$BATS_TEST_DIRNAME/../lib/wheel.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_conda_wheel
}

@test "Python sends through it, it loads CUDA with only the driver, it serves as a prefix, and pip removes it whole" {
    install_wheel "$wheel"
    works_beside_other_ucx
    loads_cuda_with_only_the_driver "$cudart"
    same "$("$python" -c 'from libucx import *; print(__version__, __git_commit__)')" '1.22.0 8a6b06f'
    serves_as_a_prefix
    uninstalls_whole libucx-cu13
}

@test "auditwheel agrees with its tag, and its RECORD and its SBOM are right" {
    satisfies_the_standard_tools "$wheel"
    contains "$(cat unpacked/*/*.dist-info/METADATA)" 'Name: libucx-cu13' 'AND GPL-3.0-or-later WITH GCC-exception-3.1' 'License-File: libgomp' \
        'AND LicenseRef-NVIDIA-CUDA-EULA' 'License-File: libcudart'
    contains "$(jq -r '.relationships[] | "\(.relationshipType) \(.relatedSpdxElement)"' unpacked/*/*.dist-info/sboms/*)" \
        'CONTAINS SPDXRef-libgomp' 'DYNAMIC_LINK SPDXRef-libibverbs.so.1'
}

@test "it loads the system's UCX only on request, and no module from the prefix that it was built for" {
    install_wheel "$wheel"
    rm "$site/lib/ucx/libuct_ib.so.0"
    run -0 env RAPIDS_LIBUCX_PREFER_SYSTEM_LIBRARY=True "$python" "$cases/send_by_ctypes.py"
    lacks "$(mapped_in "$output")" "$site"
    sends_from_the_wheel_alone RAPIDS_LIBUCX_PREFER_SYSTEM_LIBRARY=false
    run -1 env RAPIDS_LIBUCX_PREFER_SYSTEM_LIBRARY=ture "$python" "$cases/send_by_ctypes.py"
    contains "$output" "is 'ture'; set it to true or false"
    run -1 "$python" -c 'import ctypes, libucx; ctypes.CDLL("libucp.so.0"); libucx.load_library()'
    contains "$output" 'another UCX is already loaded'
    "$python" -c 'import ctypes, libucx; ctypes.CDLL(libucx.get_prefix() + "/lib/libucp.so.0"); libucx.load_library()'
}

@test "a name that is none, and a Python with no wheel module, are refused at once" {
    run -1 env -C "$build" WHEEL_NAME='my ucx' "$kit/scripts/package/wheel"
    contains "$output" "WHEEL_NAME='my ucx' is not a valid name"
    run -1 env -C "$build" PYTHON=false "$kit/scripts/package/wheel"
    contains "$output" 'false lacks the module wheel' python3-wheel
}
