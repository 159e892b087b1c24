#include "profile/background.h"

#include "base/error.h"
#include "score/alphabet.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

void sw_sorted_codes(bool nucleotide, uint8_t none, uint8_t codes[256]) {
    const sw_alphabet *alphabet = sw_alphabet_of(nucleotide);
    const char *sorted = sw_sorted_letters(nucleotide);
    for (int byte = 0; byte < 256; byte++) {
        const int code = sw_standard_code(alphabet, (char)byte);
        codes[byte] = code < 0 ? none : (uint8_t)(strchr(sorted, alphabet->letters[code]) - sorted);
    }
}

size_t sw_tally_letters(const swathe_alignment *alignment, double *counts) {
    const size_t letters = strlen(sw_sorted_letters(alignment->nucleotide));
    uint8_t code_of[256];
    uint64_t seen[SWATHE_MOST_LETTERS + 1] = {0};
    sw_sorted_codes(alignment->nucleotide, SWATHE_MOST_LETTERS, code_of);
    for (size_t r = 0; r < alignment->count; r++)
        for (const char *at = alignment->rows[r].letters; *at; at++) seen[code_of[(uint8_t)*at]]++;
    for (size_t a = 0; a < letters; a++) counts[a] = (double)seen[a];
    return letters;
}

double sw_normalise(double *weights, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++) total += weights[i];
    for (size_t i = 0; total && i < count; i++) weights[i] /= total;
    return total;
}

swathe_status sw_background_parse(const char *text, bool nucleotide, double *background, swathe_error *err) {
    const sw_alphabet *alphabet = sw_alphabet_of(nucleotide);
    const char *letters = sw_sorted_letters(nucleotide), *at = text;
    const bool natural = strcasecmp(text, "natural") == 0, listed = !natural && strcasecmp(text, "uniform") != 0;
    for (int a = 0; a < alphabet->standard; a++) {
        background[a] = natural ? alphabet->background[sw_standard_code(alphabet, letters[a])] : 1;
        if (!listed) continue;
        char *end;
        background[a] = strtod(at, &end);
        if (!(background[a] >= 1e-6) || *end != (letters[a + 1] ? ',' : '\0'))
            return sw_fail(
                err, SWATHE_ERR_ARGUMENT,
                "background %.200s: expected its name, or a frequency above 0 for each of %s, with commas between",
                text, letters);
        at = end + 1;
    }
    const double total = sw_normalise(background, (size_t)alphabet->standard);
    if (listed && !(fabs(total - 1) <= 0.02))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "background %.200s: it adds up to %g, not 1", text, total);
    return SWATHE_OK;
}
