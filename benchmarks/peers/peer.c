/* The benchmark workloads of WORKLOADS.md on PnetCDF and MPI-IO.
 *
 *   mpiexec -n RANKS peer WORKLOAD FILE [a=N] [b=N] [c=N] [repeats=N] [map=FILE]
 *
 * Prints the median seconds to write and to read the file, open to close.
 * Every value read is checked. The last file written stays in place.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <pnetcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef MPI_Offset Off;

#define NC(call) do { int e = (call); if (e) fail(#call, ncmpi_strerror(e)); } while (0)
#define IO(call) do { if ((call) != MPI_SUCCESS) fail(#call, "failed"); } while (0)

static int rank, ranks, writing;
static const char *path, *map_path;
static Off a, b, c;
static void *buffer;   /* this rank's data, as the workload lays it out */
static size_t bytes;   /* its size */
static double payload; /* bytes of data in the file */

static void fail(const char *what, const char *why) {
    fprintf(stderr, "rank %d: %s: %s\n", rank, what, why);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static float value(Off variable, Off index) { return (float) ((index + 7 * variable) % 1000003); }
static Off first(Off n, int r) { return n * r / ranks; }
static Off share(Off n) { return first(n, rank + 1) - first(n, rank); }
static void *allocate(size_t n) { return buffer = calloc(bytes = n, 1); }

/* Variables v0, v1, ... over dimensions d0, d1, ...; a length of 0 is the record dimension. */
static int open_dataset(int variables, int ndims, const Off *shape) {
    int nc, dims[4], id;
    char name[16];
    if (!writing) {
        NC(ncmpi_open(MPI_COMM_WORLD, path, NC_NOWRITE, MPI_INFO_NULL, &nc));
        return nc;
    }
    NC(ncmpi_create(MPI_COMM_WORLD, path, NC_CLOBBER | NC_64BIT_DATA, MPI_INFO_NULL, &nc));
    for (int d = 0; d < ndims; d++) {
        sprintf(name, "d%d", d);
        NC(ncmpi_def_dim(nc, name, shape[d], &dims[d]));
    }
    for (int v = 0; v < variables; v++) {
        sprintf(name, "v%d", v);
        NC(ncmpi_def_var(nc, name, NC_FLOAT, ndims, dims, &id));
    }
    NC(ncmpi_enddef(nc));
    return nc;
}

/* slab, block, cyclic, transposed: one variable [a][b][c]. */
static Off start[3], count[3], stride[3], imap[3];

static void prepare_grid(int transposed) {
    float *data = allocate(4 * count[0] * count[1] * count[2]);
    imap[0] = transposed ? 1 : count[1] * count[2];
    imap[1] = transposed ? count[0] : count[2];
    imap[2] = transposed ? count[0] * count[1] : 1;
    for (Off z = 0; z < count[0]; z++)
        for (Off y = 0; y < count[1]; y++)
            for (Off x = 0; x < count[2]; x++)
                data[z * imap[0] + y * imap[1] + x * imap[2]] =
                    value(0, ((start[0] + z) * b + y) * c + start[2] + x * stride[2]);
    payload = 4.0 * a * b * c;
}

static void whole_grid(void) { count[0] = a, count[1] = b, count[2] = c, stride[0] = stride[1] = stride[2] = 1; }
static void prepare_slab(void) { whole_grid(), start[0] = first(a, rank), count[0] = share(a), prepare_grid(0); }
static void prepare_block(void) { whole_grid(), start[2] = first(c, rank), count[2] = share(c), prepare_grid(0); }
static void prepare_transposed(void) { whole_grid(), start[2] = first(c, rank), count[2] = share(c), prepare_grid(1); }
static void prepare_cyclic(void) {
    whole_grid(), start[2] = rank, stride[2] = ranks, count[2] = (c - rank + ranks - 1) / ranks, prepare_grid(0);
}

static void run_box(void) {
    int nc = open_dataset(1, 3, (Off[]) {a, b, c});
    NC(writing ? ncmpi_put_vara_float_all(nc, 0, start, count, buffer)
               : ncmpi_get_vara_float_all(nc, 0, start, count, buffer));
    NC(ncmpi_close(nc));
}

static void run_cyclic(void) {
    int nc = open_dataset(1, 3, (Off[]) {a, b, c});
    NC(writing ? ncmpi_put_vars_float_all(nc, 0, start, count, stride, buffer)
               : ncmpi_get_vars_float_all(nc, 0, start, count, stride, buffer));
    NC(ncmpi_close(nc));
}

static void run_transposed(void) {
    int nc = open_dataset(1, 3, (Off[]) {a, b, c});
    NC(writing ? ncmpi_put_varm_float_all(nc, 0, start, count, NULL, imap, buffer)
               : ncmpi_get_varm_float_all(nc, 0, start, count, NULL, imap, buffer));
    NC(ncmpi_close(nc));
}

/* ghost: a variables [b][c][c][c]; memory holds doubles with 2 ghost cells a side. */
static void prepare_ghost(void) {
    Off n = c + 4, blocks = share(b);
    double *data = allocate(8 * a * blocks * n * n * n);
    for (Off v = 0; v < a; v++)
        for (Off k = 0; k < blocks; k++)
            for (Off z = 0; z < c; z++)
                for (Off y = 0; y < c; y++)
                    for (Off x = 0; x < c; x++)
                        data[(((v * blocks + k) * n + z + 2) * n + y + 2) * n + x + 2] =
                            value(v, (((first(b, rank) + k) * c + z) * c + y) * c + x);
    payload = 4.0 * a * b * c * c * c;
}

static void run_ghost(void) {
    int n = c + 4, blocks = share(b), nc = open_dataset(a, 4, (Off[]) {b, c, c, c});
    Off from[] = {first(b, rank), 0, 0, 0}, size[] = {blocks, c, c, c};
    MPI_Datatype interior;
    MPI_Type_create_subarray(4, (int[]) {blocks, n, n, n}, (int[]) {blocks, c, c, c}, (int[]) {0, 2, 2, 2},
                             MPI_ORDER_C, MPI_DOUBLE, &interior);
    MPI_Type_commit(&interior);
    for (int v = 0; v < a; v++) {
        double *data = (double *) buffer + (Off) v * blocks * n * n * n;
        NC(writing ? ncmpi_put_vara_all(nc, v, from, size, data, 1, interior)
                   : ncmpi_get_vara_all(nc, v, from, size, data, 1, interior));
    }
    MPI_Type_free(&interior);
    NC(ncmpi_close(nc));
}

/* records, tiny: a record variables [b steps][c][c], split along the last dimension. */
static void prepare_records(void) {
    float *data = allocate(4 * a * b * c * share(c));
    for (Off t = 0; t < b; t++)
        for (Off v = 0; v < a; v++)
            for (Off y = 0; y < c; y++)
                for (Off x = 0; x < share(c); x++) *data++ = value(v, (t * c + y) * c + first(c, rank) + x);
    payload = 4.0 * a * b * c * c;
}

static void run_steps(int batched) {
    int nc = open_dataset(a, 3, (Off[]) {0, c, c});
    float *data = buffer;
    for (Off t = 0; t < b; t++) {
        Off from[] = {t, 0, first(c, rank)}, size[] = {1, c, share(c)};
        for (int v = 0; v < a; v++, data += c * share(c))
            if (batched)
                NC(writing ? ncmpi_iput_vara_float(nc, v, from, size, data, NULL)
                           : ncmpi_iget_vara_float(nc, v, from, size, data, NULL));
            else
                NC(writing ? ncmpi_put_vara_float_all(nc, v, from, size, data)
                           : ncmpi_get_vara_float_all(nc, v, from, size, data));
        if (batched) NC(ncmpi_wait_all(nc, NC_REQ_ALL, NULL, NULL));
    }
    NC(ncmpi_close(nc));
}

static void run_records(void) { run_steps(1); }
static void run_tiny(void) { run_steps(0); }

/* irregular: a variables [b][c]; runs of 1 to 8 columns go to ranks by a fixed random sequence. */
static int runs;
static Off owned, **run_starts, **run_counts;

static void prepare_irregular(void) {
    run_starts = malloc(b * c * sizeof(Off *)), run_counts = malloc(b * c * sizeof(Off *));
    for (Off level = 0; level < b; level++) {
        unsigned long long state = 1;
        for (Off column = 0, length; column < c; column += length) {
            state = state * 6364136223846793005ULL + 1442695040888963407ULL;
            length = 1 + (state >> 61);
            if (length > c - column) length = c - column;
            if ((state >> 33) % ranks != (unsigned) rank) continue;
            Off *run = malloc(4 * sizeof(Off));
            run[0] = level, run[1] = column, run[2] = 1, run[3] = length;
            run_starts[runs] = run, run_counts[runs++] = run + 2, owned += length;
        }
    }
    float *data = allocate(4 * a * owned);
    for (Off v = 0; v < a; v++)
        for (int r = 0; r < runs; r++)
            for (Off i = 0; i < run_counts[r][1]; i++) *data++ = value(v, run_starts[r][0] * c + run_starts[r][1] + i);
    payload = 4.0 * a * b * c;
}

static void run_irregular(void) {
    int nc = open_dataset(a, 2, (Off[]) {b, c});
    for (int v = 0; v < a; v++) {
        float *data = (float *) buffer + v * owned;
        NC(writing ? ncmpi_iput_varn_float(nc, v, runs, run_starts, run_counts, data, NULL)
                   : ncmpi_iget_varn_float(nc, v, runs, run_starts, run_counts, data, NULL));
    }
    NC(ncmpi_wait_all(nc, NC_REQ_ALL, NULL, NULL));
    NC(ncmpi_close(nc));
}

/* e3sm: a records of the E3SM F case's history file. The map's shares are folded onto the ranks in order.
 * Each rank's runs are sorted and merged beforehand, unless b is 1. */
enum { TIME, NCOL, LEV, ILEV, NBND, CHARS, E3SM_DIMS, E3SM_VARIABLES = 414, E3SM_FIELDS = 384, E3SM_FIELDS_3D = 63 };
static Off e3sm_shape[E3SM_DIMS];

/* This rank's runs of one decomposition, as {record, [level,] column} boxes. */
static struct Decomposition { int runs; Off elements, **starts, **counts; } decompositions[3];

static struct E3smVariable {
    nc_type type;
    int ndims, dims[3];
    struct Decomposition *decomposition; /* NULL: rank 0 holds it all */
    Off elements;                        /* this rank's, in one record */
    size_t at;                           /* where they start in the buffer */
} e3sm[E3SM_VARIABLES];

static int is_record(const struct E3smVariable *v) { return v->ndims && v->dims[0] == TIME; }
static int width(nc_type type) { return type == NC_DOUBLE ? 8 : type == NC_CHAR ? 1 : 4; }

static int *map_ints(int nc, int number, const char *suffix, Off *length) {
    char name[32];
    int id, dim, *values;
    sprintf(name, "D%d.%s", number, suffix);
    NC(ncmpi_inq_varid(nc, name, &id));
    NC(ncmpi_inq_vardimid(nc, id, &dim));
    NC(ncmpi_inq_dimlen(nc, dim, length));
    NC(ncmpi_get_var_int_all(nc, id, values = malloc(4 * *length)));
    return values;
}

static void add_run(struct Decomposition *d, int has_levels, Off at, Off left) {
    for (Off columns = e3sm_shape[NCOL], length; left > 0; at += length, left -= length) {
        Off *box = calloc(6, sizeof(Off));
        length = left < columns - at % columns ? left : columns - at % columns;
        if (has_levels) box[1] = at / columns, box[2] = at % columns, box[3] = box[4] = 1, box[5] = length;
        else box[1] = at, box[3] = 1, box[4] = length;
        d->starts[d->runs] = box, d->counts[d->runs++] = box + 3, d->elements += length;
    }
}

static void read_decomposition(int nc, int number) {
    struct Decomposition *d = &decompositions[number - 1];
    Off shares, total, most = e3sm_shape[LEV] * e3sm_shape[NCOL];
    int *requests = map_ints(nc, number, "nreqs", &shares), *offsets = map_ints(nc, number, "offsets", &total),
        *lengths = map_ints(nc, number, "lengths", &total);
    char *mine = calloc(most + 1, 1);
    d->starts = malloc(most * sizeof(Off *)), d->counts = malloc(most * sizeof(Off *));
    for (Off s = 0, r = 0; s < shares; s++)
        for (Off end = r + requests[s]; r < end; r++) {
            if (s * ranks / shares != rank) continue;
            if (b) add_run(d, number == 3, offsets[r], lengths[r]);
            else memset(mine + offsets[r], 1, lengths[r]);
        }
    for (Off at = 0, length; at < most; at += length + 1) add_run(d, number == 3, at, length = strlen(mine + at));
}

static void declare(int copies, nc_type type, int decomposition, int ndims, int d0, int d1, int d2) {
    static int declared;
    while (copies--) {
        struct E3smVariable *v = &e3sm[declared++];
        *v = (struct E3smVariable) {type, ndims, {d0, d1, d2}, decomposition ? &decompositions[decomposition - 1] : NULL};
        Off all = 1, records = is_record(v) ? a : 1;
        for (int d = is_record(v); d < ndims; d++) all *= e3sm_shape[v->dims[d]];
        v->elements = decomposition ? v->decomposition->elements : rank == 0 ? all : 0;
        v->at = bytes, bytes += (records * v->elements * width(type) + 7) / 8 * 8;
        payload += (double) records * all * width(type);
    }
}

static void *store(void *to, nc_type type, float number) {
    if (type == NC_DOUBLE) *(double *) to = number;
    else if (type == NC_FLOAT) *(float *) to = number;
    else if (type == NC_INT) *(int *) to = number;
    else *(char *) to = 'a' + (int) number % 26;
    return (char *) to + width(type);
}

static void prepare_e3sm(void) {
    int nc, dims[2];
    if (!map_path) fail("e3sm", "needs map=FILE");
    NC(ncmpi_open(MPI_COMM_WORLD, map_path, NC_NOWRITE, MPI_INFO_NULL, &nc));
    NC(ncmpi_get_att_int(nc, NC_GLOBAL, "D3.dims", dims));
    memcpy(e3sm_shape, (Off[]) {0, dims[1], dims[0], dims[0] + 1, 2, 8}, sizeof e3sm_shape);
    for (int number = 1; number <= 3; number++) read_decomposition(nc, number);
    NC(ncmpi_close(nc));

    declare(2, NC_DOUBLE, 2, 1, NCOL, 0, 0), declare(1, NC_DOUBLE, 1, 1, NCOL, 0, 0);
    declare(3, NC_DOUBLE, 0, 1, LEV, 0, 0), declare(3, NC_DOUBLE, 0, 1, ILEV, 0, 0);
    declare(1, NC_DOUBLE, 0, 0, 0, 0, 0), declare(5, NC_INT, 0, 0, 0, 0, 0);
    declare(7, NC_DOUBLE, 0, 1, TIME, 0, 0), declare(5, NC_INT, 0, 1, TIME, 0, 0);
    declare(1, NC_DOUBLE, 0, 2, TIME, NBND, 0), declare(2, NC_CHAR, 0, 2, TIME, CHARS, 0);
    for (int f = 0; f < E3SM_FIELDS; f++)
        if ((f + 1) * E3SM_FIELDS_3D / E3SM_FIELDS > f * E3SM_FIELDS_3D / E3SM_FIELDS)
            declare(1, NC_FLOAT, 3, 3, TIME, LEV, NCOL);
        else declare(1, NC_FLOAT, 2, 2, TIME, NCOL, 0);

    allocate(bytes);
    for (int id = 0; id < E3SM_VARIABLES; id++) {
        struct E3smVariable *v = &e3sm[id];
        struct Decomposition *d = v->decomposition;
        void *to = (char *) buffer + v->at;
        int last = v->ndims == 3 ? 2 : 1;
        Off columns = e3sm_shape[NCOL], record = v->ndims == 3 ? e3sm_shape[LEV] * columns : columns;
        for (Off t = 0; t < (is_record(v) ? a : 1); t++) {
            for (Off i = 0; !d && i < v->elements; i++) to = store(to, v->type, value(id, t * v->elements + i));
            for (int r = 0; d && r < d->runs; r++) {
                Off from = t * record + (last == 2 ? d->starts[r][1] * columns : 0) + d->starts[r][last];
                for (Off i = 0; i < d->counts[r][last]; i++) to = store(to, v->type, value(id, from + i));
            }
        }
    }
}

static void post_e3sm(int nc, int id, Off t) {
    struct E3smVariable *v = &e3sm[id];
    struct Decomposition *d = v->decomposition;
    void *data = (char *) buffer + v->at + t * v->elements * width(v->type);
    MPI_Datatype type = v->type == NC_DOUBLE ? MPI_DOUBLE : v->type == NC_FLOAT ? MPI_FLOAT
                        : v->type == NC_INT  ? MPI_INT : MPI_CHAR;
    if (!d) {
        Off from[] = {t, 0}, size[] = {is_record(v) ? 1 : v->elements, v->elements};
        NC(writing ? ncmpi_iput_vara(nc, id, from, size, data, v->elements, type, NULL)
                   : ncmpi_iget_vara(nc, id, from, size, data, v->elements, type, NULL));
        return;
    }
    Off **starts = d->starts, **counts = d->counts;
    if (!is_record(v)) { /* the same boxes without their record index */
        starts = malloc(2 * d->runs * sizeof(Off *)), counts = starts + d->runs;
        for (int r = 0; r < d->runs; r++) starts[r] = d->starts[r] + 1, counts[r] = d->counts[r] + 1;
    }
    NC(writing ? ncmpi_iput_varn(nc, id, d->runs, starts, counts, data, v->elements, type, NULL)
               : ncmpi_iget_varn(nc, id, d->runs, starts, counts, data, v->elements, type, NULL));
    if (!is_record(v)) free(starts);
}

static void run_e3sm(void) {
    int nc, id;
    char name[16];
    if (writing) {
        NC(ncmpi_create(MPI_COMM_WORLD, path, NC_CLOBBER | NC_64BIT_DATA, MPI_INFO_NULL, &nc));
        for (int d = 0; d < E3SM_DIMS; d++) {
            sprintf(name, "d%d", d);
            NC(ncmpi_def_dim(nc, name, e3sm_shape[d], &id));
        }
        for (int v = 0; v < E3SM_VARIABLES; v++) {
            sprintf(name, "v%d", v);
            NC(ncmpi_def_var(nc, name, e3sm[v].type, e3sm[v].ndims, e3sm[v].dims, &id));
        }
        NC(ncmpi_enddef(nc));
    } else {
        NC(ncmpi_open(MPI_COMM_WORLD, path, NC_NOWRITE, MPI_INFO_NULL, &nc));
    }
    for (Off t = 0; t < a; t++) {
        for (struct Decomposition *d = decompositions; d < decompositions + 3; d++)
            for (int r = 0; r < d->runs; r++) d->starts[r][0] = t;
        for (int v = 0; v < E3SM_VARIABLES; v++)
            if (e3sm[v].elements && (t == 0 || is_record(&e3sm[v]))) post_e3sm(nc, v, t);
        NC(ncmpi_wait_all(nc, NC_REQ_ALL, NULL, NULL));
    }
    NC(ncmpi_close(nc));
}

static MPI_File open_file(void) {
    MPI_File file;
    IO(MPI_File_open(MPI_COMM_WORLD, path, writing ? MPI_MODE_CREATE | MPI_MODE_RDWR : MPI_MODE_RDONLY,
                     MPI_INFO_NULL, &file));
    return file;
}

/* darray: a raw native file of doubles [a][b], columns dealt to the ranks c at a time. */
static void prepare_darray(void) {
    for (Off x = 0; x < b; x++) owned += x / c % ranks == rank;
    double *data = allocate(8 * a * owned);
    for (Off y = 0; y < a; y++)
        for (Off x = 0; x < b; x++)
            if (x / c % ranks == rank) *data++ = value(0, y * b + x);
    payload = 8.0 * a * b;
}

static void run_darray(void) {
    MPI_File file = open_file();
    MPI_Datatype view;
    MPI_Type_create_darray(ranks, rank, 2, (int[]) {a, b}, (int[]) {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC},
                           (int[]) {MPI_DISTRIBUTE_DFLT_DARG, c}, (int[]) {1, ranks}, MPI_ORDER_C, MPI_DOUBLE, &view);
    MPI_Type_commit(&view);
    IO(MPI_File_set_view(file, 0, MPI_DOUBLE, view, "native", MPI_INFO_NULL));
    IO(writing ? MPI_File_write_all(file, buffer, a * owned, MPI_DOUBLE, MPI_STATUS_IGNORE)
               : MPI_File_read_all(file, buffer, a * owned, MPI_DOUBLE, MPI_STATUS_IGNORE));
    MPI_Type_free(&view);
    IO(MPI_File_close(&file));
}

/* ordered: a calls through the shared file pointer; rank r moves b + r floats in each. */
static void prepare_ordered(void) {
    float *data = allocate(4 * a * (b + rank));
    for (Off i = 0; i < a * (b + rank); i++) data[i] = value(rank, i);
    payload = 4.0 * a * (b * ranks + ranks * (ranks - 1) / 2);
}

static void run_ordered(void) {
    MPI_File file = open_file();
    for (Off i = 0; i < a; i++) {
        float *data = (float *) buffer + i * (b + rank);
        IO(writing ? MPI_File_write_ordered(file, data, b + rank, MPI_FLOAT, MPI_STATUS_IGNORE)
                   : MPI_File_read_ordered(file, data, b + rank, MPI_FLOAT, MPI_STATUS_IGNORE));
    }
    IO(MPI_File_close(&file));
}

/* floor: the kernel's share alone. a MiB and b bytes, written from one 256 KiB piece in cache and read straight
 * into memory. */
static void prepare_floor(void) {
    Off total = (a << 20) + b;
    memset(allocate(share(total)), 1, share(total)), payload = total;
}

static void run_floor(void) {
    const size_t most = 256 << 10;
    Off from = first(payload, rank);
    int fd = open(path, writing ? O_CREAT | O_WRONLY : O_RDONLY, 0644);
    if (writing) fallocate(fd, 0, from, bytes);
    for (size_t at = 0, piece; at < bytes; at += piece) {
        piece = bytes - at < most ? bytes - at : most;
        if ((writing ? pwrite(fd, buffer, piece, from + at)
                     : pread(fd, (char *) buffer + at, piece, from + at)) != (ssize_t) piece)
            fail(path, "short transfer");
    }
    close(fd);
}

static const struct Workload {
    const char *name;
    void (*prepare)(void), (*run)(void);
    Off a, b, c;
} workloads[] = {
    {"slab", prepare_slab, run_box, 256, 512, 512},
    {"block", prepare_block, run_box, 256, 512, 512},
    {"cyclic", prepare_cyclic, run_cyclic, 64, 512, 512},
    {"transposed", prepare_transposed, run_transposed, 128, 512, 512},
    {"ghost", prepare_ghost, run_ghost, 24, 320, 16},
    {"records", prepare_records, run_records, 100, 40, 96},
    {"tiny", prepare_records, run_tiny, 20, 500, 8},
    {"irregular", prepare_irregular, run_irregular, 60, 72, 4000},
    {"e3sm", prepare_e3sm, run_e3sm, 1, 0, 0},
    {"darray", prepare_darray, run_darray, 4096, 4096, 4},
    {"ordered", prepare_ordered, run_ordered, 10000, 64, 0},
    {"floor", prepare_floor, run_floor, 256, 0, 0},
};

static int ascending(const void *x, const void *y) {
    return (*(double *) x > *(double *) y) - (*(double *) x < *(double *) y);
}

static double median_seconds(const struct Workload *workload, int repeats, const void *expected) {
    double seconds[repeats + 1]; /* the first run warms up */
    for (int i = 0; i <= repeats; i++) {
        if (!writing) memset(buffer, 0, bytes);
        else if (rank == 0) unlink(path);
        MPI_Barrier(MPI_COMM_WORLD);
        double began = MPI_Wtime();
        workload->run();
        MPI_Barrier(MPI_COMM_WORLD);
        seconds[i] = MPI_Wtime() - began;
        if (memcmp(buffer, expected, bytes)) fail(workload->name, "wrong values");
    }
    qsort(seconds + 1, repeats, sizeof(double), ascending);
    return seconds[1 + repeats / 2];
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const struct Workload *workload = NULL;
    for (size_t i = 0; argc > 2 && i < sizeof workloads / sizeof *workloads; i++)
        if (!strcmp(argv[1], workloads[i].name)) workload = &workloads[i];
    if (!workload) fail("usage", "peer WORKLOAD FILE [a=N] [b=N] [c=N] [repeats=N] [map=FILE]");
    int repeats = 5;
    path = argv[2], a = workload->a, b = workload->b, c = workload->c;
    for (int i = 3; i < argc; i++)
        if (!strncmp(argv[i], "map=", 4)) map_path = argv[i] + 4;
        else if (!sscanf(argv[i], "a=%lld", &a) && !sscanf(argv[i], "b=%lld", &b) && !sscanf(argv[i], "c=%lld", &c) &&
                 !sscanf(argv[i], "repeats=%d", &repeats))
            fail(argv[i], "unknown argument");

    workload->prepare();
    void *expected = memcpy(malloc(bytes), buffer, bytes);
    writing = 1;
    double write = median_seconds(workload, repeats, expected);
    writing = 0;
    double read = median_seconds(workload, repeats, expected);
    if (rank == 0) printf("%s\tbytes=%.0f\twrite=%.6f\tread=%.6f\n", workload->name, payload, write, read);
    MPI_Finalize();
    return 0;
}
