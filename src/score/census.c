#include "score/census.h"

#include "base/error.h"
#include "score/iupac.h"

void sw_census_add(sw_census *census, const char *letters, size_t length) {
    size_t counts[256] = {0};
    for (size_t i = 0; i < length; i++) counts[(uint8_t)letters[i]]++;
    for (int letter = 'A'; letter <= 'Z'; letter++) {
        const size_t count = counts[letter] + counts[letter | 0x20];
        if (letter != 'X') census->letters += count; /* masks either kind */
        if (strchr("ACGTUN", letter)) census->bases += count;
        if (count && strchr("ACGTU", letter)) census->seen |= sw_iupac_bases((char)letter);
        if (sw_iupac_bases((char)letter)) census->iupac += count;
    }
}

sw_census sw_census_of_batch(const sw_batch *batch) {
    enum { ENOUGH = 100000 };
    sw_census census = {0};
    for (const sw_record *r = batch->records.at;
         r < batch->records.at + batch->records.count && census.letters < ENOUGH; r++)
        sw_census_add(&census, batch->text.at + r->letters, SW_MIN(r->length, ENOUGH));
    return census;
}

/* Proteins such as silk consist of nucleotide codes too, but lack one of the bases. */
static bool has_every_base(sw_census c) { return c.seen == sw_iupac_bases('N'); }

bool sw_census_is_dna(sw_census c) {
    if (has_every_base(c) && c.iupac == c.letters) return 3 * c.bases >= 2 * c.letters;
    return c.letters && 10 * c.bases >= 9 * c.letters;
}

swathe_status sw_census_check(sw_census census, bool dna, swathe_error *err) {
    enum { CONVINCING = 40 }; /* fewer letters can look like DNA by chance */
    if (dna ? sw_census_is_dna(census) || census.iupac == census.letters
            : !sw_census_is_dna(census) || !has_every_base(census) || census.letters < CONVINCING)
        return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_FORMAT, "this looks like %s, but %s is needed here", dna ? "protein" : "DNA",
                   dna ? "DNA" : "protein");
}
