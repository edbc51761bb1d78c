#!/usr/bin/env bats
# doctor on a made-up node: conda-forge's 1.22.0, mock libraries for the GPU's driver, and a /sys and /proc of plain files.
. "$BATS_TEST_DIRNAME/../lib/doctor.bash"
. "$BATS_TEST_DIRNAME/../lib/gpu-packages.bash"

libraries=node/usr/lib/x86_64-linux-gnu

# put FILE TEXT
put() {
    mkdir -p "node${1%/*}"
    printf '%b\n' "$2" >"node$1"
}

# add_adapter NAME NUMBER DRIVER PCI-ID
add_adapter() {
    put "/sys/bus/pci/devices/0000:0$2:00.0/uevent" "DRIVER=$3\nPCI_CLASS=20700\nPCI_ID=$4"
    put "/sys/class/infiniband/$1/ports/1/state" '4: ACTIVE'
    put "/sys/class/infiniband_verbs/uverbs$2/ibdev" "$1"
    put "/dev/infiniband/uverbs$2" ''
    mkdir "node/sys/class/infiniband/$1/device"
    ln -s "../../drivers/$3" "node/sys/class/infiniband/$1/device/driver"
}

# One with a GPU and an mlx5 adapter, on which all is well.
make_node() {
    mkdir -p node/{opt,lib64,dev/shm,sys/module/nvidia{,_peermem}} "$libraries"
    cp -a "$1" node/opt/ucx
    mock_drivers "$1/lib"
    cp drivers/* "$libraries"
    LD_LIBRARY_PATH=drivers:$2/lib ldd "$1"/lib/ucx/libuct_*.so.0 "$prefix/lib/libucs.so.0" |
        awk '$2 == "=>" && $1 !~ /^libuc/ { print $3 }' | sort -u | xargs cp -L -t "$libraries"
    cp -L /lib64/ld-linux-x86-64.so.2 node/lib64
    put /proc/self/status 'Uid:\t4242\t4242\t4242\t4242\nGid:\t4242\t4242\t4242\t4242\nCapEff:\t0'
    put /proc/self/limits 'Max locked memory  unlimited  unlimited  bytes'
    put /proc/self/net/dev ''
    put /proc/sys/kernel/hostname n01
    put /proc/cpuinfo 'vendor_id\t: GenuineIntel\nflags\t\t: cx16 popcnt sse4_1 sse4_2 ssse3'
    put /sys/bus/pci/devices/0000:3b:00.0/uevent 'PCI_CLASS=30200\nPCI_ID=10DE:2330'
    for file in nvidiactl nvidia0 infiniband/rdma_cm; do put "/dev/$file" ''; done
    add_adapter mlx5_0 0 mlx5_core 15B3:101B
    chmod -R a+rwX node/dev
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    [[ $(uname -m) == x86_64 ]] || lacking 'the made-up node is an x86-64 machine'
    use_release
    conda_env rdma-core rdma-core
    rdma_core=$conda
    conda_ucx 1.22.0
    once made-up-node make_node "$conda" "$rdma_core"
    cp -a "$scratch/made-up-node/node" .
    unset UCX_TLS
}

# on_node STATUS [ARGUMENT...]
on_node() {
    run "-$1" "$audit" doctor --json --root node /opt/ucx "${@:2}"
}

@test "on a sound node the GPU and the adapter are usable, and what no file shows is unknown" {
    on_node 0 --need cuda,rc,dc
    same "$(jq -c '[.host, .cpu_suffices, .open_mpi.chooses_ucx]' <<<"$output")" '["n01",true,true]'
    same "$(verdict_on cuda_ipc) $(verdict_on rc_mlx5) $(verdict_on rdmacm) $(verdict_on rc_gda)" 'usable usable usable unknown'
    contains "$(verdict_on srd)" 'device: no adapter here is of a kind'
    on_node 2 --need gda
    rmdir node/sys/module/nvidia_peermem
    on_node 0
    contains "$(findings_of note)" dmabuf 'modprobe nvidia_peermem'
}

@test "each need of the GPU is named when it is the first that fails" {
    CUDA_VISIBLE_DEVICES='' on_node 1 --need cuda
    contains "$(verdict_on cuda_copy)" 'selected: CUDA_VISIBLE_DEVICES= hides every device'
    chmod 600 node/dev/nvidia0
    on_node 1
    contains "$(verdict_on cuda_copy)" 'permitted: ' 'chmod 666 /dev/nvidia0'
    rm node/dev/nvidia0
    on_node 1
    contains "$(verdict_on cuda_copy)" 'device: the driver nvidia is loaded' '--gpus all'
    rm -r node/dev/nvidiactl node/sys/module/nvidia
    on_node 1
    contains "$(verdict_on cuda_copy)" 'device: ' 'modprobe nvidia'
    mkdir node/stubs
    mv "$libraries/libcuda.so.1" node/stubs
    LD_LIBRARY_PATH=/stubs on_node 1
    contains "$(verdict_on cuda_copy)" 'loads: /stubs/libcuda.so.1 is a stub for linking' LD_LIBRARY_PATH
    on_node 1
    contains "$(verdict_on cuda_copy)" "loads: libuct_cuda.so.0 needs libcuda.so.1, which is not found; install NVIDIA's driver"
    contains "$(verdict_on rc_gda)" 'loads: '
    rm node/opt/ucx/lib/ucx/libuct_cuda.*
    on_node 1
    contains "$(verdict_on cuda_copy)" 'shipped: ' ucx-cuda
}

@test "a GPU that this UCX was not built for is an error, and one that is not here is no fault" {
    run -1 "$audit" doctor --root node "$prefix"
    contains "$output" 'error    cuda_copy cuda_ipc (built): not built' 'build --with-cuda'
    echo DRIVER=vfio-pci >>node/sys/bus/pci/devices/0000:3b:00.0/uevent
    rm "$libraries/libcuda.so.1"
    on_node 0
    rm -r node/sys/bus/pci/devices/0000:3b:00.0
    on_node 0
    on_node 1 --need cuda
}

@test "an adapter's faults that the guest cannot have" {
    rm node/opt/ucx/lib/ucx/libuct_ib_mlx5*
    # The adapter still works, only slower.
    on_node 0
    contains "$(findings_of warning)" 'rc_mlx5 dc_mlx5 ud_mlx5' '(shipped)' ucx-ib-mlx5
    # That module was the last to link the provider.
    rm node/opt/ucx/lib/ucx/libuct_rdmacm*
    on_node 1
    contains "$(verdict_on rc_verbs)" 'device: mlx5_0 needs the provider mlx5'
    cp -a "$conda"/lib/ucx/libuct_ib_mlx5* node/opt/ucx/lib/ucx
    put /sys/class/infiniband/mlx5_0/ports/1/state '2: INIT'
    on_node 1
    contains "$(verdict_on rc_mlx5)" 'the port mlx5_0:1 is INIT; start a subnet manager'
    # One port that works is enough.
    add_adapter mlx5_1 1 mlx5_core 15B3:101B
    chmod 666 node/dev/infiniband/*
    on_node 0
    same "$(jq -c '.transports[] | select(.name == "dc_mlx5") | .devices' <<<"$output")" '["mlx5_1:1"]'
    rm -r node/sys/class/infiniband_verbs/*
    on_node 1
    contains "$(verdict_on rc_mlx5)" 'modprobe ib_uverbs'
    rm -r node/sys/class/infiniband/*
    on_node 1
    contains "$(verdict_on rc_mlx5)" 'no RDMA driver is loaded for it; modprobe mlx5_ib'
}

@test "EFA carries srd, and lacks RC without that being a fault" {
    rm -r node/sys/class/infiniband/*
    add_adapter rdmap0 0 efa 1D0F:EFA1
    on_node 0 --need srd
    contains "$(verdict_on rc_verbs)" 'device: '
    lacks "$(findings_of warning)" rc_verbs
}

@test "a CPU or a glibc that is too old stops every transport" {
    echo 'void wide(void) { __asm__("vpaddd %ymm0, %ymm1, %ymm2"); }' | cc -shared -x c - -o node/opt/ucx/lib/ucx/libuct_knem.so.0
    on_node 1
    contains "$(verdict_on self)" 'loads: the build needs x86-64-v3, and this CPU has x86-64-v2; build with --with-cpu'
    conda_env glibc-2.17 sysroot_linux-64=2.17
    cp -L "$conda"/*/sysroot/lib64/libc.so.6 "$libraries"
    run -1 "$audit" doctor --json --root node "$prefix"
    same "$(jq .glibc_suffices <<<"$output")" false
    contains "$(verdict_on self)" 'loads: ' GLIBC_2.3 'build UCX on this system or an older one'
}

@test "in an image with no /sys and no /proc, the steps after loads are unknown" {
    rm -r node/{sys,proc}
    on_node 0
    same "$(verdict_on self) $(verdict_on rc_mlx5) $(verdict_on cuda_copy) $(verdict_on tcp) $(jq .host <<<"$output")" 'usable unknown unknown unknown null'
    on_node 2 --need rc
    rm "$libraries/libibverbs.so.1"
    on_node 1 --need rc
    contains "$(verdict_on rc_verbs)" 'needs libibverbs.so.1, which is not found; install libibverbs1 (apt)'
}
