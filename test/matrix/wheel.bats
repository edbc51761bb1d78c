#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/wheel.bash"
. "$BATS_TEST_DIRNAME/../lib/guest.bash"
. "$BATS_TEST_DIRNAME/../lib/reproducible.bash"
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

teardown() {
    stop_guest
}

use_source_wheel() {
    packaged wheel wheel
    wheel=$(echo "$packages"/*.whl)
}

@test "a wheel from source is multi-threaded, works, and satisfies the standard tools" {
    use_source_wheel
    install_wheel "$wheel"
    same "$(fact "$wheel" .switches.multi_thread)" true
    works_beside_other_ucx
    run -0 "$python" "$cases/send_by_ctypes.py"
    contains "$output" "$site/lib/ucx/libuct_ib.so.0" "$site/lib/libnuma-" /libibverbs.so.1
    serves_as_a_prefix
    uninstalls_whole libucx
    satisfies_the_standard_tools "$wheel"
    contains "$(cat unpacked/*/*.dist-info/licenses/libnuma)" 'GNU LESSER GENERAL PUBLIC LICENSE'
}

@test "two builds in different directories give the same wheel, with the same SBOM" {
    use_source_wheel
    umask 077
    packaged_again deeper/wheel wheel
    cmp "$wheel" "$packages"/*.whl
}

@test "in the guest, each wheel lists rc_verbs and sends" {
    mkdir -p "$guest"/{source,conda}
    cd "$guest/source"
    use_source_wheel
    install_wheel "$wheel"
    cd "$guest/conda"
    use_conda_wheel
    install_wheel "$wheel"
    boot_guest
    # conda-forge's needs a newer libibverbs than Debian 12's. That directory holds another UCX too.
    for pair in source: "conda:$conda/lib"; do
        venv=$guest/${pair%%:*}/venv
        run -0 in_guest env "LD_LIBRARY_PATH=${pair#*:}" "$venv/bin/ucx_info" -d
        contains "$output" 'Transport: rc_verbs'
        run -0 in_guest env "LD_LIBRARY_PATH=${pair#*:}" "${settings[@]}" UCX_TLS=rc,self "$venv/bin/python" "$cases/send_by_ctypes.py"
        contains "$output" 'received through the wheel' site-packages/libucx/lib/ucx/libuct_ib.so.0
        run -1 grep -v "^$venv/" <<<"$(mapped_in "$output")"
    done
}

@test "a library that it can neither count on nor bundle is refused, with the option that drops it" {
    use_release
    use_stand_in
    use_everything
    "$kit/configure" --with-ucx-source="$stand_in" --without-cuda --with-fuse="$others"
    run -2 make wheel
    contains "$output" 'UCX needs libfuse3.so, which a wheel can neither count on nor bundle' --without-fuse
    prints_nothing ls packages
}
