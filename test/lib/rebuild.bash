# shellcheck shell=bash
# Edits the stand-in's source in each way, and holds the incremental install against a clean one.
# shellcheck source=test/lib/lean.bash
. "${BASH_SOURCE[0]%/*}/lean.bash"
# shellcheck source=test/lib/seeded.bash
. "${BASH_SOURCE[0]%/*}/seeded.bash"

export SOURCE_DATE_EPOCH=1700000000 CONFIG_SHELL=/bin/sh

# make's first step, in the build directory that we are in. It says why configure must run again, if so.
refresh() {
    "$kit/scripts/build/refresh" 2>&1
}

calls_for_configure() {
    contains "$(refresh)" 'so configure runs again'
}

# Each of these files holds a mark, such as MARK_c_0, that reaches the install.
declare -gA marked_file=([c]=source/src/ucs/marks.c [cc]=source/src/tools/perftest.cc [h]=source/src/ucs/marks.h
    [inl]=source/src/ucs/marks.inl [S]=source/src/ucs/marks_asm.S [module]=source/src/modules/module.c
    [api]=source/src/ucp/api/ucp.h [data]=source/ucx.conf [in]=source/src/uct/api/version.h.in
    [am]=source/src/ucs/Makefile.am [ac]=source/configure.ac [m4]=source/config/m4/marks.m4 [outside]='my headers/vendor/v.h')

mark_stand_in() {
    local kind
    cp -a "$stand_in" source && mkdir -p 'my headers/vendor' || return
    for kind in h inl outside; do echo "#define FROM_$kind \"MARK_${kind}_0\"" >"${marked_file[$kind]}"; done
    for kind in api in; do echo "/* MARK_${kind}_0 */" >>"${marked_file[$kind]}"; done
    for kind in cc module; do echo "__attribute__((used)) static const char mark[] = \"MARK_${kind}_0\";" >>"${marked_file[$kind]}"; done
    echo '# MARK_data_0' >>source/ucx.conf
    printf '%s\n' '#include "marks.inl"' '.section .rodata' '.ascii "MARK_S_0", FROM_inl' '.section .note.GNU-stack,"",%progbits' >"${marked_file[S]}"
    printf '%s\n' '#include "config.h"' '#include "marks.h"' '#include <vendor/v.h>' \
        '#if __has_include("optional.h")' '#include "optional.h"' '#endif' \
        'const char *const marks[] = {"MARK_c_0", FROM_h, FROM_outside, FROM_am, FROM_ac, FROM_m4};' >"${marked_file[c]}"
    printf '%s\n' 'libucs_la_SOURCES += marks.c marks_asm.S' "libucs_la_CFLAGS += -DFROM_am='\"MARK_am_0\"'" >>"${marked_file[am]}"
    echo 'AC_DEFUN([MARKS], [AC_DEFINE([FROM_m4], ["MARK_m4_0"], [A mark])])' >"${marked_file[m4]}"
    sed -i 's/^AC_PROG_CC$/&\nAM_PROG_AS\nMARKS\nAC_DEFINE([FROM_ac], ["MARK_ac_0"], [A mark])/' source/configure.ac
    autoreconf --install source && rm -r source/autom4te.cache
}

# edit KIND NUMBER: renumbers that mark. A header or a source comes with the mark, or goes if it is there.
edit() {
    local file mark=MARK_$1_$2
    case $1 in
    header) file=source/src/ucs/optional.h ;;
    source) file=source/src/ucs/added.c ;;
    *)
        sed -i "s/MARK_$1_[0-9]*/$mark/" "${marked_file[$1]}"
        # As a package manager or a backup would. A clean build can tell an edit of Autoconf's inputs only by its time.
        if [[ $1 != @(ac|am|m4) ]] && ((RANDOM % 2)); then touch -d 2001-01-01 "${marked_file[$1]}"; fi
        return
        ;;
    esac
    if [[ -e $file ]]; then
        rm "$file"
        if [[ $1 == source ]]; then sed -i '/added\.c/d' "${marked_file[am]}"; fi
    else
        echo "const char $1_mark[] = \"$mark\";" >"$file"
        if [[ $1 == source ]]; then echo 'libucs_la_SOURCES += added.c' >>"${marked_file[am]}"; fi
    fi
}

installed_marks() {
    grep -rhaoE "MARK_$1_[0-9]+" incremental/root | sort -u
}

# install_from DIRECTORY [OPTION...]: installs into DIRECTORY/root, after a configure if DIRECTORY is new.
install_from() {
    if [[ ! -d $1 ]]; then
        mkdir "$1"
        env -C "$1" "$kit/configure" --quiet --with-ucx-source=../source --prefix=/opt/ucx "${lean[@]}" \
            "CPPFLAGS='-I$PWD/my headers'" "${@:2}" || return
    fi
    make --silent -C "$1" install DESTDIR="$PWD/$1/root"
}

# start_marked_build OPTION...
start_marked_build() {
    use_stand_in
    mark_stand_in
    install_from incremental "$@"
    start_drawing 1
}

# equals_clean_install OPTION...
equals_clean_install() {
    rm -rf clean
    CCACHE_DISABLE=1 install_from clean "$@" && diff -r --no-dereference {incremental,clean}/root
}
