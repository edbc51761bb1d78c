#!/usr/bin/env bats
# The fallback device headers, over conda-forge's UCX.
. "$BATS_TEST_DIRNAME/../lib/device.bash"

# marker DIRECTORY: a stand-in for the real GDAKI header of 1.20, with the DOCA header that it needs.
marker() {
    mkdir -p "$1/${gdaki%/*}"
    echo 'the_real_header' >"$1/$gdaki"
    touch "$1/doca_gpunetio_dev_verbs_qp.cuh"
    echo "#include <$gdaki>" | tee use.cu >use.cpp
}

# test/packages/rpm.bats does so over 1.20.1.
@test "over 1.20.0, every device call compiles with nvcc, CMake and Meson, also without uct/cuda" {
    require nvcc
    over 1.20.0
    run ! nvcc -c -I"$conda/include" "$cases/device_put.cu"
    contains "$output" 'gdaki.cuh: No such file'
    nvcc -c "${cflags[@]}" "$cases/device_put.cu"
    run -0 nvcc -c -Xcompiler -Wall,-Wextra,-Wno-unused-parameter "${cflags[@]}" "$device/every_call.cu"
    same "$output" ''
    cmake -S "$device" -B by-cmake
    cmake --build by-cmake
    meson setup by-meson "$device"
    ninja -C by-meson

    cp -R "$conda/include" include
    rm -r include/uct/cuda
    run -0 nvcc -c "${cflags[0]}" -Iinclude "$device/every_call.cu"
    same "$output" ''
}

@test "on the host, the stubs give UCS_ERR_UNSUPPORTED and the real layout; a stub that says UCS_OK is caught" {
    over 1.20.0
    c++ -std=c++17 "${cflags[@]}" "$device/stubs_test.cpp" -o honest -lgtest_main -lgtest
    ./honest
    cp -R "$prefix/include/stubs" stubs
    sed -i 's/UCS_ERR_UNSUPPORTED/UCS_OK/' stubs/ucxkit_stub.h
    c++ -std=c++17 -Istubs -I"$conda/include" "$device/stubs_test.cpp" -o lying -lgtest_main -lgtest
    run -1 ./lying
}

@test "a usable real header wins wherever it is, with nvcc, GCC and Clang" {
    require nvcc
    over 1.20.0
    marker real
    marker sysroot/usr/include
    # The compilers still need the C library.
    system=(-idirafter /usr/include -idirafter "/usr/include/$(cc -print-multiarch)")
    for compiler in g++ clang++ nvcc; do
        file=use.cpp sysroot=("--sysroot=$PWD/sysroot" "${system[@]}")
        [[ $compiler != nvcc ]] || file=use.cu sysroot=(-Xcompiler "$(IFS=, && echo "${sysroot[*]}")")
        contains "$("$compiler" -E -Ireal "${cflags[@]}" "$file")" the_real_header
        contains "$("$compiler" -E "${cflags[@]}" -Ireal "$file")" the_real_header
        contains "$("$compiler" -E "${cflags[@]}" -isystem real "$file")" the_real_header
        contains "$(CPLUS_INCLUDE_PATH=real "$compiler" -E "${cflags[@]}" "$file")" the_real_header
        contains "$("$compiler" -E "${cflags[@]}" "${sysroot[@]}" "$file")" the_real_header
        lacks "$("$compiler" -E "${cflags[@]}" "$file")" the_real_header
    done
}

@test "a real header without DOCA gives a warning and the stub, or an error on request" {
    over 1.20.0
    marker real
    rm real/doca*
    run -0 c++ -fsyntax-only "${cflags[@]}" -Ireal use.cpp
    contains "$output" 'present but unusable without DOCA'
    run -1 c++ -fsyntax-only -DUCXKIT_REQUIRE_GDAKI "${cflags[@]}" -Ireal use.cpp
    contains "$output" 'doca_gpunetio_dev_verbs_qp.cuh is missing'
}

@test "over 1.22.0, which guards its includes, there is the wrapper and no fallback" {
    over 1.22.0
    same "$(find "$prefix/include/stubs" -type f -printf %P)" uct/api/device/uct_device_impl.h
    # Only the order differs, so that a program that calls libucm alone links.
    same "$(pkg-config --libs ucx)" "$(pkg "$conda" --libs ucx | sed 's/-lucs -lucm/-lucm -lucs/')"
}

@test "over 1.22.0 with the stubs forced on, the PTX is identical, and the fallback has the real layout" {
    require nvcc
    over 1.22.0 --enable-stubs
    contains "${cflags[0]}" /stubs
    nvcc -arch=sm_80 -ptx "${cflags[@]}" "$device/every_call.cu" -o with.ptx
    nvcc -arch=sm_80 -ptx "${cflags[@]:1}" "$device/every_call.cu" -o without.ptx
    # nvcc writes its process id into the names of static variables.
    sed -Ei 's/[0-9]+_INTERNAL_[0-9a-f]+_13_every_call_cu_[0-9a-f]+_[0-9]+//g' with.ptx without.ptx
    cmp with.ptx without.ptx

    cp -R "$conda/include" include
    rm -r include/uct/{ib,cuda}
    nvcc -arch=sm_80 "${cflags[@]}" "$kit/examples/cuda/device.cu" -o real
    nvcc -arch=sm_80 "${cflags[0]}" -Iinclude "$kit/examples/cuda/device.cu" -o stub
    nvcc -arch=sm_80 -c "${cflags[0]}" -Iinclude "$device/every_call.cu"
    same "$(./stub)" "$(./real | sed 's/real/unsupported/')"
}

@test "--disable-stubs installs none, and keeps the flag for nvcc 12.9" {
    over 1.20.0 --disable-stubs
    same "${cflags[*]}" "-I$conda/include $atomics_flag"
}

@test "on a UCX with no device API, the stubs are inert, unless a transport is required" {
    use_release
    (cd "$prefix/include/stubs" && find uct -type f -printf '#include <%p>\n') >use.c
    read -ra cflags <<<"$(pkg "$prefix" --cflags ucx)"
    contains "$(<use.c)" gdaki.cuh
    cc -E -P -Wall -Wpedantic -Werror "${cflags[@]}" use.c -o use.i
    run -1 grep '[^[:space:]]' use.i
    run -1 cc -E -DUCXKIT_REQUIRE_{GDAKI,CUDA_IPC} "${cflags[@]}" use.c -o use.i
    contains "$output" {GDAKI,CUDA_IPC}': this UCX has no device API'
}

@test "the CUDA example's Makefile builds it" {
    require nvcc
    over 1.20.0
    cp -R "$kit/examples/cuda/." .
    make
    same "$(./device)" 'GDAKI: unsupported; a request takes 32 bytes'
}
