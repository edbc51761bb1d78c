#!/usr/bin/env bats
# A path is text, whatever it holds. Run as a user who is not root.
. "$BATS_TEST_DIRNAME/../lib/lean.bash"
. "$BATS_TEST_DIRNAME/../lib/install.bash"

# shellcheck disable=SC2016
odd_names=("my place it's größe" 'm* [y]? "b a\1&b\n `touch ran`;touch ran' '-x:b,c%#=d')

# Files that a path, split at its space or taken as a pattern, would lead to.
lay_bait() {
    write "$home/my/precious" bait
    write "$home/m/precious" bait
}

bait_is_whole() {
    same "$(cat my/precious m/precious | xargs)" 'bait bait'
    prints_nothing find . -name ran
}

# overlay DIRECTORY OPTION...: configures there for conda-forge's UCX.
overlay() {
    conda_ucx 1.18.1
    conf "$1" "$known_answers" --with-ucx="$conda" "${@:2}"
}

@test "DESTDIR and prefix= may be relative and new, and hold anything that make passes on; other directories are refused by name" {
    lay_bait
    overlay . --enable-ucx-copy --prefix=/opt/ucx
    for name in "${odd_names[@]}"; do
        mk . install DESTDIR="$name"
        diff -r --exclude={manifest,etc} _ucx/stage "./$name"
        contains "$(mk . installcheck DESTDIR="$name")" 'all intact'
        mk . uninstall DESTDIR="$home/$name/"
        is_empty "./$name/opt/ucx"
    done
    # shellcheck disable=SC2016
    name='$(touch ran)$x'
    DESTDIR=$name mk . install
    [[ -f $name/opt/ucx/bin/ucx_info ]]
    # shellcheck disable=SC2088
    mk . install DESTDIR='~/tilde'
    [[ -f tilde/opt/ucx/bin/ucx_info ]]
    run -2 mk . install DESTDIR=$'a\tb'
    contains "$output" 'DESTDIR holds a line break, a tab'

    mk . install prefix="it's here"
    contains "$(mk . installcheck prefix="it's here")" 'all intact'
    for name in bindir libdir includedir datadir sysconfdir mandir; do
        run -2 mk . install prefix="$P" "$name=$home/elsewhere"
        contains "$output" "another $name"
    done
    [[ ! -e $P && ! -e elsewhere ]]
    bait_is_whole
}

@test "under DESTDIR, installcheck runs this UCX and not the system's, whatever the directories" {
    overlay . --enable-ucx-copy --prefix=/
    mk . install DESTDIR=root
    contains "$(mk . installcheck DESTDIR=root)" 'UCX 1.18.1: '
    mk . uninstall DESTDIR=root
    is_empty root
}

@test "HOME, XDG_CACHE_HOME and TMPDIR may be relative or odd" {
    lay_bait
    use_stand_in
    tar -C "$scratch" -czf ucx.tar.gz stand-in-1.22
    hash=$(sha256sum <ucx.tar.gz | cut -c-64)
    for name in "${odd_names[@]}"; do
        for variable in HOME XDG_CACHE_HOME; do
            rm -rf work "./$name"
            user mkdir work "./$name"
            user env XDG_CACHE_HOME= "$variable=$name" "TMPDIR=$name" "$kit/scripts/configure/get-source" \
                ucx_work="$home/work" with_ucx_source="file://$home/ucx.tar.gz" with_ucx_sha256="$hash"
            [[ -x work/src/configure && -n $(find "./$name" -path '*/ucxkit/*' -name ucx.tar.gz) ]]
        done
    done
    user mkdir "my t'\"*"
    user env XDG_CACHE_HOME="my c'*" TMPDIR="my t'\"*" "$kit/configure" "${lean[@]}" \
        --with-ucx-source="file://$home/ucx.tar.gz" --with-ucx-sha256="$hash"
    [[ -f _ucx/obj/config.h && -d "my c'*/ucxkit" ]]
    bait_is_whole
}

