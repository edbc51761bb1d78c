#!/usr/bin/env bats
# A third party's plug-in in lib/ucx, as NIXL installs one.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

# add_module NAME: one that says when it is loaded.
add_module() {
    cc -shared -fPIC -x c - -Wl,-soname,"libuct_$1.so.0" -o module.so <<<"
        int puts(const char *);
        __attribute__((constructor)) static void start(void) { puts(\"$1 is loaded\"); }"
    user cp module.so "$P/lib/ucx/libuct_$1.so.0"
}

@test "a plug-in outlives the UCX that it came to, is reported as such and loads; that UCX's own unknown module goes" {
    require_namespaces
    use_release
    conda_in_prefix 1.18.1
    add_module mine
    # Its name says that it belongs to a module, and there is none.
    add_module acme_net
    # That UCX is made to list it, in place of cma.
    add_module new
    user sed -i --follow-symlinks 's/:cma/:new/' "$P/lib/libuct.so.0"
    run -0 install_copy 1.22.0
    contains "$output" 'kept the plug-in libuct_mine'
    lacks "$output" libuct_mine.so
    run -0 isolated "$P/bin/ucx_info" -d
    contains "$output" 'mine is loaded'
    lacks "$output" 'new is loaded'

    run -0 "$audit" verify --checks modules "$P"
    contains "$output" "note     modules: libuct_mine.so.0 is a third party's plug-in"$'\n'
    run "$audit" verify --checks manifest "$P"
    lacks "$output" libuct_mine
    lacks "$output" libuct_acme_net
    contains "$("$audit" show "$P")" 'plug-ins       acme-net mine'

    mk "$build" install prefix="$P"
    uninstall
    cmp <(strings "$P"/lib/ucx/libuct_{mine,new}.so.0 | grep loaded) <(printf '%s is loaded\n' mine new)
}
