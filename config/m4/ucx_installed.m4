# UCX_FIND_INSTALLED
# ------------------
# Finds the UCX that --with-ucx names. Sets ucx_from_{prefix,libdir,includedir}.
# When that is also the prefix, libdir follows it to lib64 or multiarch.
AC_DEFUN([UCX_FIND_INSTALLED], [
ucx_from_prefix=`cd "$with_ucx" 2>/dev/null && pwd` ||
  UCX_FAIL([--with-ucx: $with_ucx is not a folder], [Give the prefix that UCX is installed in.])
ucx_fn_check_path --with-ucx "$ucx_from_prefix"
ucx_fn_check_outside_work --with-ucx "$ucx_from_prefix"
ucx_from_libdir=
for ucx_dir in lib64 lib lib/`uname -m`-linux-gnu "$ucx_from_prefix"/lib/*-linux-*; do
  ucx_dir=$ucx_from_prefix/${ucx_dir@%:@"$ucx_from_prefix"/}
  if test -f "$ucx_dir/pkgconfig/ucx.pc" && test ! -h "$ucx_dir"; then
    ucx_from_libdir=$ucx_dir
    break
  fi
done
ucx_from_includedir=$ucx_from_prefix/include
test -n "$ucx_from_libdir" && test -f "$ucx_from_includedir/uct/api/version.h" ||
  UCX_FAIL([--with-ucx: $ucx_from_prefix lacks UCX's ucx.pc or headers],
           [Give the prefix of a UCX with its development files (apt: libucx-dev, dnf: ucx-devel).])

ucx_in_place=no
if test "`realpath -m "$prefix"`" = "`realpath "$ucx_from_prefix"`"; then
  ucx_in_place=yes
  test "$libdir" != '${exec_prefix}/lib' || libdir='${exec_prefix}'${ucx_from_libdir@%:@"$ucx_from_prefix"}
fi
UCX_SETTING([ucx_from_prefix ucx_from_libdir ucx_from_includedir ucx_in_place enable_ucx_copy])
])

# UCX_INSTALLED
# -------------
# Learns the version, switches and modules of that UCX. Sets what UCX_SOURCE
# and UCX_RUN_CONFIGURE set for a build.
AC_DEFUN([UCX_INSTALLED], [
UCX_SCRIPT([describe-installed]) "$ucx_work" "$ucx_from_prefix" "$ucx_from_libdir" "$READELF" || AS_EXIT([1])
. "$ucx_work/source.sh"
ucx_headers=$ucx_from_includedir
for ucx_file in "$ucx_from_libdir"/libucp*.so*; do
  test -e "$ucx_file" || ucx_shared=no
done
ucx_config_h=$ucx_work/installed/config.h
ucx_original_pc=$ucx_work/installed/ucx.pc
ucx_distcheck_source=--with-ucx=$ucx_from_prefix
])
