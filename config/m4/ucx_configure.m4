# UCX_RUN_CONFIGURE
# -----------------
# Runs UCX's own configure in _ucx/obj, unless nothing has changed.
# Sets ucx_arguments (one a line), ucx_config_h and ucx_original_pc.
AC_DEFUN([UCX_RUN_CONFIGURE], [
ucx_arguments=--prefix=$ucx_prefix$as_nl
for ucx_pair in exec_prefix: bindir:/bin libdir:/lib includedir:/include datadir:/share sysconfdir:/etc; do
  eval "ucx_value=\$ucx_${ucx_pair%:*}"
  test "$ucx_value" = "$ucx_prefix${ucx_pair@%:@*:}" && test "$ucx_exec_prefix" = "$ucx_prefix" ||
    ucx_arguments=$ucx_arguments--`echo "${ucx_pair%:*}" | tr _ -`=$ucx_value$as_nl
done
for ucx_pair in "build=$build_alias" "host=$host_alias" "program-prefix=$program_prefix" "program-suffix=$program_suffix"; do
  AS_CASE([$ucx_pair], [*= | *=NONE], [], [ucx_arguments=$ucx_arguments--$ucx_pair$as_nl])
done
dnl With --host alone, UCX would guess by running a program, and binfmt could fool it.
test $ucx_cross = no || test -n "$build_alias" || ucx_arguments=$ucx_arguments--build=$build$as_nl
for ucx_name in $ucx_options; do
  ucx_fn_has "$ucx_kit_options" $ucx_name || ! ucx_fn_has "$ucx_known_options" $ucx_name ||
    ucx_arguments=$ucx_arguments`ucx_fn_spell $ucx_name`$as_nl
done

dnl Flags go through the environment: UCX compiles its arguments into ucx_info,
dnl and flags often name the build folder.
printf '%s' "$ucx_arguments" >"$ucx_work/arguments"
env $ucx_target_env CC="$ucx_cc" CXX="$ucx_cxx" CPPFLAGS="$ucx_CPPFLAGS" LDFLAGS="$ucx_LDFLAGS" \
  CFLAGS="$ucx_warning_flags $ucx_CFLAGS $ucx_cpu_flags" \
  CXXFLAGS="$ucx_warning_flags $ucx_CXXFLAGS $ucx_cpu_flags" \
  UCX_SCRIPT([configure-ucx]) "$ucx_work" $ucx_shared \
  "$ucx_source_sha256 $ucx_cc_version $ucx_lto $ucx_pgo $ucx_tuning_key $enable_packaging $ucx_module_dirs
   `set | grep '^ucx_problem_'`" || AS_EXIT([1])
ucx_config_h=$ucx_work/obj/config.h
ucx_original_pc=$ucx_work/obj/ucx.pc
UCX_SETTING([ucx_arguments])
])
