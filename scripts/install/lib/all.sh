# shellcheck shell=bash
# All that install and uninstall are made of.
declare -g kit
. "$kit/scripts/install/lib/destination.sh"
. "$kit/scripts/install/lib/survey.sh"
. "$kit/scripts/install/lib/lock.sh"
. "$kit/scripts/install/lib/transaction.sh"
. "$kit/scripts/install/lib/manifest.sh"
. "$kit/scripts/install/lib/ucx-files.sh"
. "$kit/scripts/install/lib/released.sh"
. "$kit/scripts/install/lib/plan.sh"
. "$kit/scripts/install/lib/drafts.sh"
. "$kit/scripts/install/lib/site-modulefiles.sh"
. "$kit/scripts/install/lib/full-disk.sh"
