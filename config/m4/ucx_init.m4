# UCX_INIT
# --------
# Sets ucx_kit, ucx_builddir and ucx_work (the private directory in the build directory).
AC_DEFUN([UCX_INIT], [
dnl This diversion runs before Autoconf reads the arguments, or writes config.log.
m4_divert_text([DEFAULTS], [ucx_outputs=`"\`dirname -- "$as_myself"\`/scripts/configure/begin" "$[]@"` || exit 1
eval "$ucx_outputs"])dnl
ucx_kit=`cd "$srcdir" && pwd`
ucx_builddir=`pwd -P`
ucx_work=$ucx_builddir/_ucx
dnl As in scripts/prelude.sh: the tools that configure runs change directories.
m4_foreach_w([name], [HOME TMPDIR XDG_CACHE_HOME],
  [AS_CASE([${]name[:-/}], [/*], [], [name=$ucx_builddir/$name])
])
ucx_notes=
ucx_warnings=
ucx_watched=
mkdir -p "$ucx_work" || UCX_FAIL([cannot write in $ucx_builddir], [Run configure in a directory of your own.])

dnl Without this file make refuses to run, so a failed configure cannot leave
dnl a mix of old and new settings.
AS_IF([test -f "$ucx_work/settings.sh"], [mv "$ucx_work/settings.sh" "$ucx_work/settings.old"])

# ucx_fn_call SCRIPT ARGUMENT...: runs it, and takes over the variables that it prints.
ucx_fn_call () {
  ucx_script=$ucx_kit/scripts/configure/$[]1
  shift
  ucx_outputs=`"$ucx_script" "$[]@"` || AS_EXIT([1])
  dnl A profile may name the source by a URL with a secret in it.
  printf '%s\n' "$ucx_outputs" | sed 's,://.*,://...,' >&AS_MESSAGE_LOG_FD
  eval "$ucx_outputs"
}
])

# UCX_CALL(SCRIPT, VARIABLE...)
# -----------------------------
# Runs scripts/configure/SCRIPT with those inputs. Its first lines name its outputs.
AC_DEFUN([UCX_CALL], [ucx_fn_call $1[]m4_foreach_w([name], [$2], [ name="$name"])])

# UCX_FAIL(CAUSE, REMEDY)
# -----------------------
AC_DEFUN([UCX_FAIL], [AC_MSG_ERROR([$1
$2])])

# UCX_NOTE(TEXT), UCX_WARN(TEXT)
# ------------------------------
# Add a line to the summary and the build record.
AC_DEFUN([UCX_NOTE], [ucx_notes="${ucx_notes}$1$as_nl"])
AC_DEFUN([UCX_WARN], [ucx_warnings="${ucx_warnings}$1$as_nl"])

# UCX_WATCH(PATH)
# ---------------
# Has make run configure again when that file changes.
AC_DEFUN([UCX_WATCH], [ucx_watched="${ucx_watched}$1$as_nl"])

# UCX_SUBST(VARIABLE...)
# ----------------------
# Substitutes them in the templates, and keeps them out of the makefiles.
AC_DEFUN([UCX_SUBST], [m4_foreach_w([name], [$1], [AC_SUBST(name)AM_SUBST_NOTMAKE(name)])])

# UCX_SAVE_SETTINGS
# -----------------
# Hands the variables that config/settings.sh lists to the scripts that make runs,
# and notes what they rest on.
AC_DEFUN([UCX_SAVE_SETTINGS], [
(export `awk '$[]1 == "declare" { print $[]2 }' "$ucx_kit/config/settings.sh"`
 "$ucx_kit/scripts/configure/save-settings" "$ucx_work") || AS_EXIT([1])
"$ucx_kit/scripts/build/describe-inputs" >"$ucx_work/inputs" && touch "$ucx_work/outdated" || AS_EXIT([1])
])

# UCX_SUMMARY
# -----------
AC_DEFUN([UCX_SUMMARY], [AS_IF([test "$silent" != yes], ["$ucx_kit/scripts/configure/summary" || AS_EXIT([1])])])
