# UCX_MODULES
# -----------
# Turns the wish for each line of config/modules.table (yes, no, check or a
# folder) into UCX's option, and stops early on a missing dependency.
AC_DEFUN([UCX_MODULES], [
UCX_SCRIPT([read-table]) modules name options needs header library where apt dnf >"$ucx_work/modules.table"
ucx_module_dirs=
ucx_left_out=
while read -r ucx_module ucx_names ucx_needs ucx_header ucx_library ucx_where ucx_apt ucx_dnf <&3; do
  AC_MSG_CHECKING([for module $ucx_module])
  ucx_problem=
  ucx_remedy="apt: $ucx_apt, dnf: $ucx_dnf"
  _UCX_MODULE_WISH
  if test $ucx_wish = no; then
    ucx_problem='turned off'
    ucx_remedy=
  elif test -z "$ucx_option" && test $ucx_module = numa; then
    ucx_problem="not needed: UCX $ucx_version reads the NUMA layout itself"
    ucx_remedy=
    ucx_wish=check
  elif test -z "$ucx_option"; then
    ucx_problem="not in UCX $ucx_version"
    ucx_remedy='a newer UCX, through --with-ucx-source'
  else
    for ucx_need in `echo "$ucx_needs" | tr ,- '  '`; do
      eval "test -z \"\$ucx_problem_$ucx_need\"" && continue
      ucx_problem="needs $ucx_need"
      test $ucx_wish != yes || eval "ucx_problem=\"\$ucx_problem: \$ucx_problem_$ucx_need\" ucx_remedy=\$ucx_remedy_$ucx_need"
    done
    test -n "$ucx_problem" || { _UCX_MODULE_PROBE }
  fi
  AC_MSG_RESULT([${ucx_problem:-yes}])
  test -z "$ucx_problem" || test $ucx_wish != yes ||
    UCX_FAIL([the module $ucx_module was asked for, but: $ucx_problem],
             [${ucx_remedy:+Install what it needs ($ucx_remedy), or }leave the module out with --without-$ucx_module.])
  _UCX_MODULE_OPTION
  eval "ucx_wish_$ucx_module=\$ucx_wish ucx_problem_$ucx_module=\$ucx_problem ucx_remedy_$ucx_module=\$ucx_remedy"
done 3<"$ucx_work/modules.table"

dnl UCX finds a JDK or Go by itself, and then builds over the network.
for ucx_name in with_java with_go; do
  if ucx_fn_has "$ucx_known_options" $ucx_name && ! ucx_fn_has "$ucx_options" $ucx_name; then
    ucx_fn_set $ucx_name no
  fi
done
UCX_SETTING([ucx_module_dirs])
])

