/* The files of scores: a substitution matrix, and a table of gap costs. */
#include "fuzz/target.h"

#include <swathe/score.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *path = as_file(bytes, size);
    swathe_matrix *matrix;
    swathe_error err = {""};
    if (succeeded(swathe_matrix_load(path, &matrix, &err), &err)) {
        for (const char *letter = swathe_matrix_letters(matrix); *letter; letter++)
            if (!swathe_matrix_score(matrix, *letter, *letter, &(int32_t){0})) abort();
        swathe_matrix_free(matrix);
    }
    int32_t *table;
    if (succeeded(swathe_gap_table_read(path, &table, &(size_t){0}, &err), &err)) free(table);
    return 0;
}
