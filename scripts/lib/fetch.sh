# shellcheck shell=bash
# Brings UCX's source into the cache. Each function prints the file's path.
# A download gets its final name only when it is whole.

# cannot_download CAUSE
cannot_download() {
    die "$1" "Check the network, or give a source that you have: --with-ucx-source=DIRECTORY|ARCHIVE."
}

# Builds that share the cache take turns; the lock ends with the process. Its holder works in the cache's 'partial'.
lock_cache() {
    local cache
    cache=$(cache_directory)
    refuse_control_characters 'the cache directory, which XDG_CACHE_HOME or HOME sets,' "$cache"
    if ! mkdir -p "$cache" 2>/dev/null || [[ ! -w $cache ]]; then
        die "cannot write in the cache $cache" "Set XDG_CACHE_HOME to a directory of your own."
    fi
    exec 9>"$cache/lock"
    flock 9
    rm -rf "$cache/partial"
    mkdir "$cache/partial"
}

# fetch_url URL SHA256
fetch_url() {
    local cache shown file partial words actual
    cache=$(cache_directory) shown=$(public_url "$1")
    file=$cache/$2/${shown##*/} partial=$cache/partial
    if [[ ! -f $file || $(sha256 <"$file") != "$2" ]]; then
        if [[ $1 == */.../* ]]; then
            die "$shown is no longer in the cache, and the rest of its URL is not saved" "Run configure again with the whole URL."
        fi
        need curl curl curl
        say "downloading $shown"
        words=$(curl --fail --location --globoff --silent --show-error --connect-timeout 20 --speed-limit 1 --speed-time 60 \
            --output "$partial/download" --url "$1" 2>&1) || cannot_download "cannot download all of $shown"$'\n'"$words"
        actual=$(sha256 <"$partial/download")
        [[ $actual == "$2" ]] || die "$shown has the SHA-256 $actual, not $2" \
            "Check the address, and check --with-ucx-sha256 against the publisher's."
        mkdir -p "${file%/*}"
        mv "$partial/download" "$file"
    fi
    echo "$file"
}

# os_release NAME DEFAULT
os_release() (
    # shellcheck source=/dev/null
    . /etc/os-release
    echo "${!1:-$2}"
)

# download_with_apt PACKAGE TO SCRATCH: uses private lists, so it needs no root and leaves the system's apt alone.
download_with_apt() {
    local apt=$3 codename
    codename=$(os_release VERSION_CODENAME sid)
    mkdir -p "$apt/lists/partial" "$apt/parts"
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
        awk -v suite="^($codename|(old)?stable|testing|unstable|sid)(-updates|-security)?\$" \
            '$2 ~ suite && $3 ~ /^(main|universe)$/ && !seen[$0]++ { print "deb-src", $0 }' >"$apt/sources.list"
    local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o "Dir::Etc::SourceParts=$apt/parts"
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)"
        -o Acquire::Retries=1)
    # The system's hooks would rewrite the system's caches.
    printf '#clear APT::Update;\n' >"$apt/apt.conf"
    # A third party's repository may have no sources; only the download must succeed.
    apt-get -c "$apt/apt.conf" "${options[@]}" update || true
    (cd "$2" && apt-get "${options[@]}" source --download-only --only-source "$1")
}

# fetch_distribution PACKAGE
fetch_distribution() {
    local package=$1 cache partial manager system directory files
    cache=$(cache_directory) manager=$(package_manager)
    system=$(os_release ID linux)-$(os_release VERSION_ID rolling)
    directory=$cache/$package-$system-$manager partial=$cache/partial
    if [[ ! -d $directory ]]; then
        say "downloading the source package '$package' of $system"
        mkdir "$partial/files"
        case $manager in
        apt) download_with_apt "$package" "$partial/files" "$partial/apt" ;;
        dnf) run_dnf --quiet download --source --destdir "$partial/files" "$package" ;;
        *) die "this system has neither apt nor dnf to get UCX from" "Give --with-ucx-source." ;;
        esac >"$partial/log" 2>&1 ||
            cannot_download "$manager cannot get the source package '$package':"$'\n'"$(tail -n 6 "$partial/log")"
        mv "$partial/files" "$directory"
    fi
    files=("$directory"/*.dsc "$directory"/*.src.rpm)
    ((${#files[@]})) || die "the cache $directory holds no source package" "Remove that directory and try again."
    echo "${files[0]}"
}
