#include "msa/support.h"

#include <stdlib.h>

enum { MOST_TABLE_CELLS = 1 << 22 };
static const float LEAST_PRODUCT = 0.001f, LEAST_TERM = 0.01f;

void sw_support_memory_free(sw_support_memory *memory) {
    free(memory->sums.at), sw_chances_free(&memory->transposed), sw_chances_free(&memory->product);
}

static float *take_zeros(sw_support_memory *memory, size_t count) {
    return sw_reserve(&memory->sums, count) ? memset(memory->sums.at, 0, count * sizeof(float)) : NULL;
}

/* A row is added up in `sums`, while its columns are listed up to `listed`. Returns the list's new end. */
static inline sw_chance *add_cell(float *sums, sw_chance *listed, uint32_t column, float chance) {
    listed->column = column, listed += sums[column] == 0;
    sums[column] += chance;
    return listed;
}

/* Makes the list a row of the sums above `least`, and returns its end. The sums are 0 again. */
static inline sw_chance *finish_row(float *sums, sw_chance *row, const sw_chance *listed, float least) {
    for (const sw_chance *cell = row; cell < listed; cell++) {
        const uint32_t column = cell->column;
        *row = (sw_chance){column, sums[column]}, row += sums[column] > least;
        sums[column] = 0;
    }
    return row;
}

static bool multiply_in_table(sw_support_memory *memory, const sw_chances *a, const sw_chances *b,
                              const float *weights) {
    sw_chances *product = &memory->product;
    float *table = take_zeros(memory, a->columns * b->columns);
    if (!table) return false;
    for (size_t z = a->rows; z--;) {
        const sw_chance *begin = sw_row_begin(b, z), *end = sw_row_end(b, z);
        for (const sw_chance *own = sw_row_begin(a, z), *last = sw_row_end(a, z); own < last; own++) {
            float *sums = table + own->column * b->columns;
            const float weight = weights[z] * own->chance;
            for (const sw_chance *cell = begin; cell < end; cell++) sums[cell->column] += weight * cell->chance;
        }
    }
    for (size_t r = product->rows; r--;) {
        if (!sw_reserve_more(&product->cells, product->columns)) return false;
        const float *sums = table + r * product->columns;
        for (uint32_t c = 0; c < product->columns; c++)
            if (sums[c] > LEAST_PRODUCT) product->cells.at[product->cells.count++] = (sw_chance){c, sums[c]};
        product->first.at[r] = (uint32_t)product->cells.count;
    }
    return true;
}

static bool multiply_by_rows(sw_support_memory *memory, const sw_chances *a, const sw_chances *b,
                             const float *weights) {
    sw_chances *product = &memory->product, *by_column = &memory->transposed;
    float *sums = take_zeros(memory, b->columns);
    if (!sums || !sw_chances_start(by_column, a->columns, a->rows, a->first.at[0])) return false;
    sw_transpose(a, by_column->first.at, by_column->cells.at);
    for (size_t r = product->rows; r--;) {
        if (!sw_reserve_more(&product->cells, product->columns + 1)) return false;
        sw_chance *row = sw_row_begin(product, r), *listed = row;
        for (const sw_chance *z = sw_row_begin(by_column, r), *last = sw_row_end(by_column, r); z < last; z++) {
            const float weight = weights[z->column] * z->chance + 1e-30f; /* so that no listed sum is 0 */
            for (const sw_chance *cell = sw_row_begin(b, z->column), *end = sw_row_end(b, z->column); cell < end;
                 cell++)
                listed = add_cell(sums, listed, cell->column, weight * cell->chance);
        }
        product->cells.count = (size_t)(finish_row(sums, row, listed, LEAST_PRODUCT) - product->cells.at);
        product->first.at[r] = (uint32_t)product->cells.count;
    }
    return true;
}

/* A whole table takes half the time, while it is not much larger than what is added to it. */
bool sw_support_multiply(sw_support_memory *memory, const sw_chances *a, const sw_chances *b, const float *weights) {
    const bool small = a->columns * b->columns < SW_MIN(8 * (size_t)a->first.at[0], MOST_TABLE_CELLS);
    return sw_chances_start(&memory->product, a->columns, b->columns, 0) &&
           (small ? multiply_in_table : multiply_by_rows)(memory, a, b, weights);
}

bool sw_support_add(sw_support_memory *memory, const sw_support_term terms[2], const float *weights, size_t columns,
                    sw_chances *sum, double *agreement) {
    const sw_support_term a = terms[0], b = terms[1];
    const size_t most = (size_t)a.matrix->first.at[0] + b.matrix->first.at[0];
    float *sums = take_zeros(memory, columns);
    if (!sums || !sw_chances_start(sum, a.matrix->rows, columns, most)) return false;
    sw_chance *row = sum->cells.at;
    double agreed = 0;
    for (size_t z = sum->rows; z--;) {
        sw_chance *listed = row;
        float shared = 0;
        for (const sw_chance *cell = sw_row_begin(a.matrix, z), *end = sw_row_end(a.matrix, z); cell < end; cell++)
            sums[listed++->column = a.places[cell->column]] = a.share * cell->chance;
        for (const sw_chance *cell = sw_row_begin(b.matrix, z), *end = sw_row_end(b.matrix, z); cell < end; cell++) {
            const uint32_t column = b.places[cell->column];
            shared += sums[column] * cell->chance;
            listed = add_cell(sums, listed, column, b.share * cell->chance);
        }
        agreed += weights[z] * shared;
        row = finish_row(sums, row, listed, LEAST_TERM);
        sum->first.at[z] = (uint32_t)(row - sum->cells.at);
    }
    sum->cells.count = sum->first.at[0], *agreement = agreed / a.share;
    return true;
}
