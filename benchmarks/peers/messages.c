/* The C side of benchmarks/messages/run. It times the same cases as its Messages.java, in the same way. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BYTES (64 << 20)
#define BATCHES 15
#define BATCH_SECONDS 0.004
#define WARM_SECONDS 0.05

static int rank, size, count;
static MPI_Datatype type;
static char *in, *out;

static void ping_pong(void) {
  if (rank == 0) {
    MPI_Send(in, count, type, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(out, count, type, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (rank == 1) {
    MPI_Recv(out, count, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(in, count, type, 0, 0, MPI_COMM_WORLD);
  }
}

static void barrier(void) { MPI_Barrier(MPI_COMM_WORLD); }

static void bcast(void) { MPI_Bcast(in, 8, MPI_BYTE, 0, MPI_COMM_WORLD); }

static void allreduce(void) { MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }

static void alltoall(void) { MPI_Alltoall(in, count, MPI_BYTE, out, count, MPI_BYTE, MPI_COMM_WORLD); }

/* The seconds that rank 0 saw. */
static double batch(void (*step)(void), long steps) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (long i = 0; i < steps; i++) step();
  double seconds = MPI_Wtime() - start;
  MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return seconds;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Prints the median seconds of a step, divided by the number of messages in it. */
static void measure(const char *name, long bytes, void (*step)(void), int parts) {
  long steps = 1;
  for (double warm = 0; warm < WARM_SECONDS;) {
    double seconds = batch(step, steps);
    warm += seconds;
    if (seconds < BATCH_SECONDS) steps *= 2;
  }
  double times[BATCHES];
  for (int i = 0; i < BATCHES; i++) times[i] = batch(step, steps) / steps / parts;
  qsort(times, BATCHES, sizeof *times, ascending);
  if (rank == 0) printf("%s\t%ld\t%g\n", name, bytes, times[BATCHES / 2]);
}

/* Every other block of `doubles` doubles, 16 MiB in all. */
static void strided(const char *name, int doubles) {
  int bytes = 16 << 20;
  count = 1;
  MPI_Type_vector(bytes / 8 / doubles, doubles, 2 * doubles, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  measure(name, bytes, ping_pong, 2);
  MPI_Type_free(&type);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  in = memset(aligned_alloc(4096, MOST_BYTES), 1, MOST_BYTES);
  out = memset(aligned_alloc(4096, MOST_BYTES), 1, MOST_BYTES);
  int lengths[] = {8, 1 << 10, 16 << 10, 256 << 10, 4 << 20, MOST_BYTES};
  type = MPI_BYTE;
  for (int i = 0; i < 6; i++) {
    count = lengths[i];
    measure("ping-pong", lengths[i], ping_pong, 2);
  }
  measure("barrier", 0, barrier, 1);
  measure("bcast", 8, bcast, 1);
  for (int i = 0; i < 5; i += 2) {
    count = lengths[i] / 8;
    measure("allreduce", lengths[i], allreduce, 1);
  }
  for (int i = 0; i < 5; i += 2) {
    count = lengths[i];
    if ((long)count * size <= MOST_BYTES) measure("alltoall", lengths[i], alltoall, 1);
  }
  strided("strided, 8 B blocks", 1);
  strided("strided, 512 B blocks", 64);
  MPI_Finalize();
}
