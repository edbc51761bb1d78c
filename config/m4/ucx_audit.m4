# UCX_AUDIT
# ---------
# Decides whether ucx-audit is built. It runs on the build machine, so from
# here on CXX and its flags are the build machine's. Sets ucx_audit (yes or no).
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

AS_CASE([$enable_packaging:$enable_audit], [yes:no], [UCX_FAIL([a package is always audited], [Drop --disable-audit.])])
ucx_audit=no
AS_IF([test "$enable_audit" = no],
  [UCX_WARN([--disable-audit: NOTHING WILL BE VERIFIED])],
  [_UCX_AUDIT_LIBRARIES
   AS_IF([test -z "$ucx_missing"], [ucx_audit=yes],
         [test "$enable_audit" = yes || test "$enable_packaging" = yes || test "$ucx_tuned" = yes],
         [UCX_FAIL([ucx-audit is needed, and lacks:$ucx_missing], [Run contrib/install-deps.])],
         [UCX_WARN([NOTHING WILL BE VERIFIED: ucx-audit lacks$ucx_missing (run contrib/install-deps)])])])
if test $ucx_audit = yes && test $ucx_zydis = no && test "$host_cpu" = x86_64; then
  ucx_cpu_demand=
  UCX_WARN([the CPU baseline will not be verified: ucx-audit lacks Zydis 4 (apt: libzydis-dev, dnf: zydis-devel)])
fi

AC_SUBST([ucx_data_files], [`echo "$ucx_kit"/config/modules/*.conf "$ucx_kit"/config/profiles/*.conf`])

ucx_gtest=no
if test $ucx_audit = yes && $ucx_pkg_config --exists gtest_main; then
  ucx_gtest=yes
  AC_SUBST([GTEST_CFLAGS], [`$ucx_pkg_config --cflags gtest_main`])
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
# Sets AUDIT_CFLAGS, AUDIT_LIBS and ucx_zydis, and lists what is absent in ucx_missing.
AC_DEFUN([_UCX_AUDIT_LIBRARIES], [
AC_MSG_CHECKING([for ucx-audit's libraries])
ucx_libraries='libelf:libelf.h libdw:elfutils/libdwfl.h libarchive:archive.h zlib:zlib.h libcrypto:openssl/evp.h
  fmt:fmt/format.h CLI11:CLI/CLI.hpp nlohmann_json:nlohmann/json.hpp'
ucx_missing= ucx_pc_names= ucx_audit_headers=filesystem
for ucx_library in $ucx_libraries; do
  ucx_name=${ucx_library%:*}
  ucx_audit_headers="$ucx_audit_headers ${ucx_library@%:@*:}"
  dnl The two that are only headers may have no .pc file.
  if $ucx_pkg_config --exists $ucx_name 2>/dev/null; then
    ucx_pc_names="$ucx_pc_names $ucx_name"
  elif test $ucx_name != CLI11 && test $ucx_name != nlohmann_json; then
    ucx_missing="$ucx_missing $ucx_name"
  fi
done
AC_SUBST([AUDIT_CFLAGS], [`$ucx_pkg_config --cflags $ucx_pc_names 2>/dev/null`])
AC_SUBST([AUDIT_LIBS], [`$ucx_pkg_config --libs $ucx_pc_names 2>/dev/null`])

# ucx_fn_demand_headers HEADER...: prints source that fails without one of them, and is quick to compile.
ucx_fn_demand_headers () {
  printf '@%:@if !__has_include(<%s>)\n@%:@error a header is missing\n@%:@endif\n' "$[]@"
}
ucx_linked=no
AS_IF([test -z "$ucx_missing"], [_UCX_AUDIT_LINK])
if test $ucx_linked = no; then
  for ucx_library in $ucx_libraries; do
    AS_CASE(["$ucx_missing "], [*" ${ucx_library%:*} "*], [continue])
    ucx_source=`ucx_fn_demand_headers ${ucx_library@%:@*:}`
    if ! ucx_fn_try cc "$CXX -std=c++17 $AUDIT_CFLAGS $CPPFLAGS -E" "$ucx_source"; then
      ucx_missing="$ucx_missing ${ucx_library%:*}"
    fi
  done
  ucx_missing=${ucx_missing:-" a C++17 compiler that links its libraries (see config.log)"}
fi
AS_IF([test $ucx_linked = yes], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([missing$ucx_missing])])
])

# _UCX_AUDIT_LINK
# ---------------
# Sets ucx_linked to yes if a program finds ucx_audit_headers and links. Usually the first try does.
# Not every distribution has Zydis 4, which only the check of x86 instructions needs.
# GCC 8 keeps <filesystem> in a library of its own, which must be tried first: a newer
# libstdc++ has the same symbols with another layout, so the program would link and then crash.
AC_DEFUN([_UCX_AUDIT_LINK], [
ucx_source=`ucx_fn_demand_headers $ucx_audit_headers`'
@%:@ifdef HAVE_ZYDIS
@%:@include <Zydis/Zydis.h>
auto decode = ZydisDecoderDecodeInstruction;
@%:@endif
static_assert(__cplusplus >= 201703);
int main() {}'
for ucx_optional_libs in '-lZydis -lstdc++fs' -lstdc++fs -lZydis ''; do
  AS_CASE([$ucx_optional_libs], [*Zydis*], [ucx_zydis=yes ucx_defines=-DHAVE_ZYDIS], [ucx_zydis=no ucx_defines=])
  ucx_try_libs="$AUDIT_LIBS $ucx_optional_libs"
  if ucx_fn_try cc "$CXX -std=c++17 $AUDIT_CFLAGS $ucx_defines $CPPFLAGS $LDFLAGS" "$ucx_source"; then
    ucx_linked=yes AUDIT_CFLAGS="$AUDIT_CFLAGS $ucx_defines" AUDIT_LIBS=$ucx_try_libs
    break
  fi
done
ucx_try_libs=
])
