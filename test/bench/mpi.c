/* Times two ranks, and prints "CASE NANOSECONDS".
 *   mpi        an 8-byte ping-pong and all-reduce
 *   mpi sizes  the ping-pong from 8 bytes to 4 MiB
 *   mpi large  a ping-pong, a stream and an exchange from 16 KiB to 4 MiB, whose data is written and read,
 *              and their geometric mean */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { stretches = 10, best = 0, median = stretches / 2, largest = 4 << 20, window = 4 };

static int rank;
static char out[window * largest];
static char in[window * largest];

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

/* Times several stretches, and returns the one that `place` others beat. */
static double measure(void (*operation)(int), int size, int count, int place)
{
    double times[stretches];
    for (int stretch = 0; stretch < stretches; stretch++) {
        double time = MPI_Wtime();
        for (int i = 0; i < count; i++) {
            operation(size);
        }
        time = MPI_Wtime() - time;
        int i = stretch;
        for (; i > 0 && times[i - 1] > time; i--) {
            times[i] = times[i - 1];
        }
        times[i] = time;
    }
    return times[place] * 1e9 / count;
}

static void sweep_sizes(void)
{
    /* Pages that were never written are all one page, which is faster to copy than any message. */
    for (int i = 0; i < largest; i++) {
        out[i] = (char)i;
    }
    for (int size = 8; size <= largest; size *= 2) {
        const double time = measure(ping_pong, size, 4 + 2 * largest / (size + 4096), best);
        if (rank == 0) {
            printf("ping_pong_%dB %.1f\n", size, time);
        }
    }
}

static char *written(char *data, int size)
{
    static char count;
    return memset(data, ++count, size);
}

static void check(const char *data, int size)
{
    if (memcmp(data, data + 1, size - 1) != 0) {
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static void checked_ping_pong(int size)
{
    for (int turn = 0; turn < 2; turn++) {
        if (rank == turn) {
            MPI_Send(written(out, size), size, MPI_BYTE, !rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(in, size, MPI_BYTE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            check(in, size);
        }
    }
}

static void stream(int size)
{
    MPI_Request requests[window];
    for (size_t i = 0; i < window; i++) {
        if (rank == 0) {
            MPI_Isend(written(out + i * size, size), size, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
        } else {
            MPI_Irecv(in + i * size, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
        }
    }
    for (size_t i = 0; i < window; i++) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        if (rank == 1) {
            check(in + i * size, size);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void exchange(int size)
{
    MPI_Request requests[2];
    MPI_Irecv(in, size, MPI_BYTE, !rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(written(out, size), size, MPI_BYTE, !rank, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    check(in, size);
}

static void sweep_large(void)
{
    void (*const operations[])(int) = {checked_ping_pong, stream, exchange};
    const char *const names[] = {"ping_pong", "stream", "exchange"};
    double logarithms = 0;
    int cases = 0;
    for (int i = 0; i < 3; i++) {
        for (int size = 16 << 10; size <= largest; size *= 2, cases++) {
            const double time = measure(operations[i], size, 1 + largest / 2 / size, median);
            logarithms += log(time);
            if (rank == 0) {
                printf("%s_%dKiB %.1f\n", names[i], size >> 10, time);
            }
        }
    }
    if (rank == 0) {
        printf("mean %.1f\n", exp(logarithms / cases));
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc > 1 && strcmp(argv[1], "large") == 0) {
        sweep_large();
    } else if (argc > 1) {
        sweep_sizes();
    } else {
        const double ping_pong_time = measure(ping_pong, 8, 10000, best);
        const double all_reduce_time = measure(all_reduce, 8, 10000, best);
        if (rank == 0) {
            printf("ping_pong %.1f\nall_reduce %.1f\n", ping_pong_time, all_reduce_time);
        }
    }
    return MPI_Finalize();
}
