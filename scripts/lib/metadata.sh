# shellcheck shell=bash
# Writes the .pc files and the CMake package of the tree in $root.

# field FILE NAME
field() {
    sed -n "s/^$2: *//p" "$1"
}

# Prints the packages that a .pc file should require, under names that exist.
# UCX 1.22 requires ucx-mlx5, which is ucx-ib-mlx5.pc, and ucx-cuda, which is nothing.
repair_requires() {
    local name files result=()
    for name in ${1//,/ }; do
        if [[ $name == ucx-* && ! -f $pkgconfig/$name.pc ]]; then
            files=("$pkgconfig"/ucx-*-"${name#ucx-}".pc)
            ((${#files[@]})) || continue
            name=$(basename "${files[0]}" .pc)
        fi
        result+=("$name")
    done
    echo "${result[*]}"
}

# Rewrites one of UCX's other .pc files with the same paths as ucx.pc.
relocate_pc() {
    local line module=no old_prefix
    ! grep -q '^libdir *=.*/ucx$' "$1" || module=yes
    old_prefix=$(sed -n 's/^prefix *= *//p' "$1")
    while IFS= read -r line || [[ -n $line ]]; do
        case $line in
        prefix[\ =]*) line="prefix=$ucx_pc_prefix" ;;
        exec_prefix[\ =]*) line="exec_prefix=\${prefix}" ;;
        bindir[\ =]*) line="bindir=$ucx_pc_bindir" ;;
        includedir[\ =]*) line="includedir=$ucx_pc_includedir" ;;
        libdir[\ =]*/ucx) line="libdir=$ucx_pc_libdir/ucx" ;;
        libdir[\ =]*) line="libdir=$ucx_pc_libdir" ;;
        Cflags:*includedir*) [[ $line == *stubs* ]] || line="Cflags: ${STUB_CFLAGS:+$STUB_CFLAGS }${line#Cflags: }" ;;
        Requires.private:*) continue ;;
        Requires:*) line="Requires: $(repair_requires "${line#*:}")" ;;
        Libs.private:*-l*)
            # Pulls in what libucm.a needs while the linker is still reading libucs.a.
            [[ $1 != */ucx-ucs.pc || $line == *ucs_load_modules* ]] || line+=" -Wl,--undefined=ucs_load_modules"
            ;;
        esac
        [[ $line != Libs* || $old_prefix != /* ]] || line=${line//"-L$old_prefix/"/"-L\${prefix}/"}
        printf '%s\n' "$line"
    done <"$1"

    line=$(repair_requires "$(field "$1" Requires.private)")
    # A module's archive must come before the core's on the linker's line.
    if [[ $module == yes && -f $pkgconfig/ucx-uct.pc ]] && ! has "$line" ucx-uct; then
        [[ $1 != */ucx-@(rdmacm|ib-*).pc ]] || has "$line" ucx-ib || line+=" ucx-ib"
        line+=" ucx-uct"
    fi
    [[ -z $line ]] || echo "Requires.private: ${line# }"
}

# print_static_target NAME ARCHIVE PC-FILE TARGET...
print_static_target() {
    local items=("${@:4}") word
    [[ -f $root$ucx_libdir/$2 ]] || return 0
    if [[ -f $3 ]]; then
        for word in $(field "$3" Libs.private) $(field "$3" Requires.private); do
            case $word in
            -luc[stm]_* | *\$*) ;;
            -*) items+=("$word") ;;
            lib*) items+=("-l${word#lib}") ;;
            ucx-ib*) word=${word#ucx-} && items+=("ucx::${word//-/_}_static") ;;
            esac
        done
    fi
    echo "_ucx_import($1_static STATIC $2 ${items[*]})"
}

print_static_targets() {
    local module
    echo "# The archives, with the flags of UCX's .pc files. Read by ucx-targets.cmake."
    print_static_target ucm libucm.a '' ucx::ucs_static
    print_static_target ucs libucs.a "$pkgconfig/ucx-ucs.pc" ucx::ucm_static
    print_static_target uct libuct.a "$pkgconfig/ucx-uct.pc" ucx::ucs_static
    print_static_target ucp libucp.a "$pkgconfig/ucx.pc" ucx::uct_static
    for module in $ucx_modules; do
        [[ -f $pkgconfig/ucx-$module.pc ]] || continue
        print_static_target "${module//-/_}" "ucx/$(module_file "$module").a" "$pkgconfig/ucx-$module.pc" ucx::uct_static
    done
}

# UCX's .pc files omit libraries that its archives need, such as libnuma and libmlx5.
complete_static_libs() {
    local archive=$root$ucx_libdir/$2 pc=$pkgconfig/$1.pc
    [[ -f $archive && -f $pc ]] || return 0
    if ! grep -q -e "^Libs.private:.* $4\b" "$pc" && $NM -u "$archive" 2>/dev/null | grep " $3" >/dev/null; then
        sed -i "s/^Libs.private:.*/& $4/" "$pc"
    fi
}

write_metadata() {
    local file cmake=$root$ucx_libdir/cmake/ucx
    pkgconfig=$root$ucx_libdir/pkgconfig
    for file in "$pkgconfig"/ucx-*.pc; do
        relocate_pc "$file" >"$file.new"
        mv "$file.new" "$file"
    done
    complete_static_libs ucx-ucs libucs.a numa_ -lnuma
    complete_static_libs ucx-ib ucx/libuct_ib.a mlx5dv_ -lmlx5
    put 644 ucx.pc "$ucx_libdir/pkgconfig/ucx.pc"
    for file in "$work"/ucx-*.cmake; do
        put 644 "$file" "$ucx_libdir/cmake/ucx/${file##*/}"
    done
    [[ ! -f $root$ucx_libdir/libucs.a ]] || print_static_targets >"$cmake/ucx-static.cmake"
}
