/* An 8-byte ping-pong and all-reduce between two ranks. Prints "CASE NANOSECONDS". */
#include <mpi.h>
#include <stdio.h>

enum { stretches = 10, count = 10000 };

static int rank;

static void ping_pong(void)
{
    double value = 0;
    for (int turn = 0; turn < 2; turn++) {
        if (rank == turn) {
            MPI_Send(&value, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(&value, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
}

static void all_reduce(void)
{
    double value = 0;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void measure(const char *name, void (*operation)(void))
{
    double best = 1e30;
    for (int stretch = 0; stretch < stretches; stretch++) {
        double time = MPI_Wtime();
        for (int i = 0; i < count; i++) {
            operation();
        }
        time = MPI_Wtime() - time;
        best = time < best ? time : best;
    }
    if (rank == 0) {
        printf("%s %.1f\n", name, best * 1e9 / count);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    measure("ping_pong", ping_pong);
    measure("all_reduce", all_reduce);
    return MPI_Finalize();
}