# _UCX_MODULE_WISH
# ----------------
# Sets ucx_wish, ucx_option (this UCX's name for it, if any), and ucx_dir or,
# as --with-rocm allows, ucx_module_flags.
# The user's spelling beats the profile's, whichever name each uses.
AC_DEFUN([_UCX_MODULE_WISH], [
ucx_wish=check
ucx_option=
ucx_dir=
ucx_module_flags=
ucx_from_user=no
for ucx_name in `echo "$ucx_names" | tr , ' '`; do
  test -n "$ucx_option" || ! ucx_fn_has "$ucx_known_options" $ucx_name || ucx_option=$ucx_name
  ucx_fn_has "$ucx_options" $ucx_name || continue
  if ucx_fn_has "$ucx_user_options" $ucx_name; then
    eval "ucx_wish=\$$ucx_name"
    ucx_from_user=yes
  elif test $ucx_from_user = no; then
    eval "ucx_wish=\$$ucx_name"
  fi
  ucx_fn_drop $ucx_name
done
AS_CASE([$ucx_wish],
  [yes | no | check], [],
  [guess], [ucx_wish=check],
  [-[[IL]]*], [ucx_module_flags=$ucx_wish ucx_wish=yes],
  [ucx_dir=`cd "$ucx_wish" 2>/dev/null && test -n "$ucx_wish" && pwd` ||
     UCX_FAIL([bad value '$ucx_wish' for the module $ucx_module], [Give yes, no, check, or the folder it is installed in.])
   ucx_fn_check_path "the folder of $ucx_module" "$ucx_dir"
   ucx_wish=yes])
if test -z "$ucx_option" && test $ucx_wish = yes && test $ucx_from_user = no; then
  UCX_NOTE([dropped the profile's module $ucx_module: UCX $ucx_version has no such option])
  ucx_wish=check
fi
])

# _UCX_MODULE_PROBE
# -----------------
# Sets ucx_problem unless the module's header and library link. Linking, not
# just compiling, keeps the build machine's files out of a cross build.
AC_DEFUN([_UCX_MODULE_PROBE], [
if test $ucx_module = cuda; then
  ucx_dir=$ucx_cuda_dir
  test -n "$ucx_dir" || ucx_problem=${ucx_cuda_problem:-no CUDA toolkit found (set CUDA_HOME)}
  test -z "$ucx_cuda_problem" || ucx_remedy=$ucx_cuda_packages
fi
test "$ucx_needs" != verbs || test -n "$ucx_dir" || ucx_dir=$ucx_verbs_dir

ucx_flags=$ucx_module_flags
AS_CASE([$ucx_dir$ucx_flags:$ucx_where],
  [:/*], [test ! -d "$ucx_sysroot$ucx_where" || ucx_dir=$ucx_sysroot$ucx_where],
  [:pc=*], [ucx_flags=`env $ucx_target_env pkg-config --cflags --libs-only-L ${ucx_where@%:@pc=} 2>/dev/null`])
test -z "$ucx_dir" ||
  ucx_flags="-I$ucx_dir/include -I$ucx_dir/include/fuse3 -L$ucx_dir/lib64 -L$ucx_dir/lib -L$ucx_dir/lib64/stubs -L$ucx_dir/lib/stubs"
test $ucx_module != verbs || ucx_verbs_dir=$ucx_dir

if test -z "$ucx_problem"; then
  ucx_command="$ucx_cc $ucx_flags $ucx_CPPFLAGS -DPACKAGE -DFUSE_USE_VERSION=30 -D_FILE_OFFSET_BITS=64"
  ucx_program="@%:@include <$ucx_header>${as_nl}int main(void) { return 0; }"
  if ! ucx_fn_try c "$ucx_command -E" "$ucx_program"; then
    ucx_problem="$ucx_header not found${ucx_dir:+ in $ucx_dir}"
  elif test "$ucx_library" != -; then
    ucx_try_libs=`echo ",$ucx_library" | sed 's/,/ -l/g'`
    ucx_fn_try c "$ucx_command $ucx_LDFLAGS" 'int main(void) { return 0; }' ||
      ucx_problem="cannot link$ucx_try_libs for $host_cpu"
    ucx_try_libs=
  fi
fi
])

# _UCX_MODULE_OPTION
# ------------------
# Gives UCX its option. With "check" in a native build UCX may search further,
# in places of its own; in a cross build it would find the build machine's.
AC_DEFUN([_UCX_MODULE_OPTION], [
if test -z "$ucx_option"; then
  :
elif test -n "$ucx_module_flags"; then
  ucx_fn_set $ucx_option "$ucx_module_flags"
elif test -n "$ucx_problem"; then
  test $ucx_wish$ucx_cross = checkno && test $ucx_module != cuda || ucx_fn_set $ucx_option no
else
  test -z "$ucx_dir" || ucx_fn_has "/usr $ucx_module_dirs" "$ucx_dir" || ucx_module_dirs="$ucx_module_dirs $ucx_dir"
  dnl For these two UCX falls back to /usr, whatever the sysroot.
  AS_CASE([$ucx_module:$ucx_dir:$ucx_cross:$ucx_sysroot], [verbs::yes:?* | rdmacm::yes:?*], [ucx_dir=$ucx_sysroot/usr])
  AS_CASE([$ucx_option:$ucx_dir:$ucx_wish],
    [with_mlx5*:check | with_efa:*:check], [],
    [enable_*:yes | with_mlx5* | with_efa:*], [ucx_fn_set $ucx_option yes],
    [with_*:/*], [ucx_fn_set $ucx_option "$ucx_dir"],
    [*:yes], [ucx_fn_set $ucx_option yes])
fi
])

# UCX_CONFIRM_MODULES
# -------------------
# Holds each wish against what UCX's configure decided.
# Sets ucx_features (the table's names that are in) and ucx_left_out.
AC_DEFUN([UCX_CONFIRM_MODULES], [
ucx_features=
UCX_SCRIPT([read-table]) modules name module define >"$ucx_work/modules.table"
ucx_built=`UCX_SCRIPT([list-modules]) <"$ucx_config_h"`
while read -r ucx_module ucx_name ucx_define; do
  eval "ucx_wish=\$ucx_wish_$ucx_module ucx_problem=\$ucx_problem_$ucx_module ucx_remedy=\$ucx_remedy_$ucx_module"
  if ucx_fn_has "$ucx_built" $ucx_name ||
     { test $ucx_wish != no && grep -q "^@%:@define $ucx_define 1" "$ucx_config_h"; }; then
    test $ucx_wish != no ||
      UCX_FAIL([the module $ucx_module was turned off, yet UCX's configure kept it], [See $ucx_work/configure.log.])
    ucx_features="${ucx_features:+$ucx_features }$ucx_module"
  else
    test $ucx_wish != yes ||
      UCX_FAIL([the module $ucx_module was asked for, but UCX's configure left it out],
               [See $ucx_work/configure.log. A newer version of its dependency may help ($ucx_remedy).])
    ucx_left_out="$ucx_left_out$ucx_module|${ucx_problem:-refused by UCX, see _ucx/configure.log}|$ucx_remedy$as_nl"
  fi
done <"$ucx_work/modules.table"
UCX_SETTING([ucx_features ucx_left_out])
])
