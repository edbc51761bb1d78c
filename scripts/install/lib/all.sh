# shellcheck shell=bash
# All that install and uninstall are made of. Each file describes the globals that it sets,
# and names in a 'declare -g' those that it takes from the others.
declare -g kit
. "$kit/scripts/install/lib/destination.sh"
. "$kit/scripts/install/lib/contents.sh"
. "$kit/scripts/install/lib/lock.sh"
. "$kit/scripts/install/lib/transaction.sh"
. "$kit/scripts/install/lib/full-disk.sh"
. "$kit/scripts/install/lib/manifest.sh"
. "$kit/scripts/install/lib/drafts.sh"
. "$kit/scripts/install/lib/plan.sh"
. "$kit/scripts/install/lib/ucx-files.sh"
. "$kit/scripts/install/lib/site-modulefiles.sh"
. "$kit/scripts/install/lib/removal.sh"
. "$kit/scripts/install/lib/first-release.sh"
