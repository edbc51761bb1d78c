/* Prints what a rank has mapped once MPI is up. */
#include <mpi.h>
#include <stdlib.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    return system("cat /proc/$PPID/maps") || MPI_Finalize();
}
