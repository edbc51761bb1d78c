#!/usr/bin/env bats
# From the command line and the profile to the arguments of UCX's configure.
. "$BATS_TEST_DIRNAME/../lib/script.bash"

@test "the arguments give the options, the mode and the profile" {
    while IFS='|' read -r arguments expected; do
        read -ra words <<<"$arguments"
        call read-arguments "${words[@]}"
        same "${out[ucx_mode]} ${out[ucx_profile_source]} [$(resulting_options)]" "$expected"
    done <<'TABLE'
--prefix=/opt CFLAGS=--with-x|build release []
-enable-mt --without-a.b --disable-mt --with-c=d=e|build release [enable_mt=no with_a_b=no with_c=d=e]
--enable-debug|build debug [enable_debug=yes]
--with-profile=prof --enable-debug|build prof [with_profile=prof enable_debug=yes]
--with-ucx=/usr|installed release [with_ucx=/usr]
TABLE
}

@test "arguments that make no sense are refused" {
    while IFS='|' read -r first second cause; do
        run -1 call read-arguments "$(printf %b "$first")" "$second"
        contains "$output" "$cause"
    done <<'TABLE'
--with-ucx|x|needs a directory
--with-ucx=/usr|--with-ucx-source=x|exclude each other
--with-profile|x|needs a value
--with-profile=|x|needs a value
--with-x=a\nb|x|line break
TABLE
}

# merge PROFILE-TEXT USER-OPTIONS [INPUT...]
merge() {
    local user
    read -ra user <<<"$2"
    printf '%b\n' "$1" >site.conf
    call merge-profile ucx_profile_source=site.conf ucx_options="$(options user "${user[@]}")" ucx_mode=build \
        CC= CXX= NVCC= CFLAGS= CXXFLAGS= CPPFLAGS= LDFLAGS= NVCCFLAGS= "${@:3}"
}

@test "the user's option beats the profile's, but a bare one keeps its directory" {
    while IFS='|' read -r profile user expected; do
        merge "$profile" "$user"
        same "$(resulting_options)" "$expected"
    done <<'TABLE'
--enable-mt --enable-stats|enable_mt=no|enable_mt=no enable_stats=yes
--with-cuda=/a --with-cuda=/b|with_cuda|with_cuda=/b
--with-cuda=/a|with_cuda=/mine|with_cuda=/mine
--with-cuda=/a|with_cuda=no|with_cuda=no
TABLE
    same "${out[with_cuda]}" no
}

@test "the user's compiler and flags come last, and in a package's build the profile's do" {
    printf 'CC = parent-cc\nCFLAGS = -parent\n' >parent.conf
    profile='extends = parent\nCC = child-cc\nCFLAGS = -child'
    merge "$profile" ''
    same "${out[CC]} ${out[ucx_CFLAGS]}" 'child-cc -parent -child'
    merge "$profile" '' CC=mine "CFLAGS=-DA='\$b \`c\`'"
    same "${out[CC]-kept} ${out[ucx_CFLAGS]}" "kept -parent -child -DA='\$b \`c\`'"
    merge "$profile" enable_packaging CC=theirs CFLAGS=-theirs
    same "${out[CC]} ${out[ucx_CFLAGS]}" 'child-cc -theirs -parent -child'
}

# check OPTIONS [INPUT...]
check() {
    call check-options ucx_options="$1" ucx_mode=build ucx_version=1.22.0 ucx_valued_options=enable_level \
        ucx_known_options='enable_assertions enable_mt enable_logging enable_level with_mlx5' \
        ac_user_opts=$'\nenable_option_checking\nenable_stubs\n' "${@:2}"
}

@test "options of the kit, of this UCX, and of a module in any UCX are taken" {
    check "$(options user enable_stubs=check enable_logging=trace_req enable_level=3 with_mlx5_dv=no enable_numa=check)"
    same "${out[ucx_chosen_options]//$'\n'/ }" '--enable-stubs=check --enable-logging=trace_req --enable-level=3 --without-mlx5-dv --enable-numa=check '
}