@test "with a relative cache and TMPDIR, the distribution's UCX is fetched, patched and bootstrapped" {
    require dpkg-source
    lay_bait
    user mkdir work "my t'\"*"
    user env XDG_CACHE_HOME="my c'*" TMPDIR="my t'\"*" "$kit/scripts/configure/get-source" ucx_work="$home/work" with_ucx_source= with_ucx_sha256=
    [[ -x work/src/configure && -s work/src/.pc/applied-patches && -d "my c'*/ucxkit" ]]
    bait_is_whole
}

@test "a source directory or archive may have any name, and is only read" {
    lay_bait
    use_stand_in
    for name in "${odd_names[@]}"; do
        user cp -R "$stand_in" "./$name"
        tar --no-unquote -czf "./$name.tar.gz" "./$name"
        before=$(tree_of "./$name")
        for source in "$name" "$name.tar.gz"; do
            rm -rf work
            user mkdir work
            user "$kit/scripts/configure/get-source" ucx_work="$home/work" with_ucx_source="$source" with_ucx_sha256= >outputs
            # shellcheck disable=SC2016
            same "$(sh -c '. ./outputs && printf %s "$ucx_source_origin"')" "$home/$source"
        done
        has_tree "./$name" "$before"
    done
    bait_is_whole
}

@test "a source or prefix that the build would clear away is refused" {
    use_stand_in
    user mkdir -p _ucx/obj
    user cp -R "$stand_in" _ucx/obj/mine
    user tar -C "$scratch" -czf ucx-1.22.0-source.tar.gz stand-in-1.22
    for option in --with-ucx=_ucx/obj/mine --prefix="$home/_ucx/obj/mine"; do
        run -1 conf . "$option"
        contains "$output" _ucx/obj/mine "this build's own directory"
    done
    run -1 get_source "$home/_ucx" _ucx/obj/mine
    contains "$output" _ucx/obj/mine "this build's own directory"
    run -1 get_source "$home/_ucx" ucx-1.22.0-source.tar.gz
    contains "$output" 'would overwrite the source'
    diff -r --no-dereference "$stand_in" _ucx/obj/mine
}

@test "abi --save overwrites a snapshot or an empty file, and nothing else" {
    use_release
    write "$home/package.json" '{"name": "precious"}'
    write "$home/broken.json" '{ precious'
    write "$home/marked.json" '{"ucx_abi_snapshot": 1, "precious": true}'
    write "$home/later.json" '{"ucx_abi_snapshot": 2, "precious": true}'
    for file in package broken marked later; do
        run -2 user "$audit" abi --save "$file.json" "$prefix"
        contains "$output" "$file.json: exists and is not a snapshot"
        contains "$(<"$file.json")" precious
    done
    user touch empty
    user cp "$kit/test/formats/snapshot-1.json" old
    user ln -s old link
    user "$audit" abi --save empty "$prefix"
    user "$audit" abi --save link "$prefix"
    cmp empty old
    [[ -L link ]]
}

@test "configured in its own directory under another name, ucxkit changes none of its files" {
    use_stand_in
    cp -a "$kit" real
    ln -s real link
    (cd link && "$PWD/../real/configure" --with-ucx-source="$stand_in" "${lean[@]}" && make distclean)
    diff -r --no-dereference "$kit/src" real/src --exclude=.deps
}

@test "configured through a relative path, make finds its scripts; and installcheck stops a program that hangs before main" {
    cat >hang.c <<'SOURCE'
#include <signal.h>
#include <unistd.h>
__attribute__((constructor)) static void hang(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, 0);
    if (access("../hang", F_OK) == 0 && fork() >= 0)
        sleep(600);
    if (access("../fail", F_OK) == 0)
        _exit(3);
}
SOURCE
    cc -c hang.c
    user ln -s "$kit" kit
    with_kit=../kit overlay build --prefix="$P" LDFLAGS="$home/hang.o"
    run -0 mk build install
    lacks "$output" 'No such file'
    touch hang
    UCXKIT_CHECK_SECONDS=1 run -2 mk build installcheck
    contains "$output" 'did not finish within 1 seconds' UCXKIT_CHECK_SECONDS
    mv hang fail
    run -2 mk build installcheck
    contains "$output" 'failed with status 3'
    UCXKIT_CHECK_SECONDS=soon run -2 mk build installcheck
    contains "$output" 'not a number of seconds'
}
