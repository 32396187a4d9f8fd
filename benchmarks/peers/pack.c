/* MPI_Pack and MPI_Unpack of the layouts of ../PackSpeed.java, which prints the same fields.
 *
 *   mpiexec -n 1 pack
 *
 * One line for each layout and size: the packed bytes, a checksum of them, and the median seconds
 * to pack them, to unpack them and to copy as many with memcpy.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 9, SAMPLE_BYTES = 32 << 20 };

static char *memory, *packed;
static MPI_Datatype type;
static int count, bytes;

static void pack(void) { MPI_Pack(memory, count, type, packed, bytes, &(int) {0}, MPI_COMM_SELF); }
static void unpack(void) { MPI_Unpack(packed, bytes, &(int) {0}, memory, count, type, MPI_COMM_SELF); }
static void copy(void) { memcpy(packed, memory, bytes); }

static int ascending(const void *a, const void *b) { return (*(double *) a > *(double *) b) - (*(double *) a < *(double *) b); }

static double median_seconds(void (*volatile action)(void)) {
    double samples[SAMPLES];
    int calls = 1 + SAMPLE_BYTES / bytes;
    action();
    for (int i = 0; i < SAMPLES; i++) {
        double start = MPI_Wtime();
        for (int call = 0; call < calls; call++) action();
        samples[i] = (MPI_Wtime() - start) / calls;
    }
    qsort(samples, SAMPLES, sizeof *samples, ascending);
    return samples[SAMPLES / 2];
}

static void measure(const char *name, int items, MPI_Datatype item) {
    MPI_Aint lower, extent;
    type = item, count = items;
    MPI_Type_commit(&type);
    MPI_Type_size(type, &bytes), bytes *= count;
    MPI_Type_get_extent(type, &lower, &extent);
    size_t words = (count * extent + 7) / 8;
    memory = malloc(8 * words), packed = malloc(bytes);
    for (size_t i = 0; i < words; i++) ((uint64_t *) memory)[i] = i * 0x9E3779B97F4A7C15;

    double packing = median_seconds(pack), unpacking = median_seconds(unpack);
    uint32_t sum = 1;
    for (int i = 0; i < bytes; i++) sum = 31 * sum + (signed char) packed[i];
    printf("%s bytes=%d sum=%u pack=%g unpack=%g copy=%g\n", name, bytes, sum, packing, unpacking, median_seconds(copy));
    free(memory), free(packed);
}

/* Each layout holds about as many bytes as n x n doubles; edge is the cube root of that. */
static void measure_all(int n, int edge) {
    MPI_Datatype t, column;
    MPI_Type_vector(n * n, 1, 2, MPI_DOUBLE, &t);
    measure("vector-1", 1, t);
    MPI_Type_vector(n * n / 6, 6, 12, MPI_DOUBLE, &t);
    measure("vector-6", 1, t);
    MPI_Type_create_subarray(3, (int[]) {edge + 4, edge + 4, edge + 4}, (int[]) {edge, edge, edge}, (int[]) {2, 2, 2},
                             MPI_ORDER_C, MPI_DOUBLE, &t);
    measure("subarray", 1, t);
    MPI_Type_vector(n, 1, n, MPI_DOUBLE, &column);
    MPI_Type_create_hvector(n, 1, sizeof(double), column, &t);
    measure("transposed", 1, t);
    MPI_Type_create_struct(3, (int[]) {1, 3, 1}, (MPI_Aint[]) {0, 8, 32}, (MPI_Datatype[]) {MPI_INT, MPI_DOUBLE, MPI_CHAR}, &t);
    measure("struct", n * n / 4, t);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    measure_all(150, 28);
    measure_all(3000, 208);
    MPI_Finalize();
}
