# shellcheck shell=sh
# What Autoconf and Libtool would find with any compiler that the tests use. The probes are slow.
# The stand-in's configure reads this file, and a test may give it to the kit's as CONFIG_SITE.
for header in stdio stdlib string inttypes stdint strings sys_stat sys_types unistd dlfcn; do
    eval "ac_cv_header_${header}_h=yes"
done
ac_cv_objext=o ac_cv_c_compiler_gnu=yes ac_cv_cxx_compiler_gnu=yes ac_cv_prog_cc_g=yes ac_cv_prog_cxx_g=yes
ac_cv_prog_cc_c11='' ac_cv_prog_cxx_cxx11=''
am_cv_prog_cc_c_o=yes am_cv_ar_interface=ar am_cv_CC_dependencies_compiler_type=gcc3 am_cv_CXX_dependencies_compiler_type=gcc3
lt_cv_nm_interface='BSD nm' lt_cv_ar_at_file=@ lt_cv_prog_compiler_rtti_exceptions=no lt_cv_path_mainfest_tool=no
lt_cv_prog_compiler_pic_works=yes lt_cv_prog_compiler_static_works=yes lt_cv_prog_compiler_c_o=yes
lt_cv_prog_compiler_pic_works_CXX=yes lt_cv_prog_compiler_static_works_CXX=yes lt_cv_prog_compiler_c_o_CXX=yes
lt_cv_archive_cmds_need_lc=no lt_cv_shlibpath_overrides_runpath=yes
