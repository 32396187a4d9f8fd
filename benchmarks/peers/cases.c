/* The C side of benchmarks/cases, which describes the settings. Usage: cases NAME PATH KEY=VALUE... */
#include <mpi.h>
#include <pnetcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PASSES 5
#define WARM_UP_SECONDS 0.1
#define CHECK(call) do { if (call) { fprintf(stderr, "failed: %s\n", #call); MPI_Abort(MPI_COMM_WORLD, 1); } } while (0)
#define TYPES(X) \
  X(byte, signed char, NC_BYTE, MPI_SIGNED_CHAR) X(ubyte, unsigned char, NC_UBYTE, MPI_UNSIGNED_CHAR) \
  X(char, char, NC_CHAR, MPI_CHAR) X(short, short, NC_SHORT, MPI_SHORT) \
  X(ushort, unsigned short, NC_USHORT, MPI_UNSIGNED_SHORT) X(int, int, NC_INT, MPI_INT) \
  X(uint, unsigned, NC_UINT, MPI_UNSIGNED) X(int64, long long, NC_INT64, MPI_LONG_LONG) \
  X(uint64, unsigned long long, NC_UINT64, MPI_UNSIGNED_LONG_LONG) X(float, float, NC_FLOAT, MPI_FLOAT) \
  X(double, double, NC_DOUBLE, MPI_DOUBLE)

static char **words;
static const char *path;
static int rank, ranks, vars, width;
static nc_type stored;
static MPI_Datatype element;
static MPI_Offset shape[3];

typedef struct { MPI_Offset start[3], count[3], stride[3], elements; } Box;

static const char *text(const char *key) {
  const char *value = "";
  for (char **word = words; *word; word++)
    if (!strncmp(*word, key, strlen(key)) && (*word)[strlen(key)] == '=') value = *word + strlen(key) + 1;
  return value;
}
static long number(const char *key) { return atol(text(key)); }
static int is(const char *key, const char *value) { return !strcmp(text(key), value); }

static Box box(int writing) {
  MPI_Offset step = writing ? 1 : number("step"), rows = (shape[1] + step - 1) / step;
  Box b = {{0, rows * rank / ranks * step, 0},
           {shape[0], rows * (rank + 1) / ranks - rows * rank / ranks, (shape[2] + step - 1) / step}, {1, step, step}, 0};
  if (!writing && number("point")) b.count[1] = b.count[2] = 1;
  b.elements = b.count[0] * b.count[1] * b.count[2];
  return b;
}

static char *values(Box b) {
  char *data = malloc(b.elements * width + 1);
#define FILL(name, type, nc, mpi) \
  if (is("memory", #name)) \
    for (MPI_Offset t = 0, i = 0; t < b.count[0]; t++) \
      for (MPI_Offset y = 0; y < b.count[1]; y++) \
        for (MPI_Offset x = 0; x < b.count[2]; x++) \
          ((type *)data)[i++] = 1 + (t + b.start[1] + y * b.stride[1] + x * b.stride[2]) % 100;
  TYPES(FILL)
  return data;
}

static void netcdf(int writing, Box b, char *data) {
  int file, id, dims[3], alone = is("calls", "independent"), batch = is("calls", "batch");
  if (writing) {
    CHECK(ncmpi_create(MPI_COMM_WORLD, path, NC_64BIT_DATA, MPI_INFO_NULL, &file));
    for (int d = 0; d < 3; d++)
      CHECK(ncmpi_def_dim(file, (char[]){"tyx"[d], 0}, d == 0 && number("record") ? NC_UNLIMITED : shape[d], &dims[d]));
    for (int v = 0; v < vars; v++) {
      char name[16];
      sprintf(name, "v%d", v);
      CHECK(ncmpi_def_var(file, name, stored, 3, dims, &id));
    }
    CHECK(ncmpi_enddef(file));
  } else {
    CHECK(ncmpi_open(MPI_COMM_WORLD, path, NC_NOWRITE, MPI_INFO_NULL, &file));
  }
  if (alone) CHECK(ncmpi_begin_indep_data(file));
#define ARGUMENTS file, v, b.start, b.count, b.stride, data, b.elements, element
  for (int v = 0; v < vars; v++) {
    if (batch) CHECK(writing ? ncmpi_iput_vars(ARGUMENTS, &id) : ncmpi_iget_vars(ARGUMENTS, &id));
    else if (alone) CHECK(writing ? ncmpi_put_vars(ARGUMENTS) : ncmpi_get_vars(ARGUMENTS));
    else CHECK(writing ? ncmpi_put_vars_all(ARGUMENTS) : ncmpi_get_vars_all(ARGUMENTS));
  }
  if (batch) CHECK(ncmpi_wait_all(file, NC_REQ_ALL, NULL, NULL));
  if (writing && number("sync")) CHECK(ncmpi_sync(file));
  CHECK(ncmpi_close(file));
}

static void raw(int writing, Box b, char *data) {
  MPI_File file;
  MPI_Request request = MPI_REQUEST_NULL;
  CHECK(MPI_File_open(MPI_COMM_WORLD, path, writing ? MPI_MODE_CREATE | MPI_MODE_WRONLY : MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
  for (MPI_Offset v = 0; v < vars; v++) {
    MPI_Offset at = (v * shape[1] + b.start[1]) * shape[0] * shape[2] * width;
    if (is("calls", "shared"))
      CHECK(writing ? MPI_File_write_shared(file, data, b.elements, element, MPI_STATUS_IGNORE)
                    : MPI_File_read_shared(file, data, b.elements, element, MPI_STATUS_IGNORE));
    else
      CHECK(writing ? MPI_File_iwrite_at_all(file, at, data, b.elements, element, &request)
                    : MPI_File_iread_at_all(file, at, data, b.elements, element, &request));
    CHECK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  }
  CHECK(MPI_File_close(&file));
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static double median(int writing) {
  Box b = box(writing);
  char *expected = values(b), *data = values(b);
  double seconds[PASSES], began = MPI_Wtime();
  for (int pass = 0, warm = 0; pass < PASSES;) {
    if (!writing) memset(data, 0, b.elements * width);
    if (writing && rank == 0) unlink(path);
    if (!writing && rank == 0 && number("cold")) CHECK(system(getenv("EVICT")));
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    (is("calls", "shared") || is("calls", "nonblocking") ? raw : netcdf)(writing, b, data);
    MPI_Barrier(MPI_COMM_WORLD);
    seconds[pass] = MPI_Wtime() - start;
    CHECK(memcmp(data, expected, b.elements * width));
    pass += warm;
    warm = MPI_Wtime() - began > WARM_UP_SECONDS;
    MPI_Bcast(&warm, 1, MPI_INT, 0, MPI_COMM_WORLD);
  }
  free(data), free(expected);
  qsort(seconds, PASSES, sizeof *seconds, ascending);
  return seconds[PASSES / 2];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  path = argv[2], words = argv + 3, vars = number("vars");
  shape[0] = number("t"), shape[1] = number("y"), shape[2] = number("x");
#define CHOOSE(name, type, nc, mpi) \
  if (is("type", #name)) stored = nc; \
  if (is("memory", #name)) element = mpi, width = sizeof(type);
  TYPES(CHOOSE)
  double write = median(1), read = median(0);
  if (rank == 0) printf("%s\tbytes=0\twrite=%.7f\tread=%.7f\n", argv[1], write, read);
  return MPI_Finalize();
}
