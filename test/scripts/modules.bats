#!/usr/bin/env bats
# From the wish for a module to UCX's option, the summary and the spec.
. "$BATS_TEST_DIRNAME/../lib/script.bash"

old='enable_cma with_verbs with_mlx5_dv with_rdmacm enable_numa'
new='enable_cma with_verbs with_mlx5 with_efa with_rdmacm with_cuda with_gda with_rocm'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    make_compiler
    mkdir -p dependency toolkit/include
    touch toolkit/include/{cuda,nvml}.h
    export CUDA_HOME=$PWD/toolkit
}

# resolve KNOWN-OPTIONS USER-OPTIONS PROFILE-OPTIONS [INPUT...]
resolve() {
    local user profile
    read -ra user <<<"$2"
    read -ra profile <<<"$3"
    call resolve-modules ucx_known_options="$1" ucx_options="$(options user "${user[@]}" && options profile "${profile[@]}")" \
        ucx_version=1.x ucx_cc=./cc ucx_CPPFLAGS= ucx_LDFLAGS= ucx_target_env= ucx_cross=no ucx_sysroot= ucx_prefix=/p \
        ucx_work="$PWD/work" host_cpu=x86_64 "${@:4}"
}

@test "a wish becomes the option that this UCX has" {
    while IFS='|' read -r version user profile expected; do
        resolve "${!version}" "$user" "$profile"
        same "$(resulting_options | sed "s|$PWD|.|g; s|with_cuda=./toolkit||; s|with_gda=yes||" | xargs)" "$expected"
    done <<'TABLE'
old|with_cma with_mlx5=no with_numa=guess||enable_cma=yes with_mlx5_dv=no
new|with_mlx5_dv|with_mlx5=no|with_mlx5=yes
new|with_mlx5|with_mlx5_dv=no|with_mlx5=yes
new||enable_numa with_mlx5_dv=no|with_mlx5=no with_gda=no
old|with_verbs=no||with_verbs=no with_mlx5_dv=no with_rdmacm=no
new|with_verbs=no||with_verbs=no with_mlx5=no with_efa=no with_rdmacm=no with_gda=no
new|with_cuda=no||with_cuda=no with_gda=no
new|with_verbs=dependency with_efa||with_verbs=dependency with_efa=yes with_rdmacm=dependency
new|with_rocm=-I/a||with_rocm=-I/a
TABLE
}

@test "each module that is left out has its reason and its remedy" {
    echo infiniband/mlx5dv.h >refused
    echo -lrdmacm >>refused
    resolve "$new" with_cma=no with_knem
    contains "${out[ucx_module_verdicts]}" 'cma|no|turned off|' 'verbs|check||' 'gda|check|needs mlx5|' \
        'mlx5|check|infiniband/mlx5dv.h not found|apt: libibverbs-dev, dnf: rdma-core-devel' \
        'rdmacm|check|cannot link -lrdmacm for x86_64|' 'numa|check|not needed: UCX 1.x reads' 'knem|check|not in UCX 1.x|a newer UCX'
    contains "${out[ucx_notes]}" "dropped the profile's module knem"
    same "${out[ucx_module_dirs]}" " $PWD/toolkit"
    contains "$(<commands)" "-L$PWD/toolkit/lib64/stubs"
}

@test "in a cross build UCX searches for nothing, and stays in the sysroot" {
    echo hsa.h >refused
    resolve "$new" '' '' ucx_cross=yes ucx_sysroot=/root-of-it host_cpu=riscv64
    same "$(resulting_options)" 'with_verbs=/root-of-it/usr with_rdmacm=/root-of-it/usr with_cuda=no with_gda=no with_rocm=no'
}

@test "a module that is demanded and cannot be had is refused, with the package" {
    echo infiniband/verbs.h >refused
    while IFS='|' read -r user cause remedy; do
        run -1 resolve "$new" "$user" ''
        contains "$output" "$cause" "$remedy"
    done <<'TABLE'
with_verbs|verbs was asked for, but: infiniband/verbs.h not found|apt: libibverbs-dev
with_rdmacm|needs verbs: infiniband/verbs.h not found|apt: libibverbs-dev
with_cuda=dependency|no CUDA toolkit found|--without-cuda
with_knem|not in UCX 1.x|--with-ucx-source
with_cma=nowhere|bad value 'nowhere'|the directory it is installed in
TABLE
}

@test "a package leaves a demanded module that we cannot find to UCX's search, as the build before it did" {
    printf '%s\n' hsa/hsa.h infiniband/verbs.h >refused
    resolve "$new" 'enable_packaging with_rocm' ''
    lacks "$(resulting_options)" with_rocm
    contains "${out[ucx_module_verdicts]}" 'rocm|yes|hsa/hsa.h not found|'
    for demand in with_rocm=dependency with_verbs with_knem; do
        run -1 resolve "$new" "enable_packaging $demand" ''
        contains "$output" 'was asked for, but: '
    done
}

