/* Sends a message, and prints a made-up rate: 20 if UCX_CMA_BW has reached both ranks, and else 10.
 * With an argument, each rank creates a file named by its process number, and never ends. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, both, has_it = getenv("UCX_CMA_BW") != NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&has_it, &both, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (argc > 1) {
        char name[32];
        snprintf(name, sizeof name, "rank.%d", (int)getpid());
        fclose(fopen(name, "w"));
        pause();
    }
    if (rank == 0) {
        printf("rate %d\n", both ? 20 : 10);
    }
    return MPI_Finalize();
}
