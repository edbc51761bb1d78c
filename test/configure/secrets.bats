#!/usr/bin/env bats
# A password or a token in the source's URL reaches no file and no message.
. "$BATS_TEST_DIRNAME/../lib/lean.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_stand_in
    tar -C "$stand_in" -czf ucx.tar.gz .
    hash=$(sha256sum <ucx.tar.gz | cut -c-64)
    export XDG_CACHE_HOME=$PWD/cache
    mkdir build
    cd build || return
}

# holds_no_secret TEXT: nor does any file of the build, the install or the cache.
holds_no_secret() {
    lacks "$1" S3CRET && run -1 grep -rl S3CRET . "$XDG_CACHE_HOME"
}

@test "not from a download, through the install and the packages' source, nor when configure runs again" {
    require_namespaces
    mkdir -p ../www/t/S3CRET
    cp ../ucx.tar.gz ../www/t/S3CRET
    # shellcheck disable=SC2016
    run -0 isolated env -u http_proxy bash -ec '/usr/bin/python3 -m http.server --bind 127.0.0.1 --directory ../www 8000 &>/dev/null &
        trap "kill $!" EXIT
        until curl --silent --output /dev/null http://127.0.0.1:8000; do kill -0 $! && sleep 0.1; done
        "$@"' bash "$kit/contrib/configure-release" "${lean[@]}" --prefix="$PWD/prefix" \
        --with-ucx-source='http://me:S3CRET@127.0.0.1:8000/t/S3CRET/ucx.tar.gz?to=a@S3CRET&a[0]=S3CRET#S3CRET' --with-ucx-sha256="$hash"
    contains "$output" 'source       http://127.0.0.1/.../ucx.tar.gz'
    holds_no_secret "$output"

    rm -r "$XDG_CACHE_HOME/ucxkit"
    run -0 sh -c './config.status --recheck && make install dist && tar -xzOf ucx-*-source.tar.gz ./profile.conf'
    holds_no_secret "$output"
    same "$(jq -r .source.name prefix/lib/ucx/build.json)" ucx.tar.gz
    rm -r _ucx/src
    run -1 ./config.status --recheck
    contains "$output" 'with the whole URL'
}

@test "not from a profile" {
    printf '%s\n' 'extends = release' "--with-ucx-source=file://$BATS_TEST_TMPDIR/ucx.tar.gz?token=S3CRET" "--with-ucx-sha256=$hash" >../site.conf
    run -0 "$kit/configure" "${lean[@]}" --with-profile=../site.conf
    holds_no_secret "$output"
}

@test "not in any error" {
    require_namespaces
    url='https://me:S3CRET@127.0.0.1:1/S3CRET/ucx.tar.gz?S3CRET'
    echo "source = $url" >../site.conf
    mkdir "$XDG_CACHE_HOME"
    while read -ra arguments; do
        run -1 isolated env -u https_proxy "$kit/configure" "$known_answers" "${arguments[@]}"
        holds_no_secret "$output"
    done <<TABLE
--with-ucx-source=https://me:S3CRET/S3CRET@127.0.0.1/ucx.tar.gz --with-ucx-sha256=$hash
--with-ucx-source $url
--with-ucx=$url
--with-ucx-source=me:S3CRET@127.0.0.1/ucx.tar.gz
--with-ucx-source=127.0.0.1/ucx.tar.gz?token=S3CRET
--with-profile=../site.conf
TABLE
    while read -r source sha256; do
        run -0 "$kit/scripts/configure/begin" --with-ucx-source="$source"
        lacks "${lines[0]}" S3CRET
        run -1 isolated env -u https_proxy "$kit/scripts/configure/get-source" ucx_work="$PWD/_ucx" ucx_source_url="$source" with_ucx_sha256="$sha256"
        holds_no_secret "$output"
    done <<TABLE
$url
$url $hash
file://$BATS_TEST_TMPDIR/ucx.tar.gz?S3CRET ${hash//[0-8]/9}
git+$url
s3${url#https}
TABLE
}

@test "not from a profile in the kit, or a hidden file of the source, into the archives; and an edit of that profile counts" {
    cp -a "$kit" ../kit
    cp -a "$stand_in" ../source
    echo 'URL=https://me:S3CRET@example.org' >../source/.env
    printf '%s\n' 'extends = release' '--with-ucx-source=https://me:S3CRET@example.org/ucx.tar.gz?S3CRET' >../kit/config/profiles/site.conf
    # As in a clone that is configured itself, which another build directory copies.
    touch ../kit/config.status
    ../kit/contrib/configure-profile site "${lean[@]}" --with-ucx-source=../source
    echo --enable-mt >>../kit/config/profiles/site.conf
    run -0 make dist
    contains "$output" 'the URLs of config/profiles/site.conf'
    grep -qx multi_thread=yes ucx.pc
    contains "$(tar -xzOf ucxkit-*.tar.gz --wildcards '*/profiles/site.conf')" example.org
    for archive in ucxkit-*.tar.gz ucx-*-source.tar.gz; do
        lacks "$(tar -xzOf "$archive" --exclude=test | tr -d '\0')" S3CRET
    done
    grep -q S3CRET ../kit/config/profiles/site.conf
}
