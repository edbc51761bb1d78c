#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/manual.bash"

@test "doctor --peers under Slurm's variables" {
    enter_site
    # Through files: in one pipe, the pieces of long lines would mix, and only the first would have a label.
    # shellcheck disable=SC2016
    supply_program srun 'shift; for rank in 0 1 2; do SLURM_JOB_ID=1 SLURM_PROCID=$rank SLURM_NTASKS=3 "$@" | sed "s/^/$rank: /" >"rank$rank" & done
        wait; cat rank[012]'
    PATH=$prefix/bin:$PATH LD_LIBRARY_PATH=$prefix/lib run -0 example docs/fabric.md#checking-the-fabric
    contains "$output" ' fine' '3 of 3 pairs exchanged messages'
}
