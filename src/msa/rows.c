#include "msa/rows.h"

#include "base/error.h"
#include "base/machine.h"

swathe_status sw_check_room(size_t rows, size_t columns, swathe_error *err) {
    if (rows * columns < 1 << 28 || rows * columns < sw_memory_allowed() / 10 * 9) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_MEMORY, "an alignment of %zu rows and %zu columns does not fit in memory", rows,
                   columns);
}

bool sw_place_row(sw_draft *draft, const swathe_row *row, bool aligned, const uint32_t *places, size_t columns) {
    sw_draft_row *placed = sw_draft_add(draft, row->name, strlen(row->name));
    if (!placed || !sw_reserve(&placed->letters, columns)) return false;
    memset(placed->letters.at, '-', placed->letters.count = columns);
    for (const char *letter = row->letters; *letter; letter++) {
        if (!swathe_is_gap(*letter)) placed->letters.at[*places++] = *letter;
        else places += aligned;
    }
    return true;
}

swathe_status sw_finish_rows(sw_draft *draft, bool fits, bool nucleotide, swathe_alignment **out, swathe_error *err) {
    const swathe_status status = fits ? sw_draft_finish(draft, true, out, err) : sw_fail_memory(err);
    if (status == SWATHE_OK) (*out)->nucleotide = nucleotide;
    sw_draft_free(draft);
    return status;
}