@test "the first CUDA toolkit counts, in either layout, and one without NVML is reported as just that" {
    find_toolkit() { call finders/cuda-toolkit option=with_cuda given_directory= ucx_cross=no ucx_sysroot= ucx_prefix=/p host_cpu=aarch64; }
    mkdir -p conda/targets
    cp -R toolkit conda/targets/sbsa-linux
    CUDA_HOME=$PWD/conda CUDA_PATH=$PWD/toolkit find_toolkit
    same "${out[found_directory]}" "$PWD/conda/targets/sbsa-linux"
    rm toolkit/include/nvml.h
    CUDA_PATH=$PWD/conda find_toolkit
    same "${out[found_problem]}" "the toolkit in $PWD/toolkit lacks NVML"
}

# confirm VERDICT...
confirm() {
    call confirm-modules ucx_options="${asked-}" ucx_config_h=config.h ucx_modules='ib ib-mlx5' ucx_module_verdicts="$(printf '%s\n' "$@")"
}

@test "UCX's configure is held to each wish" {
    printf '#define %s 1\n' HAVE_NUMA HAVE_TL_RC >config.h
    confirm 'verbs|yes||' 'mlx5|check||' 'numa|yes||' 'rdmacm|check||apt: x' 'cuda|no|turned off|'
    same "${out[ucx_features]}" 'verbs mlx5 numa'
    same "${out[ucx_left_out]}" $'rdmacm|refused by UCX, see _ucx/configure.log|apt: x\ncuda|turned off|\n'
    run -1 confirm 'rdmacm|yes||'
    contains "$output" "rdmacm was asked for, but UCX's configure left it out"
    run -1 confirm 'rdmacm|yes|a.h not found|apt: x'
    contains "$output" 'rdmacm was asked for, but: a.h not found' 'apt: x'
    run -1 confirm 'verbs|no|turned off|'
    contains "$output" "verbs was turned off, yet"
}

@test "verbs with neither RC nor UD is refused if it was demanded, and otherwise warned of" {
    printf '#define %s 1\n' HAVE_TL_UD HAVE_TL_DC >config.h
    confirm 'verbs|yes||' 'mlx5|check||'
    same "${out[ucx_transports]}|${out[ucx_warnings]}" 'ud dc|'
    asked=$(options user with_rc) confirm 'verbs|yes||'
    contains "${out[ucx_warnings]}" '--with-rc has no effect'

    sed -i /UD/d config.h
    confirm 'verbs|check||' 'mlx5|check||'
    contains "${out[ucx_warnings]}" 'verbs would carry nothing' 'Add --with-rc or --with-ud'
    run -1 confirm 'verbs|yes||'
    contains "$output" 'rc and ud are off' --without-verbs
}

@test "bfd is off unless it is asked for, and then the summary tells what it costs" {
    resolve with_bfd '' ''
    same "$(resulting_options)" with_bfd=no
    contains "${out[ucx_module_verdicts]}" 'bfd|no|off unless you give --with-bfd|apt: binutils-dev'
    resolve with_bfd with_bfd ''
    same "$(resulting_options)" with_bfd=yes
    echo '#define HAVE_DETAILED_BACKTRACE 1' >config.h
    confirm 'bfd|yes||'
    contains "${out[ucx_warnings]}" "bfd ties libucs to this system's libbfd"
}

@test "what no distribution has is advised by where it comes from" {
    printf '%s\n' knem_io.h hlthunk.h gni_pub.h gdrapi.h xpmem.h mad.h >refused
    resolve "$new with_knem with_gaudi with_ugni with_gdrcopy with_xpmem with_mad" '' ''
    for name in knem gaudi ugni gdrcopy xpmem; do
        grep -E "^$name\|check\|[a-z_]+\.h not found\|from " <<<"${out[ucx_module_verdicts]}"
    done
    contains "${out[ucx_module_verdicts]}" 'mad|check|infiniband/mad.h not found|apt: libibmad-dev'
}

@test "a module that UCX lists is not counted if its parent is off" {
    while IFS='|' read -r uct ib expected; do
        same "$(printf '#define %s_MODULES "%s"\n' uct "$uct" uct_ib "$ib" uct_ib_mlx5 :gda uct_cuda :gdrcopy ucm :cuda ucg :builtin |
            "$kit/scripts/configure/list-modules")" "$expected"
    done <<'TABLE'
:ib:cuda|:mlx5|cuda cuda-gdrcopy ib ib-mlx5 ib-mlx5-gda ucm-cuda
:ib|:efa|ib ib-efa ucm-cuda
:cma|:mlx5|cma ucm-cuda
TABLE
}

# spec INPUT...
spec() {
    call describe-spec ucx_mode=build ucx_modules='ib perftest-mad' ucx_features='verbs mlx5 mad' ucx_known_options="$old" \
        ucx_static=no ucx_multi_thread=no ucx_from_prefix= ucx_from_libdir= ucx_pgo_data= enable_mt= ucx_audit=yes ucx_zydis=no ucx_cpu=x86-64 \
        ucx_auditor=src/ucx-audit ucx_soname_suffix= "$@"
}

# Prints each of the spec's subpackages as NAME, or NAME:PARENT.
parts() {
    sed -nE 's/^%package (.*)/ \1/p; s/^Requires: *%\{name\}-([^%]*).*/:\1/p' <<<"${out[ucx_rpm_parts]}" | tr -d '\n' | xargs
}

