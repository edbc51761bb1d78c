# UCX_PROFILE
# -----------
# Reads the profile, whose options are defaults for those the user left out.
# Sets ucx_profile (its name) and ucx_profile_{CFLAGS,CXXFLAGS,CPPFLAGS,LDFLAGS}.
AC_DEFUN([UCX_PROFILE], [
AS_CASE([${with_profile-unset}:$enable_debug],
  [unset:yes], [with_profile=debug],
  [unset:*], [with_profile=release],
  [yes:* | no:* | :*], [UCX_FAIL([--with-profile needs a value], [Write --with-profile=NAME or --with-profile=FILE.])])

UCX_SCRIPT([read-profile]) "$with_profile" >"$ucx_work/profile" || AS_EXIT([1])
ucx_profile_files=
ucx_profile_modified=
while read -r ucx_name ucx_value; do
  case $ucx_name in
    name) ucx_profile=$ucx_value ;;
    warning) test $ucx_mode = installed || UCX_WARN([$ucx_value]) ;;
    file) ucx_profile_files="$ucx_profile_files $ucx_value" ;;
    CC | CXX)
      dnl In a package build the profile holds the user's choice, and the environment the distribution's.
      eval "test -z \"\$$ucx_name\"" || test "$enable_packaging" = yes && eval "$ucx_name=\$ucx_value" ;;
    *FLAGS) eval "ucx_profile_$ucx_name=\"\${ucx_profile_$ucx_name:+\$ucx_profile_$ucx_name }\$ucx_value\"" ;;
    *)
      if ! ucx_fn_has "$ucx_user_options" $ucx_name; then
        ucx_fn_set $ucx_name "$ucx_value"
      elif test "${ucx_value@%:@/}" != "$ucx_value"; then
        dnl A bare --with-cuda keeps the profile's folder.
        eval "test \"\$$ucx_name\" != yes" || ucx_fn_set $ucx_name "$ucx_value"
      elif ucx_fn_has "enable_assertions enable_params_check enable_logging enable_debug" $ucx_name; then
        eval "test \"\$$ucx_name\" = \"\$ucx_value\"" || ucx_profile_modified=yes
      fi ;;
  esac
done <"$ucx_work/profile"

dnl A build with assertions on must not call itself "release".
test -z "$ucx_profile_modified" || ucx_profile=${ucx_profile%-modified}-modified

AC_SUBST([CONFIG_STATUS_DEPENDENCIES], [$ucx_profile_files])
UCX_SETTING([ucx_profile ucx_profile_CFLAGS ucx_profile_CXXFLAGS ucx_profile_CPPFLAGS ucx_profile_LDFLAGS])
])
