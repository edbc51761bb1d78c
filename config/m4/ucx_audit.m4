# UCX_AUDIT
# ---------
# Decides whether ucx-audit is built. It runs on the build machine, so from
# here on CXX and its flags are the build machine's. Sets ucx_audit (yes or no).
AC_DEFUN([UCX_AUDIT], [
ucx_pkg_config=${PKG_CONFIG-pkg-config}
if test $ucx_cross = yes; then
  if test -z "$CXX_FOR_BUILD" && test -n "$CC_FOR_BUILD"; then
    CXX_FOR_BUILD=`echo "$CC_FOR_BUILD" | sed 's/gcc\(-[[0-9.]]*\)\{0,1\}$/g++\1/; s/clang\(-[[0-9.]]*\)\{0,1\}$/clang++\1/; s/cc$/c++/'`
  fi
  CXX=${CXX_FOR_BUILD:-c++}
  CXXFLAGS=$CXXFLAGS_FOR_BUILD
  CPPFLAGS=$CPPFLAGS_FOR_BUILD
  LDFLAGS=$LDFLAGS_FOR_BUILD
  LIBS=
  ucx_pkg_config="env -u PKG_CONFIG_LIBDIR -u PKG_CONFIG_SYSROOT_DIR -u PKG_CONFIG_PATH ${PKG_CONFIG_FOR_BUILD-pkg-config}"
elif test -z "$ac_test_CXXFLAGS"; then
  dnl src/Makefile.am has its own default.
  CXXFLAGS=
fi
dnl src/Makefile.am reaches its files through this link, which is relative where the kit's path is.
AS_CASE([$srcdir], [/*], [ucx_way_to_kit=$srcdir], [ucx_way_to_kit=../$srcdir])
ln -sfn "$ucx_way_to_kit/src" "$ucx_work/programs" || AS_EXIT([1])
dnl For the same reason each unit has the same path in every build.
m4_foreach_w([unit], m4_esyscmd_s([echo src/units/*.cpp]), [AC_CONFIG_LINKS(unit:unit)])

AS_CASE([$enable_packaging:$enable_audit], [yes:no], [UCX_FAIL([a package is always audited], [Drop --disable-audit.])])
ucx_audit=no
AS_IF([test "$enable_audit" = no],
  [UCX_WARN([--disable-audit: NOTHING WILL BE VERIFIED])],
  [_UCX_AUDIT_LIBRARIES
   AS_IF([test -z "$ucx_missing"], [ucx_audit=yes
          _UCX_ZYDIS],
         [test "$enable_audit" = yes || test "$enable_packaging" = yes || test "$ucx_tuned" = yes],
         [UCX_FAIL([ucx-audit is needed, and lacks:$ucx_missing], [Run contrib/install-deps.])],
         [UCX_WARN([NOTHING WILL BE VERIFIED: ucx-audit lacks$ucx_missing (run contrib/install-deps)])])])

AC_SUBST([ucx_data_files], [`echo "$ucx_kit"/config/modules/*.conf "$ucx_kit"/config/profiles/*.conf`])

ucx_gtest=no
if test $ucx_audit = yes && $ucx_pkg_config --exists gtest_main; then
  ucx_gtest=yes
  AC_SUBST([GTEST_CFLAGS], [`$ucx_pkg_config --cflags gtest_main`])
  AC_SUBST([GTEST_LIBS], [`$ucx_pkg_config --libs gtest_main`])
fi
test "$enable_werror" != yes || AC_SUBST([WERROR_CXXFLAGS], [-Werror])
test -z "$ucx_ccache" || CXX="$ucx_ccache $CXX"
AM_CONDITIONAL([AUDIT], [test $ucx_audit = yes])
AM_CONDITIONAL([UNIT_TESTS], [test $ucx_gtest = yes])
])

# _UCX_AUDIT_LIBRARIES
# --------------------
# Sets AUDIT_CFLAGS and AUDIT_LIBS, and lists what is absent in ucx_missing.
AC_DEFUN([_UCX_AUDIT_LIBRARIES], [
AC_MSG_CHECKING([for ucx-audit's libraries])
ucx_missing=
for ucx_pair in libelf:libelf.h libdw:elfutils/libdwfl.h libarchive:archive.h zlib:zlib.h \
                fmt:fmt/format.h CLI11:CLI/Version.hpp nlohmann_json:nlohmann/json_fwd.hpp; do
  ucx_name=${ucx_pair%:*}
  if $ucx_pkg_config --exists $ucx_name 2>/dev/null; then
    AUDIT_CFLAGS="$AUDIT_CFLAGS `$ucx_pkg_config --cflags $ucx_name`"
    AUDIT_LIBS="$AUDIT_LIBS `$ucx_pkg_config --libs $ucx_name`"
  elif test $ucx_name != CLI11 && test $ucx_name != nlohmann_json; then
    ucx_missing="$ucx_missing $ucx_name"
    continue
  fi
  ucx_fn_try cc "$CXX -std=c++17 $AUDIT_CFLAGS $CPPFLAGS -E" "@%:@include <${ucx_pair@%:@*:}>" ||
    ucx_missing="$ucx_missing $ucx_name"
done
if test -z "$ucx_missing"; then
  ucx_missing=" a C++17 compiler that links its libraries (see config.log)"
  dnl GCC 8 keeps <filesystem> in a library of its own, which must be tried first: a newer
  dnl libstdc++ has the same symbols with another layout, so the program would link and then crash.
  for ucx_try_libs in "$AUDIT_LIBS -lstdc++fs" "$AUDIT_LIBS"; do
    if UCX_TRY([cc], [$CXX -std=c++17 $LDFLAGS], [@%:@include <filesystem>
int main() { return std::filesystem::exists("."); }]); then
      AUDIT_LIBS=$ucx_try_libs
      ucx_missing=
      break
    fi
  done
  ucx_try_libs=
fi
AC_MSG_RESULT([${ucx_missing:+missing}${ucx_missing:-yes}])
AC_SUBST([AUDIT_CFLAGS])
AC_SUBST([AUDIT_LIBS])
])

# _UCX_ZYDIS
# ----------
# Not every distribution has Zydis 4. Only the check of x86 instructions needs it.
AC_DEFUN([_UCX_ZYDIS], [
ucx_try_libs=-lZydis
if UCX_TRY([cc], [$CXX $CPPFLAGS $LDFLAGS], [@%:@include <Zydis/Zydis.h>
int main() { return ZydisDecoderDecodeInstruction(nullptr, nullptr, nullptr, 0, nullptr); }]); then
  AUDIT_CFLAGS="$AUDIT_CFLAGS -DHAVE_ZYDIS"
  AUDIT_LIBS="$AUDIT_LIBS -lZydis"
elif test "$host_cpu" = x86_64; then
  ucx_cpu_demand=
  UCX_WARN([the CPU baseline will not be verified: ucx-audit lacks Zydis 4 (apt: libzydis-dev, dnf: zydis-devel)])
fi
ucx_try_libs=
])
