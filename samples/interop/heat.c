// The heat equation on a plate that is cut into bands, one for each MPI rank and its device: mpirun -n 4 heat
#include "../sample.h"

#include <mpi.h>

enum { ROWS = 101, COLUMNS = 130, STEPS = 60, BLOCK = 64 };

static float plate[ROWS + 2][COLUMNS], alone[ROWS + 2][COLUMNS];

// Ranks on one node take its GPUs in turn.
static kjit_context *open_own_device(void) {
    const char *chosen = getenv("KJIT_DEVICE");
    int gpus = 0, neighbour;
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &neighbour);
    MPI_Comm_free(&node);
    if (!chosen || strcmp(chosen, "gpu") == 0) check(kjit_gpu_count(&gpus));
    if (!gpus) return open_device();
    char name[16];
    snprintf(name, sizeof name, "gpu:%d", neighbour % gpus);
    kjit_context *context;
    check(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = name}));
    return context;
}

// It goes through the host, so MPI need not know of CUDA.
static void pass_row(kjit_array *band, size_t sent_row, int to, size_t halo_row, int from) {
    float row[COLUMNS];
    kjit_array *sent, *halo;
    check(kjit_array_slice(&sent, band, sent_row, 1));
    check(kjit_array_slice(&halo, band, halo_row, 1));
    check(kjit_array_to_host(sent, COLUMNS, row));
    MPI_Sendrecv_replace(row, COLUMNS, MPI_FLOAT, to, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (from != MPI_PROC_NULL) check(kjit_array_write(halo, COLUMNS, row));
    kjit_array_free(sent);
    kjit_array_free(halo);
}

// `cells` has a row more above and below.
static void solve(kjit_context *context, kjit_kernel *diffuse, float *cells, size_t rows, int above, int below) {
    kjit_array *bands[2];
    for (int i = 0; i < 2; i++) {
        check(kjit_array_shaped(&bands[i], context, KJIT_F32, 2, (int64_t[]){(int64_t)rows + 2, COLUMNS}, NULL));
        check(kjit_array_write(bands[i], (rows + 2) * COLUMNS, cells));
    }
    kjit_config config = kjit_grid3(kjit_xyz((COLUMNS + BLOCK - 1) / BLOCK, rows, 1), kjit_xyz(BLOCK, 1, 1));
    for (int step = 0; step < STEPS; step++) {
        kjit_array *next = bands[1 - step % 2];
        check(KJIT_LAUNCH(diffuse, config, bands[step % 2], next));
        pass_row(next, 1, above, rows + 1, below);
        pass_row(next, rows, below, 0, above);
    }
    check(kjit_array_to_host(bands[STEPS % 2], (rows + 2) * COLUMNS, cells));
    for (int i = 0; i < 2; i++) kjit_array_free(bands[i]);
}

int main(int argc, char **argv) {
    int rank, ranks, status = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks > ROWS) {
        fprintf(stderr, "the plate has only %d rows to share out\n", ROWS);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    kjit_context *context = open_own_device();
    kjit_module *module;
    kjit_kernel *diffuse;
    check(kjit_module_from_file(&module, context, beside_program("heat.kj"), NULL));
    check(kjit_kernel_find(&diffuse, module, "diffuse"));
    for (int row = 0; row < ROWS + 2; row++)
        for (int column = 0; column < COLUMNS; column++)
            alone[row][column] = plate[row][column] = (float)((row * row + 7 * column) % 101);

    size_t first = (size_t)ROWS * rank / ranks, rows = (size_t)ROWS * (rank + 1) / ranks - first;
    solve(context, diffuse, plate[first], rows, rank ? rank - 1 : MPI_PROC_NULL,
          rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL);
    solve(context, diffuse, alone[0], ROWS, MPI_PROC_NULL, MPI_PROC_NULL);
    unsigned long wrong = 0, all_wrong;
    for (size_t row = first + 1; row <= first + rows; row++)
        for (int column = 1; column + 1 < COLUMNS; column++) {
            // The ripples that it started with, from 0 to 100, must have flattened too.
            bool is_inside = row > 8 && row + 8 < ROWS && column > 8 && column + 8 < COLUMNS;
            wrong += plate[row][column] != alone[row][column] ||
                     (is_inside && (alone[row][column] < 25 || alone[row][column] > 75));
        }
    MPI_Reduce(&wrong, &all_wrong, 1, MPI_UNSIGNED_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    char name[32];
    snprintf(name, sizeof name, "heat, %d ranks", ranks);
    if (rank == 0) status = conclude(name, context, module, all_wrong);
    kjit_kernel_free(diffuse);
    kjit_module_free(module);
    kjit_close(context);
    MPI_Finalize();
    return status;
}
