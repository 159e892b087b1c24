#include "score/genetic.h"

#include "base/array.h"
#include "base/error.h"
#include "score/iupac.h"

swathe_status sw_genetic_code(int number, char code[64], swathe_error *err) {
    /* NCBI's tables, as their differences from the first: each is a codon and its amino acid. */
    static const char *const differences[] = {
        [1] = "",
        [2] = "AGA*AGG*ATAMTGAW",
        [3] = "ATAMCTTTCTCTCTATCTGTTGAW",
        [4] = "TGAW",
        [5] = "AGASAGGSATAMTGAW",
        [6] = "TAAQTAGQ",
        [9] = "AAANAGASAGGSTGAW",
        [10] = "TGAC",
        [11] = "",
        [12] = "CTGS",
        [13] = "AGAGAGGGATAMTGAW",
        [14] = "AAANAGASAGGSTAAYTGAW",
        [25] = "TGAG",
    };
    static const char standard[] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF";
    if (number < 0 || (size_t)number >= SW_COUNT_OF(differences) || !differences[number])
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "genetic code %d: expected 1 to 6, 9 to 14, or 25", number);
    for (int codon = 0; codon < 64; codon++) code[codon] = standard[codon];
    for (const char *at = differences[number]; *at; at += 4) {
        int codon = 0;
        for (int i = 0; i < 3; i++) codon = 4 * codon + __builtin_ctz(sw_iupac_bases(at[i]));
        code[codon] = at[3];
    }
    return SWATHE_OK;
}

char sw_translate(const char code[64], const char *codon) {
    char found = 0;
    for (unsigned a = sw_iupac_bases(codon[0]); a; a &= a - 1) {
        for (unsigned b = sw_iupac_bases(codon[1]); b; b &= b - 1) {
            for (unsigned c = sw_iupac_bases(codon[2]); c; c &= c - 1) {
                const char acid = code[16 * __builtin_ctz(a) + 4 * __builtin_ctz(b) + __builtin_ctz(c)];
                if (found && acid != found) return 'X';
                found = acid;
            }
        }
    }
    return found ? found : 'X';
}
