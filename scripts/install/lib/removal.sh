# shellcheck shell=bash
# Takes out a whole install. Needs read_record.
declare -g prefix record_kind record_manifest removed_count restored_count

# remove_install commit|commit_even_if_full: removes the install of the record, with that function.
remove_install() {
    local summary
    accept_offered_settings
    disown_site_files
    plan_removals
    "$1"
    summary="$(count_of "$removed_count" file) from ${prefix:-/}"
    if ((restored_count > 0)); then summary+=", and put back $(count_of "$restored_count" original)"; fi
    echo "  REMOVE   $summary"
    tell_remarks
}

# An overlay may lie over a whole install of ours, whose manifest is then among the originals.
overlay_covers_our_install() {
    [[ $record_kind == overlay ]] && has_original "$record_manifest"
}
