# UCX_AUDIT
# ---------
# Decides whether ucx-audit is built. It runs on the build machine, so from
# here on CXX and its flags are the build machine's. Sets ucx_audit (yes or no),
# and chooses the ucx-audit that checks the build.
AC_DEFUN([UCX_AUDIT], [
_UCX_AUDIT_COMPILER
dnl src/Makefile.am reaches its files through this link, which is relative where the kit's path is.
AS_CASE([$srcdir], [/*], [ucx_way_to_kit=$srcdir], [ucx_way_to_kit=../$srcdir])
ln -sfn "$ucx_way_to_kit/src" "$ucx_work/programs" || AS_EXIT([1])
dnl For the same reason each unit has the same path in every build. AC_CONFIG_LINKS would destroy
dnl the units where the build directory is the source directory under another name.
if ! test "$srcdir/src/units" -ef src/units; then
  mkdir -p src/units && ln -sf "$ucx_kit"/src/units/*.cpp src/units || AS_EXIT([1])
fi

AS_IF([test "$enable_audit" = no && test "$enable_packaging" = yes], [UCX_FAIL([a package is always audited], [Drop --disable-audit.])])
ucx_audit=no ucx_zydis=no ucx_missing=
AS_CASE([$enable_audit], [no | external], [], [
  _UCX_AUDIT_LIBRARIES
  AS_IF([test -z "$ucx_missing"], [ucx_audit=yes])])
UCX_CALL([choose-auditor], [ucx_work ucx_mode ucx_audit ucx_zydis ucx_missing ucx_tuned ucx_cpu_demand ucx_cc
  enable_audit enable_packaging host_cpu PACKAGE_VERSION])

AC_SUBST([ucx_data_files], [`echo "$ucx_kit"/config/modules/*.conf "$ucx_kit"/config/profiles/*.conf`])

ucx_gtest=no
if test $ucx_audit = yes && $ucx_pkg_config --atleast-version=1.10 gtest_main; then
  ucx_gtest=yes
  dnl Its templates would otherwise warn of the tests' comparisons.
  AC_SUBST([GTEST_CFLAGS], [`$ucx_pkg_config --cflags gtest_main | sed 's/^-I/-isystem /; s/ -I/ -isystem /g'`])
  AC_SUBST([GTEST_LIBS], [`$ucx_pkg_config --libs gtest_main`])
fi
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CXXFLAGS], [-Werror])])
AS_IF([test -n "$ucx_ccache"], [CXX="$ucx_ccache $CXX"])
AM_CONDITIONAL([AUDIT], [test $ucx_audit = yes])
AM_CONDITIONAL([UNIT_TESTS], [test $ucx_gtest = yes])
])

# _UCX_AUDIT_COMPILER
# -------------------
# Sets CXX, its flags, AUDIT_AR and ucx_pkg_config to the build machine's.
AC_DEFUN([_UCX_AUDIT_COMPILER], [
ucx_pkg_config=${PKG_CONFIG-pkg-config}
AC_SUBST([AUDIT_AR], [$AR])
if test $ucx_cross = yes; then
  if test -z "$CXX_FOR_BUILD" && test -n "$CC_FOR_BUILD"; then
    CXX_FOR_BUILD=`echo "$CC_FOR_BUILD" | sed 's/gcc\(-[[0-9.]]*\)\{0,1\}$/g++\1/; s/clang\(-[[0-9.]]*\)\{0,1\}$/clang++\1/; s/cc$/c++/'`
  fi
  CXX=${CXX_FOR_BUILD:-c++}
  CXXFLAGS=$CXXFLAGS_FOR_BUILD
  CPPFLAGS=$CPPFLAGS_FOR_BUILD
  LDFLAGS=$LDFLAGS_FOR_BUILD
  LIBS=
  AUDIT_AR=${AR_FOR_BUILD:-ar}
  ucx_pkg_config="env -u PKG_CONFIG_LIBDIR -u PKG_CONFIG_SYSROOT_DIR -u PKG_CONFIG_PATH ${PKG_CONFIG_FOR_BUILD-pkg-config}"
elif test -z "$ac_test_CXXFLAGS"; then
  dnl src/Makefile.am has its own default.
  CXXFLAGS=
fi
])

# _UCX_AUDIT_LIBRARIES
# --------------------
# Holds this machine against config/libraries.table. Sets AUDIT_CFLAGS, AUDIT_LIBS, ucx_zydis, and for
# 'make tools' ucx_tools_cxx and ucx_tools_libs. Lists what is absent or too old in ucx_missing.
AC_DEFUN([_UCX_AUDIT_LIBRARIES], [
AC_MSG_CHECKING([for ucx-audit's libraries])
ucx_pc_names=
ucx_source='@%:@if defined __clang__ ? __clang_major__ < 10 : __GNUC__ < 8
ucxkit_lacks "GCC 8 or Clang 10"
@%:@endif'
while read ucx_name ucx_least ucx_kind ucx_header ucx_condition; do
  AS_CASE([$ucx_name], ['@%:@'* | library], [continue])
  dnl One that is only headers may have no .pc file.
  if $ucx_pkg_config --exists $ucx_name 2>/dev/null; then
    ucx_pc_names="$ucx_pc_names $ucx_name"
  elif test $ucx_kind = linked; then
    ucx_condition=0
  fi
  ucx_source="$ucx_source
@%:@if __has_include(<$ucx_header>)
@%:@include <$ucx_header>
@%:@endif
@%:@if !__has_include(<$ucx_header>) || !($ucx_condition)
ucxkit_lacks \"$ucx_name $ucx_least\"
@%:@endif"
done <"$ucx_kit/config/libraries.table"
AC_SUBST([AUDIT_CFLAGS], [`$ucx_pkg_config --cflags $ucx_pc_names 2>/dev/null`])
AC_SUBST([AUDIT_LIBS], [`$ucx_pkg_config --libs $ucx_pc_names 2>/dev/null`])
ucx_tools_cxx="$CXX -std=c++17 $AUDIT_CFLAGS $CPPFLAGS $LDFLAGS"
ucx_tools_libs=`$ucx_pkg_config --static --libs $ucx_pc_names 2>/dev/null`

ucx_missing=`printf '%s\n' "$ucx_source" | eval "$CXX -std=c++17 $AUDIT_CFLAGS $CPPFLAGS -E -x c++ -" 2>&AS_MESSAGE_LOG_FD |
  awk -F'"' '/^ucxkit_lacks / { printf "%s%s", count++ ? ", " : "", $[]2 }'`
AS_IF([test -n "$ucx_missing"], [ucx_missing="$ucx_missing, or later"], [_UCX_AUDIT_LINK])
AS_IF([test -z "$ucx_missing"], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([missing $ucx_missing])])
])

# _UCX_AUDIT_LINK
# ---------------
# Sets ucx_missing unless a program links with all the libraries, and starts. Usually the first try does.
# Not every distribution has Zydis 4, which only the check of x86 instructions needs.
# GCC 8 keeps <filesystem> in a library of its own, which must be tried first: a newer
# libstdc++ has the same symbols with another layout, so the program would link and then crash.
AC_DEFUN([_UCX_AUDIT_LINK], [
ucx_source='@%:@ifdef HAVE_ZYDIS
@%:@include <Zydis/Zydis.h>
auto decode = ZydisDecoderDecodeInstruction;
@%:@endif
static_assert(__cplusplus >= 201703);
@%:@if __has_include(<filesystem>)
int main() {}
@%:@endif'
ucx_missing='a C++17 compiler whose programs link its libraries and start (see config.log)'
for ucx_filesystem_libs in -lstdc++fs ''; do
  for ucx_zydis_libs in -lZydis ''; do
    ucx_defines=${ucx_zydis_libs:+-DHAVE_ZYDIS}
    ucx_try_libs="-Wl,--no-as-needed $AUDIT_LIBS $ucx_zydis_libs $ucx_filesystem_libs && ./conftest.out"
    if ucx_fn_try cc "$ucx_tools_cxx $ucx_defines" "$ucx_source"; then
      ucx_missing= AUDIT_CFLAGS="$AUDIT_CFLAGS $ucx_defines" AUDIT_LIBS="$AUDIT_LIBS $ucx_zydis_libs"
      AC_SUBST([FILESYSTEM_LIBS], [$ucx_filesystem_libs])
      AS_IF([test -n "$ucx_zydis_libs"], [ucx_zydis=yes])
      break 2
    fi
  done
done
ucx_try_libs=
])
