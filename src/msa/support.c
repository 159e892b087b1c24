#include "msa/support.h"

#include <stdlib.h>

static const float LEAST_PRODUCT = 0.001f, LEAST_TERM = 0.01f;

void sw_support_memory_free(sw_support_memory *memory) { free(memory->dense.at), sw_chances_free(&memory->product); }

static float *take_zeros(sw_support_memory *memory, size_t count) {
    return sw_reserve(&memory->dense, count) ? memset(memory->dense.at, 0, count * sizeof(float)) : NULL;
}

static bool start_matrix(sw_chances *m, size_t rows, size_t columns) {
    if (!sw_reserve(&m->first, rows + 1)) return false;
    m->rows = rows, m->columns = columns, m->cells.count = m->first.at[rows] = 0;
    return true;
}

bool sw_support_multiply(sw_support_memory *memory, const sw_chances *a, const sw_chances *b, const float *weights) {
    sw_chances *product = &memory->product;
    float *dense = take_zeros(memory, a->columns * b->columns);
    if (!dense || !start_matrix(product, a->columns, b->columns)) return false;
    for (size_t z = a->rows; z--;) {
        const sw_chance *b_begin = b->cells.at + b->first.at[z + 1], *b_end = b->cells.at + b->first.at[z];
        for (uint32_t k = a->first.at[z + 1]; k < a->first.at[z]; k++) {
            float *row = dense + a->cells.at[k].column * b->columns;
            const float weight = weights[z] * a->cells.at[k].chance;
            for (const sw_chance *cell = b_begin; cell < b_end; cell++) row[cell->column] += weight * cell->chance;
        }
    }
    for (size_t r = product->rows; r--;) {
        if (!sw_reserve_more(&product->cells, product->columns)) return false;
        const float *row = dense + r * product->columns;
        for (uint32_t c = 0; c < product->columns; c++)
            if (row[c] > LEAST_PRODUCT) product->cells.at[product->cells.count++] = (sw_chance){c, row[c]};
        product->first.at[r] = (uint32_t)product->cells.count;
    }
    return true;
}

bool sw_support_add(sw_support_memory *memory, const sw_support_term *terms, size_t count, size_t columns,
                    sw_chances *sum) {
    size_t most = 0;
    for (size_t t = 0; t < count; t++) most += terms[t].matrix->first.at[0];
    float *row = take_zeros(memory, columns);
    if (!row || !start_matrix(sum, terms->matrix->rows, columns) || !sw_reserve(&sum->cells, most)) return false;
    sw_chance *kept = sum->cells.at;
    for (size_t z = sum->rows; z--;) {
        sw_chance *seen = kept;
        for (const sw_support_term *term = terms; term < terms + count; term++) {
            const sw_chances *m = term->matrix;
            for (uint32_t k = m->first.at[z + 1]; k < m->first.at[z]; k++) {
                const uint32_t column = term->places[m->cells.at[k].column];
                seen->column = column, seen += row[column] == 0;
                row[column] += term->share * m->cells.at[k].chance;
            }
        }
        for (const sw_chance *cell = kept; cell < seen; cell++) {
            const uint32_t column = cell->column;
            *kept = (sw_chance){column, row[column]}, kept += row[column] > LEAST_TERM;
            row[column] = 0;
        }
        sum->first.at[z] = (uint32_t)(kept - sum->cells.at);
    }
    sum->cells.count = sum->first.at[0];
    return true;
}
