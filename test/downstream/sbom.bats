#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

# relations PREFIX: prints "RELATIONSHIP NAME VERSION" for each of the other packages.
relations() {
    jq -r '.packages as $all | .relationships[] | . as $edge | $all[] |
        select(.name != "ucx" and (.SPDXID == $edge.spdxElementId or .SPDXID == $edge.relatedSpdxElement)) |
        "\($edge.relationshipType) \(.name) \(.versionInfo // "")"' "$1/share/ucx/sbom.spdx.json"
}

@test "a build's SBOM is valid, and names the source, the tools, the bundled code and the libraries" {
    use_release
    sbom=$prefix/share/ucx/sbom.spdx.json
    validate_sbom "$sbom"
    same "$(jq -r '.packages[0] | "\(.versionInfo) \(.checksums[0].checksumValue)"' "$sbom")" "$(jq -r '"\(.version) \(.source.sha256)"' "$prefix/lib/ucx/build.json")"
    same "$(jq -r '.packages[0].licenseDeclared' "$sbom")" "$whole_licence"
    contains "$(relations "$prefix")" 'BUILD_TOOL_OF ucxkit 1' "BUILD_TOOL_OF gcc $(gcc --version | head -n 1)" 'CONTAINS khash 0.2.8' \
        'CONTAINS dlmalloc 2.8.6' 'CONTAINS sglib 1.0.3' 'CONTAINS inih' 'DYNAMIC_LINK libibverbs.so.1' 'DYNAMIC_LINK libnuma.so.1'
    lacks "$(relations "$prefix")" libuc
    contains "$(jq -r '.hasExtractedLicensingInfos[0].extractedText' "$sbom")" 'Marian Vittek'
    lacks "$(<"$sbom")" "$scratch"
}

@test "that of an installed UCX follows from its binaries and headers" {
    use_overlay 1.22.0
    validate_sbom "$prefix/share/ucx/sbom.spdx.json"
    contains "$(relations "$prefix")" 'CONTAINS '{khash,dlmalloc,inih,sglib,gpunetio} 'DYNAMIC_LINK libcuda.so.1'
    lacks "$(relations "$prefix")" thunderx2
}

@test "the source's files decide what is bundled, code of an unknown licence is named, and SOURCE_DATE_EPOCH sets the time" {
    own_stand_in
    install -D -m 644 <(printf '/* The MIT License\n   of a test */\nint khash;\n') source/src/ucs/datastruct/khash.h
    echo '/* SPDX-License-Identifier: MPL-2.0 */' >source/src/ucs/novel.h
    run -0 configure_stand_in --prefix="$PWD/prefix" --without-cuda NVCC=false
    contains "$output" 'may lack the licence of src/ucs/novel.h;'
    run -2 make install SOURCE_DATE_EPOCH=yesterday
    contains "$output" "SOURCE_DATE_EPOCH is 'yesterday'"
    SOURCE_DATE_EPOCH=86400 make install dist
    validate_sbom prefix/share/ucx/sbom.spdx.json
    same "$(jq -r '"\(.creationInfo.created) \(.packages[0].licenseDeclared)"' prefix/share/ucx/sbom.spdx.json)" '1970-01-02T00:00:00Z BSD-3-Clause AND MIT'
    same "$(tar -xOf ucx-*-source.tar.gz ./UCX-LICENSE | tail -n 4 | xargs)" '==== UCX bundles khash /* The MIT License of a test */'
}
