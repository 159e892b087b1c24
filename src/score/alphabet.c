#include "score/alphabet.h"

#include "base/error.h"

#include <math.h>

/* Robinson and Robinson 1991. */
static const double AMINO_ACID_FREQUENCIES[] = {0.07805, 0.05129, 0.04487, 0.05364, 0.01925, 0.04264, 0.06295,
                                                0.07377, 0.02199, 0.05142, 0.09019, 0.05744, 0.02243, 0.03856,
                                                0.05203, 0.07120, 0.05841, 0.01330, 0.03216, 0.06441};
static const double BASE_FREQUENCIES[] = {0.25, 0.25, 0.25, 0.25};

const sw_alphabet *sw_alphabet_of(bool nucleotide) {
    static const sw_alphabet alphabets[] = {{SW_PROTEIN_LETTERS, SW_AMINO_ACIDS, AMINO_ACID_FREQUENCIES},
                                            {SW_DNA_LETTERS, SW_BASES, BASE_FREQUENCIES}};
    return &alphabets[nucleotide];
}

int sw_standard_code(const sw_alphabet *alphabet, char letter) {
    if (letter >= 'a' && letter <= 'z') letter = (char)(letter - 'a' + 'A');
    if (letter == 'U' && alphabet->standard == SW_BASES) letter = 'T';
    const char *found = memchr(alphabet->letters, letter, (size_t)alphabet->standard);
    return found ? (int)(found - alphabet->letters) : -1;
}

double sw_share_of(const sw_alphabet *alphabet, char letter, int code) {
    const char standard = alphabet->letters[code];
    const bool within = alphabet->standard == SW_BASES ? sw_iupac_bases(letter) >> code & 1
                        : letter == 'B'                ? standard == 'N' || standard == 'D'
                        : letter == 'Z'                ? standard == 'Q' || standard == 'E'
                                                       : letter == 'X' || letter == standard;
    return within ? alphabet->background[code] : 0;
}

static int32_t mean_score(const swathe_matrix *matrix, const sw_alphabet *alphabet, char query, char target) {
    double sum = 0, total = 0;
    for (int a = 0; a < alphabet->standard; a++) {
        for (int b = 0; b < alphabet->standard; b++) {
            const double share = sw_share_of(alphabet, query, a) * sw_share_of(alphabet, target, b);
            int32_t score = 0;
            swathe_matrix_score(matrix, alphabet->letters[a], alphabet->letters[b], &score);
            sum += share * score, total += share;
        }
    }
    return (int32_t)floor(sum / total + 0.5);
}

swathe_status sw_matrix_standardise(const swathe_matrix *matrix, swathe_matrix **out, swathe_error *err) {
    const sw_alphabet *alphabet = sw_alphabet_of(matrix->nucleotide);
    int32_t scores[SW_PROTEIN_CODES * SW_PROTEIN_CODES], *score = scores;
    *out = NULL;
    for (int a = 0; a < alphabet->standard; a++)
        if (matrix->codes.of_byte[(uint8_t)alphabet->letters[a]] == SW_NOT_A_LETTER)
            return sw_fail(
                err, SWATHE_ERR_ARGUMENT,
                "the matrix has no valid statistics: it has neither the 4 bases nor the 20 amino acids (no %c)",
                alphabet->letters[a]);
    for (const char *a = alphabet->letters; *a; a++)
        for (const char *b = alphabet->letters; *b; b++, score++)
            if (!swathe_matrix_score(matrix, *a, *b, score))
                *score = *a != '*' && *b != '*' ? mean_score(matrix, alphabet, *a, *b) : *a == *b ? 1 : -matrix->worst;
    return swathe_matrix_create(alphabet->letters, scores, out, err);
}