@test "packages with private sonames never take the name of one of the system's" {
    spec ucx_soname_suffix=-Ni_xl
    same "${out[ucx_package_suffix]}" -ni-xl
    for name in cuda ib-mlx5 ib-cm devel dev utils; do
        spec ucx_soname_suffix="-$name"
        same "${out[ucx_package_suffix]}" "-private-$name"
    done
}

@test "the spec keeps its released switches and subpackages, with the configured defaults" {
    spec
    same "$(cut -d' ' -f2 <<<"${out[ucx_rpm_switches]}" | sort | xargs)" \
        'bfd cma cuda efa gaudi gda gdrcopy ib knem mad mlx5 mt numa rdmacm rocm static tools ugni vfs xpmem ze zydis'
    same "$(sed -n 's/^%bcond_without //p' <<<"${out[ucx_rpm_switches]}" | xargs)" 'mt tools ib mlx5 mad'
    spec ucx_audit=no ucx_auditor=/bin/ucx-audit
    contains "${out[ucx_rpm_switches]}" '%bcond_with tools'
    spec ucx_audit=no ucx_auditor=
    contains "${out[ucx_rpm_switches]}" '%bcond_without tools'
    lacks "$(parts)" ib-mlx5:
    contains "${out[ucx_rpm_obsoletes]}" $'\nObsoletes: %{name}-ib-mlx5 <'
    spec ucx_known_options="$new"
    same "$(parts)" \
        'static:devel cma ib ib-mlx5:ib ib-efa:ib rdmacm:ib cuda ib-mlx5-gda:ib-mlx5 gdrcopy:cuda rocm ze gaudi knem xpmem ugni mad vfs'
}

@test "a module with no entry gets a package by rule, below the module that loads it" {
    spec ucx_modules='ib ib-mlx5 ib-mlx5-next novel ucm-novel perftest-novel ucm-cuda'
    same "$(parts | sed 's/.* vfs //')" 'ib-mlx5-next:ib-mlx5 novel'
    contains "${out[ucx_rpm_parts]}" $'%if %{with mlx5}\n%global parts %{?parts} %{name}-ib-mlx5-next\n' 'UCX module novel'
}

@test "the packages state a raised CPU level, and take a name that Debian allows from private sonames" {
    while IFS='|' read -r input expected; do
        spec "$input"
        same "${out[ucx_package_suffix]}${out[ucx_rpm_cpu_note]}" "$expected"
    done <<'TABLE'
ucx_cpu=x86-64|
ucx_cpu=native|
ucx_cpu=x86-64-v2|It needs a CPU of the level x86-64-v2.
ucx_soname_suffix=-My_App|-my-app
TABLE
}

@test "configure says beforehand if the training data will not serve the packages" {
    spec ucx_pgo_data=counts
    contains "${out[ucx_warnings]}" "will not serve 'make rpm'" --enable-mt
    for inputs in 'ucx_multi_thread=yes enable_mt=yes' enable_mt=no; do
        read -ra words <<<"$inputs"
        spec ucx_pgo_data=counts "${words[@]}"
        same "[${out[ucx_warnings]}]" '[]'
    done
}

@test "an entry reads the same however it was saved" {
    own_kit
    "$kit/scripts/build/audit-data" >clean
    sed -i -E '1s/^/\xef\xbb\xbf/; s/^[a-z_]+ = /  \U&\t/; s/$/ \r\n/' "$kit"/config/modules/*.conf
    "$kit/scripts/build/audit-data" | cmp clean -
    contains "$(<clean)" '"mlx5dv_init_obj"' '"ibverbs-providers"'
}

@test "an entry's text stays text in the generated C++" {
    own_kit
    printf '%s\n' 'comes_from = a "b" \c ??/' >>"$kit/config/modules/10-cma.conf"
    contains "$("$kit/scripts/build/audit-data")" '.comes_from = "a \"b\" \\c \?\?/";'
}

@test "a bad entry is refused, with its line" {
    own_kit
    while IFS='|' read -r file text cause; do
        printf 'description = a test\n%b\n' "$text" >"$kit/config/modules/$file.conf"
        run -1 spec
        contains "$output" "$file.conf" "$cause"
        rm "$kit/config/modules/$file.conf"
    done <<'TABLE'
01-x|files = uct_x\nheder = x.h|:3: no entry has the key 'heder'
01-x|files uct_x|:2: cannot read
01-x|files = a\nfiles = b|given twice
01-x|files = uct_x\noptions = with_x\nheader = x.h\ncomes_from = us\nneeds = verbs|no earlier entry
01-x|files = uct_x\noptions = with_x|neither a header nor a finder
01-x|files = uct_x\noptions = with_x\nheader = x.h\napt = x|apt and dnf, or comes_from
01-x|header = x.h|neither files nor a symbol
01-x|files = uct_x\nheader = x.h|needs the key options
11-cma|files = uct_x|second entry
x|files = uct_x|NUMBER-NAME.conf
TABLE
}
