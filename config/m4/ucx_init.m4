# UCX_INIT
# --------
# Defines the helpers that the other macros use.
# Sets ucx_work (the private folder in the build folder) and ucx_kit.
AC_DEFUN([UCX_INIT], [
ucx_kit=`cd "$srcdir" && pwd`
ucx_builddir=`pwd -P`
ucx_work=$ucx_builddir/_ucx
dnl As in scripts/lib/common.sh: the tools that configure runs change folders.
for ucx_name in HOME TMPDIR XDG_CACHE_HOME; do
  eval "case \${$ucx_name:-/} in /*) ;; *) $ucx_name=\$ucx_builddir/\$$ucx_name ;; esac"
done
ucx_notes=
ucx_warnings=
mkdir -p "$ucx_work" || UCX_FAIL([cannot write in $ucx_builddir], [Run configure in a folder of your own.])

dnl Without this file make refuses to run, so a failed configure cannot leave
dnl a mix of old and new settings.
test ! -f "$ucx_work/settings.sh" || mv "$ucx_work/settings.sh" "$ucx_work/settings.old"

# ucx_fn_has LIST WORD
ucx_fn_has () {
  case " $[]1 " in *" $[]2 "*) return 0 ;; esac
  return 1
}

# ucx_fn_quote TEXT: prints TEXT as one shell word.
ucx_fn_quote () {
  printf '%s\n' "$[]1" | sed "s/'/'\\\\''/g; 1s/^/'/; \$s/\$/'/"
}

# ucx_fn_relative FROM TO
ucx_fn_relative () {
  realpath -ms --relative-to="$[]1" "$[]2"
}
])

# UCX_FAIL(CAUSE, REMEDY)
# -----------------------
AC_DEFUN([UCX_FAIL], [AC_MSG_ERROR([$1
$2])])

# UCX_NOTE(TEXT), UCX_WARN(TEXT)
# ------------------------------
# Add a line to the summary and the build record.
AC_DEFUN([UCX_NOTE], [ucx_notes="${ucx_notes}$1$as_nl"])
AC_DEFUN([UCX_WARN], [ucx_warnings="${ucx_warnings}$1$as_nl"])

# UCX_SCRIPT(NAME)
# ----------------
# The command that runs scripts/NAME.
AC_DEFUN([UCX_SCRIPT], ["$ucx_kit/scripts/$1"])

# UCX_SETTING(VARIABLE...)
# ------------------------
# Hands shell variables to the scripts that make runs.
AC_DEFUN([UCX_SETTING], [m4_map_args_w([$1], [m4_set_add([ucx_settings], ], [)])])

# UCX_SAVE_SETTINGS
# -----------------
# Writes every UCX_SETTING to _ucx/settings.sh. An unchanged file keeps its
# time stamp, so that make has nothing to redo.
AC_DEFUN([UCX_SAVE_SETTINGS], [
UCX_SETTING([PACKAGE_VERSION ucx_kit ucx_builddir ucx_notes ucx_warnings])
for ucx_name in m4_set_contents([ucx_settings], [ ]); do
  eval "ucx_value=\$$ucx_name"
  printf '%s=' "$ucx_name"
  ucx_fn_quote "$ucx_value"
done >"$ucx_work/settings.new"
cmp -s "$ucx_work/settings.new" "$ucx_work/settings.old" ||
  cp "$ucx_work/settings.new" "$ucx_work/settings.old"
mv "$ucx_work/settings.old" "$ucx_work/settings.sh"
rm -f "$ucx_work/settings.new"
])

# UCX_SUMMARY
# -----------
AC_DEFUN([UCX_SUMMARY], [test "$silent" = yes || UCX_SCRIPT([summary]) || AS_EXIT([1])])
