/* Times two ranks, and prints "CASE NANOSECONDS".
 *   mpi        an 8-byte ping-pong and all-reduce
 *   mpi sizes  the ping-pong from 8 bytes to 4 MiB */
#include <mpi.h>
#include <stdio.h>

enum { stretches = 10, largest = 4 << 20 };

static int rank;
static char out[largest];
static char in[largest];

static void ping_pong(int size)
{
    for (int turn = 0; turn < 2; turn++) {
        if (rank == turn) {
            MPI_Send(out, size, MPI_BYTE, !rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(in, size, MPI_BYTE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
}

static void all_reduce(int size)
{
    MPI_Allreduce(MPI_IN_PLACE, in, size / (int)sizeof(double), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* Returns the best of several stretches: noise only ever adds time. */
static double measure(void (*operation)(int), int size, int count)
{
    double best = 1e30;
    for (int stretch = 0; stretch < stretches; stretch++) {
        double time = MPI_Wtime();
        for (int i = 0; i < count; i++) {
            operation(size);
        }
        time = MPI_Wtime() - time;
        best = time < best ? time : best;
    }
    return best * 1e9 / count;
}

static void sweep_sizes(void)
{
    /* Pages that were never written are all one page, which is faster to copy than any message. */
    for (int i = 0; i < largest; i++) {
        out[i] = (char)i;
    }
    for (int size = 8; size <= largest; size *= 2) {
        const double time = measure(ping_pong, size, 4 + 2 * largest / (size + 4096));
        if (rank == 0) {
            printf("ping_pong_%dB %.1f\n", size, time);
        }
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc > 1) {
        sweep_sizes();
    } else {
        const double ping_pong_time = measure(ping_pong, 8, 10000);
        const double all_reduce_time = measure(all_reduce, 8, 10000);
        if (rank == 0) {
            printf("ping_pong %.1f\nall_reduce %.1f\n", ping_pong_time, all_reduce_time);
        }
    }
    return MPI_Finalize();
}