@test "every module's relative directory becomes absolute, and a keyword stays one" {
    mkdir -p near/by check
    names=$(grep -l '^header' "$kit"/config/modules/*.conf | xargs sed -n 's/^options *= *//p' | grep -o 'with_[a-z0-9_]*')
    contains "$names" with_verbs with_cuda
    for name in $names; do
        check "$(options user "$name=./near/by/")" ucx_known_options=
        same "$(resulting_options)" "$name=$PWD/near/by"
    done
    check "$(options profile with_mlx5=near with_verbs=check enable_level=near)" ucx_known_options='with_mlx5 enable_level'
    same "$(resulting_options)" "with_mlx5=$PWD/near with_verbs=check enable_level=near"
}

@test "a package's source carries a profile's directory, and not one from the command line" {
    check "$(options profile with_cuda=/site/cuda && options user with_rocm=/my/rocm with_verbs=-I/my/verbs with_knem)"
    same "${out[ucx_chosen_options]}" $'--with-cuda=/site/cuda\n--with-knem\n'
}

@test "Spack's --with-openmp is UCX's --enable-openmp" {
    call read-arguments --without-openmp
    same "$(resulting_options)" enable_openmp=no
}

@test "a guess at valgrind is never a demand" {
    make_compiler
    valgrind() { call choose-valgrind ucx_options="$(options profile "$1")" ucx_cc=./cc ucx_CPPFLAGS=; }
    valgrind with_valgrind=guess
    same "$(resulting_options)" with_valgrind=guess
    echo valgrind/memcheck.h >refused
    valgrind with_valgrind=guess
    same "$(resulting_options)" with_valgrind=no
    contains "${out[ucx_notes]}" "left out valgrind's annotations" 'apt: valgrind'
    valgrind with_valgrind
    same "$(resulting_options)" with_valgrind=yes
}

@test "an unknown option or a bad value is refused, with the right ones" {
    while IFS='|' read -r option mode cause remedy; do
        run -1 check "$(options user "$option")" ucx_mode="$mode"
        contains "$output" "$cause" "$remedy"
    done <<'TABLE'
enable_asertions=no|build|neither ucxkit nor UCX 1.22.0|Did you mean --disable-assertions?
enable_logging=dbug|build|bad value in --enable-logging=dbug|trace_poll
enable_mt=1|build|bad value in --enable-mt=1|Choose one of: yes no.
enable_mt=yes no|build|bad value|yes no
enable_mt=|build|bad value|yes no
with_verbs|installed|no meaning with --with-ucx|Leave it out
TABLE
}

@test "a profile's unknown option is dropped with a note, and so is the user's on request" {
    check "$(options profile enable_fault_injection enable_mt)"
    same "$(resulting_options)" enable_mt=yes
    contains "${out[ucx_notes]}" "dropped the profile's --enable-fault-injection: UCX 1.22.0"
    check "$(options user enable_option_checking=no with_nonesuch)"
    same "${out[ucx_notes]}" $'ignored the unknown option --with-nonesuch\n'
}

@test "UCX gets the directories that differ, its own options, and neither Java nor Go" {
    while IFS='|' read -r inputs expected; do
        read -ra words <<<"$inputs"
        call list-arguments ucx_options="$(options user enable_mt with_go enable_lto with_profile=p)" \
            ucx_known_options='enable_mt enable_lto with_java with_go' ucx_prefix=/p ucx_exec_prefix=/p ucx_bindir=/p/bin \
            ucx_libdir=/p/lib ucx_includedir=/p/include ucx_datadir=/p/share ucx_sysconfdir=/p/etc ucx_cross=no \
            build=here build_alias= host_alias= program_prefix=NONE program_suffix= "${words[@]}"
        same "${out[ucx_arguments]//$'\n'/ }" "--prefix=/p ${expected:+$expected }--enable-mt --with-go --without-java "
    done <<'TABLE'
|
ucx_libdir=/p/lib64 ucx_sysconfdir=/etc|--libdir=/p/lib64 --sysconfdir=/etc
ucx_cross=yes host_alias=there|--host=there --build=here
ucx_exec_prefix=/e|--exec-prefix=/e --bindir=/p/bin --libdir=/p/lib --includedir=/p/include --datadir=/p/share --sysconfdir=/p/etc
TABLE
}

# shellcheck disable=SC2016
directories() {
    call resolve-directories ucx_builddir=/b ucx_kit=/k with_sysroot= prefix=/opt/ucx/ exec_prefix='${prefix}' bindir='${exec_prefix}/bin' \
        libdir='${exec_prefix}/lib' includedir=/i datarootdir='${prefix}/share' datadir='${datarootdir}' sysconfdir=/etc \
        mandir='${datadir}/../man' "$@"
}

@test "directories may refer to each other" {
    directories
    same "${out[ucx_libdir]} ${out[ucx_mandir]} ${out[ucx_system_prefix]}" '/opt/ucx/lib /opt/ucx/man no'
    directories prefix=/usr/
    same "${out[ucx_system_prefix]}" yes
}

@test "a path that Libtool cannot handle is refused by name, and is never run" {
    for path in '/opt/my ucx' "/opt/\$(touch ran)" "/opt/\`touch ran\`" '/opt/a;b' "/opt/it's" '/opt/a[1]' '/opt/a\b' "\${nodir}/x"; do
        for name in libdir ucx_builddir; do
            run -1 directories "$name=$path"
            contains "$output" "'$path'"
        done
    done
    [[ ! -e ran ]]
    run -1 directories libdir=/b/_ucx/lib
    contains "$output" "this build's own directory"
}

# cpu OPTIONS [INPUT...]
cpu() {
    local user
    read -ra user <<<"$1"
    call choose-cpu ucx_options="$(options user "${user[@]}")" ucx_cc=./cc ucx_{C,CXX,CPP}FLAGS= ucx_cross=no host_cpu=x86_64 "${@:2}"
}

@test "the CPU baseline follows the option, the flags and UCX's own options" {
    make_compiler
    echo -march=cortex >refused
    while IFS='|' read -r user input expected; do
        cpu "$user" ${input:+"$input"}
        same "${out[ucx_cpu]},${out[ucx_cpu_flags]},${out[ucx_cpu_demand]},${out[ucx_portable]}" "$expected"
    done <<'TABLE'
||x86-64,,x86-64,yes
with_sse42||x86-64-v2,,x86-64-v2,yes
with_avx||x86-64-v3,,x86-64-v3,yes
with_cpu=native||native,-march=native,,no
enable_optimizations||x86-64-v3,,x86-64-v3,yes
enable_optimizations enable_packaging||x86-64-v3,,x86-64-v3,yes
enable_optimizations with_avx=no||x86-64-v2,,x86-64-v2,yes
enable_optimizations with_avx||x86-64-v3,,x86-64-v3,yes
enable_optimizations with_avx=no with_sse41=no with_sse42=no||x86-64,,x86-64,yes
enable_optimizations with_avx=no|host_cpu=aarch64|native,,,yes
with_mcpu|host_cpu=aarch64|native,,,yes
|ucx_CXXFLAGS=-march=native|native,,,no
|ucx_CPPFLAGS=-march=native|native,,,no
|ucx_CFLAGS=-O2 -mcpu=native|native,,,no
with_cpu=power9|host_cpu=powerpc64le|power9,-mcpu=power9,power9,yes
with_cpu=cortex-a76|host_cpu=aarch64|cortex-a76,-mcpu=cortex-a76,cortex-a76,yes
enable_optimizations with_cpu=x86-64-v3||x86-64-v3,-march=x86-64-v3,x86-64-v3,yes
TABLE
    same "$(resulting_options)" with_cpu=x86-64-v3
}

@test "a package for Arm gets none of the options that tune UCX to the build machine" {
    make_compiler
    cpu 'enable_optimizations with_mcpu with_march enable_packaging' host_cpu=aarch64
    same "${out[ucx_cpu]} $(resulting_options)" 'default enable_packaging=yes'
    contains "${out[ucx_notes]}" 'left out --enable-optimizations' --with-cpu
}

@test "a CPU that is unknown, or that a package cannot have, is refused" {
    make_compiler
    echo pentium9 >refused
    while IFS='|' read -r user cause; do
        run -1 cpu "$user"
        contains "$output" "$cause"
    done <<'TABLE'
with_cpu=pentium9|does not know the CPU 'pentium9'
with_cpu=a;b|bad value
with_cpu=native enable_packaging|State a baseline
TABLE
}
