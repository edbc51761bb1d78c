// Finds these in the source tree, whether or not GDA is built.
#include <uct/api/version.h>
#if UCT_API >= ((1L << 24) | (21L << 16)) && __has_include(<uct/ib/mlx5/gdaki/gdaki.cuh>)
#include <uct/ib/mlx5/gdaki/gdaki.cuh>
#endif
#if __has_include(<uct/ib/mlx5/gdaki/d2p.cuh>)
#include <uct/ib/mlx5/gdaki/d2p.cuh>
#endif

__global__ void benchmark() {}
