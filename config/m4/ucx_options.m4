# UCX_OPTIONS
# -----------
# Declares the kit's own options and notes which ones the user gave. An option
# goes by its Autoconf variable: --enable-mt is enable_mt.
# Sets ucx_mode (build or installed), ucx_user_options and ucx_options.
AC_DEFUN([UCX_OPTIONS], [
m4_divert_once([HELP_ENABLE], [
Every option of the UCX being built is accepted too, such as --enable-mt.
A module is yes, no or check: --with-verbs[[=DIR]], --without-cuda, --with-knem=check.
])
AC_ARG_WITH([ucx-source], [AS_HELP_STRING([--with-ucx-source=SOURCE],
  [UCX to build: a folder, .tar.*, .dsc, .src.rpm or URL (default: the distribution's source package)])])
AC_ARG_WITH([ucx-sha256], [AS_HELP_STRING([--with-ucx-sha256=HEX],
  [SHA-256 of that file; a URL needs it])])
AC_ARG_WITH([ucx], [AS_HELP_STRING([--with-ucx=PREFIX],
  [build no UCX; install stubs, metadata and ucx-audit for the one in PREFIX])])
AC_ARG_ENABLE([ucx-copy], [AS_HELP_STRING([--enable-ucx-copy],
  [with --with-ucx, install a copy of that UCX too])])
AC_ARG_WITH([profile], [AS_HELP_STRING([--with-profile=NAME|FILE],
  [release (default), release-mt, opt, prof, devel, debug, tuned, or a file])])
AC_ARG_ENABLE([debug], [AS_HELP_STRING([--enable-debug], [use the debug profile])])
AC_ARG_WITH([cpu], [AS_HELP_STRING([--with-cpu=BASELINE],
  [x86-64-v2, armv8.2-a, power9, native, ... (default: the compiler's)])])
AC_ARG_ENABLE([stubs], [AS_HELP_STRING([--disable-stubs],
  [install no fallback device headers (default: those that this UCX needs)])])
AC_ARG_ENABLE([audit], [AS_HELP_STRING([--disable-audit],
  [neither build ucx-audit nor verify the result (default: check)])])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AC_ARG_ENABLE([ccache], [AS_HELP_STRING([--disable-ccache], [do not use ccache (default: check)])])
AC_ARG_ENABLE([packaging], [AS_HELP_STRING([--enable-packaging],
  [build for a package: demand the audit and a portable CPU baseline, and leave outside libraries to the package manager])])
AC_ARG_ENABLE([lto], [AS_HELP_STRING([--enable-lto], [optimise at link time])])
AC_ARG_ENABLE([pgo], [AS_HELP_STRING([--enable-pgo], [optimise with a training run])])
AC_ARG_WITH([pgo-data], [AS_HELP_STRING([--with-pgo-data=FILE],
  [skip training, and use what 'make pgo-data' saved])])
AC_ARG_WITH([pgo-training], [AS_HELP_STRING([--with-pgo-training=COMMAND],
  [also train with this shell command])])

dnl These never reach UCX's configure.
ucx_kit_options="with_ucx_source with_ucx_sha256 with_ucx enable_ucx_copy with_profile with_cpu \
enable_stubs enable_audit enable_werror enable_ccache enable_packaging enable_lto enable_pgo \
with_pgo_data with_pgo_training enable_option_checking enable_silent_rules \
enable_dependency_tracking enable_maintainer_mode"

ucx_options=

# ucx_fn_set VARIABLE VALUE, ucx_fn_drop VARIABLE
ucx_fn_set () {
  eval "$[]1=\$[]2"
  ucx_fn_has "$ucx_options" "$[]1" || ucx_options="$ucx_options $[]1"
}
ucx_fn_drop () {
  AS_UNSET([$[]1])
  ucx_options=`echo "$ucx_options " | sed "s/ $[]1 / /"`
}

# ucx_fn_spell VARIABLE: prints the option as a user would type it.
ucx_fn_spell () {
  eval "ucx_spelt_value=\$$[]1"
  ucx_spelt=--`echo "$[]1" | tr _ -`
  case $ucx_spelt_value in
    yes) echo "$ucx_spelt" ;;
    no) echo "$ucx_spelt" | sed 's/^--enable/--disable/; s/^--with/--without/' ;;
    *) printf '%s=%s\n' "$ucx_spelt" "$ucx_spelt_value" ;;
  esac
}

ucx_fn_read_arguments () {
  for ucx_argument
  do
    case $ucx_argument in
      *"$as_nl"*) UCX_FAIL([an argument holds a line break: $ucx_argument], [Write it on one line.]) ;;
      -enable-* | --enable-* | -disable-* | --disable-* | -with-* | --with-* | -without-* | --without-*)
        ucx_name=`printf '%s\n' "$ucx_argument" |
          sed 's/=.*//; s/^-*//; s/^disable/enable/; s/^without/with/; s/[[-+.]]/_/g'`
        eval "ucx_fn_set $ucx_name \"\$$ucx_name\"" ;;
    esac
  done
}
eval "ucx_fn_read_arguments $ac_configure_args"
ucx_user_options=$ucx_options

ucx_mode=build
AS_CASE([${with_ucx-no}],
  [no], [],
  [yes | ''], [UCX_FAIL([--with-ucx needs a folder], [Write --with-ucx=PREFIX.])],
  [ucx_mode=installed
   test -z "${with_ucx_source+set}" ||
     UCX_FAIL([--with-ucx and --with-ucx-source exclude each other],
              [Give --with-ucx to mend an installed UCX, or --with-ucx-source to build one.])])
AM_CONDITIONAL([BUILD_UCX], [test $ucx_mode = build])
UCX_SETTING([ucx_mode enable_packaging])
])

# UCX_CHECK_OPTIONS
# -----------------
# Holds ucx_options against the options that this UCX declares: maps renamed
# ones, drops a profile's unknown ones with a note, and refuses the rest.
# Sets ucx_known_options and ucx_chosen_options (what packages inherit).
AC_DEFUN([UCX_CHECK_OPTIONS], [
ucx_known_options=
ucx_valued_options=
ucx_module_options=
if test $ucx_mode = build; then
  ucx_known_options=`sed -n "/^ac_user_opts='/,/^'/p" "$ucx_work/src/configure" |
    grep -E '^(enable|with)_' | tr '\n' ' '`
  ucx_valued_options=`cd "$ucx_work/src" && ./configure --help |
    sed -n 's/^  --\(enable-[[a-z0-9-]]*\)[[@<:@(]]*=.*/\1/p' | tr '\n-' ' _'`
  ucx_module_options=`UCX_SCRIPT([read-table]) modules options | tr '\n,' '  '`
fi
ucx_own_options=`echo $ac_user_opts`
ucx_chosen_options=

for ucx_name in $ucx_options; do
  ucx_option=`ucx_fn_spell $ucx_name`
  if ucx_fn_has "$ucx_known_options $ucx_own_options $ucx_module_options" $ucx_name; then
    _UCX_CHECK_VALUE
    ucx_chosen_options="$ucx_chosen_options$ucx_option$as_nl"
    continue
  fi
  ucx_nearest=`echo $ucx_known_options $ucx_own_options $ucx_module_options |
    awk -v wanted="$ucx_option" -f "$ucx_kit/scripts/nearest-option.awk"`
  if ! ucx_fn_has "$ucx_user_options" $ucx_name; then
    test $ucx_mode = installed ||
      UCX_NOTE([dropped the profile's $ucx_option: UCX $ucx_version has no such option${ucx_nearest:+ (nearest: $ucx_nearest)}])
  elif ucx_fn_has "$ucx_user_options" enable_option_checking && test "$enable_option_checking" = no; then
    UCX_NOTE([ignored the unknown option $ucx_option])
  elif test $ucx_mode = installed; then
    UCX_FAIL([$ucx_option has no meaning with --with-ucx, which builds no UCX],
             [${ucx_nearest:+Did you mean $ucx_nearest? }Leave it out, or build UCX with --with-ucx-source.])
  else
    UCX_FAIL([neither ucxkit nor UCX $ucx_version has the option $ucx_option],
             [${ucx_nearest:+Did you mean $ucx_nearest? }_ucx/src/configure --help lists UCX's options; --disable-option-checking ignores unknown ones.])
  fi
  ucx_fn_drop $ucx_name
done
UCX_SETTING([ucx_chosen_options])
])

# _UCX_CHECK_VALUE
# ----------------
# Refuses a bad value of the option $ucx_name. UCX itself reads a misspelt log
# level as the most verbose, and --enable-mt=1 as off.
AC_DEFUN([_UCX_CHECK_VALUE], [
eval "ucx_value=\$$ucx_name"
AS_CASE([$ucx_name],
  [enable_logging],
    [ucx_allowed='yes no warn diag info debug trace trace_req trace_data trace_async trace_func trace_poll'],
  [enable_compiler_opt], [ucx_allowed='yes no 0 1 2 3 s g z fast'],
  [enable_stubs | enable_audit | enable_ccache], [ucx_allowed='yes no check'],
  [enable_option_checking], [ucx_allowed='yes no fatal warn'],
  [enable_shared | enable_static], [ucx_allowed='yes no'],
  [enable_*], [AS_IF([ucx_fn_has "$ucx_module_options" $ucx_name], [ucx_allowed='yes no check'],
                     [ucx_fn_has "$ucx_valued_options" $ucx_name], [ucx_allowed=],
                     [ucx_allowed='yes no'])],
  [ucx_allowed=])
if test -n "$ucx_allowed"; then
  AS_CASE([$ucx_value], ['' | *' '*], [false], [ucx_fn_has "$ucx_allowed" "$ucx_value"]) ||
    UCX_FAIL([bad value in $ucx_option], [Choose one of: $ucx_allowed.])
fi
])
