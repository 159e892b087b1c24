/* The chances of the posterior kernel are those of its definition, and the same to the bit on every tier. */
#include "simd/posterior.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST = 300, LONGEST_BY_DEFINITION = 36, LETTERS = 4, MOST_CHANCES = 128 * LONGEST };
static const float LEAST = 0.01f;

typedef struct {
    sw_steps steps[LONGEST];
    sw_share shares[LONGEST * LETTERS];
    uint32_t first_share[LONGEST + 1];
    sw_profile_view view;
} profile;

typedef struct {
    sw_chance cells[MOST_CHANCES];
    uint32_t first[LONGEST + 1];
} chances;

static float up_to(sw_random *random, float most) { return most * (float)(1 + sw_random_below(random, 1000)) / 1000; }

static void draw_profile(sw_random *random, uint32_t longest, profile *p) {
    p->view = (sw_profile_view){p->steps, p->shares, p->first_share, 1 + sw_random_below(random, longest)};
    uint32_t count = p->first_share[0] = 0;
    for (size_t c = 0; c < p->view.length; c++) {
        p->steps[c] =
            (sw_steps){up_to(random, 1),     up_to(random, 0.1f),     up_to(random, 1),     up_to(random, 1),
                       up_to(random, 0.01f), 1 - up_to(random, 0.2f), up_to(random, 0.01f), up_to(random, 0.01f)};
        const uint32_t first = sw_random_below(random, LETTERS), kinds = 1 + sw_random_below(random, LETTERS - first);
        for (uint32_t k = 0; k < kinds; k++) p->shares[count++] = (sw_share){first + k, 1 / (float)kinds};
        p->first_share[c + 1] = count;
    }
}

static void draw_pair(sw_random *random, uint32_t longest, profile pair[2], sw_odds *odds) {
    draw_profile(random, longest, pair), draw_profile(random, longest, pair + 1);
    odds->letters = LETTERS;
    for (int a = 0; a < LETTERS; a++)
        for (int b = 0; b < LETTERS; b++) odds->of[a][b] = up_to(random, a == b ? 30 : 3);
}

static bool run(swathe_tier tier, const profile pair[2], const sw_odds *odds, chances *out) {
    const size_t rows = pair[0].view.length, columns = pair[1].view.length;
    float *striped = malloc(sw_striped_floats(columns) * sizeof *striped + 1);
    float *memory = rows ? malloc(sw_posterior_floats(rows, columns) * sizeof *memory) : NULL;
    const bool fits = striped && memory;
    memset(out, 0, sizeof *out);
    if (fits) {
        sw_posterior_kernels_for(tier)->stripe(&pair[1].view, odds, striped);
        sw_posterior_kernels_for(tier)->posterior(&pair[0].view, striped, columns, LEAST, out->cells, out->first,
                                                  memory);
    }
    free(striped), free(memory);
    return fits;
}

static bool matches_scalar(swathe_tier tier, sw_random *random) {
    static profile pair[2];
    static chances want, got;
    sw_odds odds;
    draw_pair(random, LONGEST, pair, &odds);
    bool same = run(SWATHE_TIER_SCALAR, pair, &odds, &want) && run(tier, pair, &odds, &got) &&
                memcmp(want.first, got.first, sizeof want.first) == 0;
    for (uint32_t k = 0; same && k < want.first[0]; k++)
        same = want.cells[k].column == got.cells[k].column && want.cells[k].chance == got.cells[k].chance;
    return same;
}

typedef double table[LONGEST_BY_DEFINITION][LONGEST_BY_DEFINITION];

/* The weight of going from a match at each column to the next at each later one. */
static void tabulate_steps(const profile *p, table steps) {
    for (size_t from = 0; from < p->view.length; from++) {
        double gap = p->steps[from].open, long_gap = p->steps[from].open_long;
        for (size_t to = from + 1; to < p->view.length; to++) {
            const sw_steps *last = p->steps + to - 1;
            steps[from][to] = to == from + 1 ? last->stay : gap * last->close + long_gap;
            if (to > from + 1) gap *= last->extend, long_gap *= last->extend_long;
        }
    }
}

static double odds_at(const profile pair[2], const sw_odds *odds, size_t i, size_t j) {
    double sum = 0;
    for (const sw_share *a = pair[0].shares + pair[0].first_share[i]; a < pair[0].shares + pair[0].first_share[i + 1];
         a++)
        for (const sw_share *b = pair[1].shares + pair[1].first_share[j];
             b < pair[1].shares + pair[1].first_share[j + 1]; b++)
            sum += (double)a->share * b->share * odds->of[a->letter][b->letter];
    return sum;
}

/* Sums over each match's predecessor and successor, with no states for gaps. */
static bool matches_definition(swathe_tier tier, sw_random *random) {
    static profile pair[2];
    static chances got;
    static table down, across, before, after, cell_odds;
    sw_odds odds;
    draw_pair(random, LONGEST_BY_DEFINITION, pair, &odds);
    tabulate_steps(pair, down), tabulate_steps(pair + 1, across);
    const size_t m = pair[0].view.length, n = pair[1].view.length;
    double total = 0;
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < n; j++) {
            double sum = (double)pair[0].steps[i].begin * pair[1].steps[j].begin;
            for (size_t x = 0; x < i; x++)
                for (size_t y = 0; y < j; y++) sum += before[x][y] * down[x][i] * across[y][j];
            before[i][j] = sum * (cell_odds[i][j] = odds_at(pair, &odds, i, j));
            total += before[i][j] * pair[0].steps[i].end * pair[1].steps[j].end;
        }
    if (!run(tier, pair, &odds, &got)) return false;
    for (size_t i = m; i--;)
        for (size_t j = n; j--;) {
            after[i][j] = (double)pair[0].steps[i].end * pair[1].steps[j].end;
            for (size_t x = i + 1; x < m; x++)
                for (size_t y = j + 1; y < n; y++)
                    after[i][j] += down[i][x] * across[j][y] * cell_odds[x][y] * after[x][y];
            double found = 0;
            for (uint32_t k = got.first[i + 1]; k < got.first[i]; k++)
                if (got.cells[k].column == j) found += got.cells[k].chance;
            const double wanted = before[i][j] * after[i][j] / total;
            if (found ? found < wanted * 0.999 || found > wanted * 1.001 : wanted > LEAST * 1.001) return false;
        }
    return true;
}

int main(void) {
    static const property properties[] = {{"matches_scalar", matches_scalar, 25},
                                          {"matches_definition", matches_definition, 40}};
    return check_on_every_tier(properties, sizeof properties / sizeof *properties);
}
