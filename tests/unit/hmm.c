/* Profile HMMs against brute force over all paths, and against worked examples. */
#include "support/fixtures.h"

#include "hmm/estimate.h"
#include "hmm/path.h"

#include <math.h>
#include <swathe/markov.h>

enum { MOST_NODES = 40, LONGEST = 6 };

#define assert_near(got, wanted, within)                                                                               \
    do {                                                                                                               \
        if (!(fabs((got) - (wanted)) <= (within))) fail_msg("%.9g is not %.9g", (double)(got), (double)(wanted));      \
    } while (0)

static void draw_chances(sw_random *random, float *chances, int count) {
    float total = 0;
    for (int i = 0; i < count; i++) total += chances[i] = (float)(1 + sw_random_below(random, 100));
    for (int i = 0; i < count; i++) chances[i] /= total;
}

static swathe_hmm draw_model(sw_random *random, sw_hmm_node *nodes, size_t length) {
    memset(nodes, 0, (length + 1) * sizeof *nodes);
    for (size_t k = 0; k <= length; k++) {
        if (k) draw_chances(random, nodes[k].match, SW_BASES);
        draw_chances(random, nodes[k].insert, SW_BASES);
        draw_chances(random, nodes[k].to + SW_MM, k < length ? 3 : 2);
        draw_chances(random, nodes[k].to + SW_IM, 2);
        draw_chances(random, nodes[k].to + SW_DM, k && k < length ? 2 : 1);
    }
    return (swathe_hmm){"random", .nucleotide = true, .length = length, .nodes = nodes};
}

static void draw_codes(sw_random *random, uint8_t *codes, char *letters, size_t length) {
    for (size_t i = 0; i < length; i++) letters[i] = "ACGT"[codes[i] = (uint8_t)sw_random_below(random, SW_BASES)];
}

typedef struct {
    const swathe_hmm *model;
    sw_hmm_target target;
    double sum, best;
    /* In local mode: */
    double stay, move, again, entry[MOST_NODES + 1], pairs[LONGEST][MOST_NODES + 1];
    uint32_t path[LONGEST], best_path[LONGEST];
} paths;

static void note_path(paths *p, double chance) {
    p->sum += chance;
    if (chance > p->best) p->best = chance, memcpy(p->best_path, p->path, sizeof p->path);
    for (size_t i = 0; i < p->target.length; i++) p->pairs[i][p->path[i]] += chance;
}

/* Goes on from a state of node k, with i letters emitted. */
static void walk_globally(paths *p, char state, size_t k, size_t i, double chance) {
    const sw_hmm_node *node = &p->model->nodes[k];
    const double to_match = chance * node->to[state == 'M' ? SW_MM : state == 'I' ? SW_IM : SW_DM];
    const bool more_letters = i < p->target.length, more_nodes = k < p->model->length;
    if (!more_letters && !more_nodes) note_path(p, to_match);
    if (more_letters && more_nodes)
        p->path[i] = (uint32_t)k + 1, walk_globally(p, 'M', k + 1, i + 1, to_match * node[1].match[p->target.codes[i]]);
    if (more_letters && state != 'D')
        p->path[i] = 0,
        walk_globally(p, 'I', k, i + 1,
                      chance * node->to[state == 'M' ? SW_MI : SW_II] * node->insert[p->target.codes[i]]);
    if (more_nodes && state != 'I') walk_globally(p, 'D', k + 1, i, chance * node->to[state == 'M' ? SW_MD : SW_DD]);
}

static void walk_locally(paths *p, char state, size_t k, size_t i, double odds);

static void match_locally(paths *p, size_t k, size_t i, double odds) {
    p->path[i] = (uint32_t)k;
    walk_locally(p, 'M', k, i + 1, odds * p->model->nodes[k].match[p->target.codes[i]] * SW_BASES);
}

/* N is before a domain, and C after the last. */
static void walk_locally(paths *p, char state, size_t k, size_t i, double odds) {
    const float *to = p->model->nodes[k].to;
    const bool more_letters = i < p->target.length;
    if (state == 'N' || state == 'C') {
        if (more_letters) p->path[i] = 0, walk_locally(p, state, 0, i + 1, odds * p->stay);
        if (!more_letters && state == 'C') note_path(p, odds * p->move);
        for (k = 1; more_letters && state == 'N' && k <= p->model->length; k++)
            match_locally(p, k, i, odds * p->move * p->entry[k]);
        return;
    }
    if (state != 'I') walk_locally(p, 'C', 0, i, odds * (1 - p->again));
    if (state != 'I' && p->again > 0) walk_locally(p, 'N', 0, i, odds * p->again);
    if (k == p->model->length) return;
    if (more_letters) match_locally(p, k + 1, i, odds * to[state == 'M' ? SW_MM : state == 'I' ? SW_IM : SW_DM]);
    if (more_letters && state != 'D')
        p->path[i] = 0, walk_locally(p, 'I', k, i + 1, odds * to[state == 'M' ? SW_MI : SW_II]);
    if (state != 'I') walk_locally(p, 'D', k + 1, i, odds * to[state == 'M' ? SW_MD : SW_DD]);
}

static paths local_paths(const swathe_hmm *model, sw_hmm_target target, bool many) {
    const double move = (2.0 + many) / ((double)target.length + 2 + many);
    paths p = {model, target, .stay = 1 - move, .move = move, .again = many ? 0.5 : 0};
    double deleted = 0, total = 0;
    for (size_t k = 1; k <= model->length; k++) {
        deleted = deleted * model->nodes[k - 1].to[SW_DD] + (1 - deleted) * model->nodes[k - 1].to[SW_MD];
        total += (p.entry[k] = 1 - deleted) * (double)(model->length - k + 1);
    }
    for (size_t k = 1; k <= model->length; k++) p.entry[k] /= total;
    walk_locally(&p, 'N', 0, 0, 1);
    return p;
}

static void global_scores_equal_brute_force(void **state) {
    (void)state;
    sw_hmm_work work = {0};
    for (uint64_t seed = 1; seed <= 200; seed++) {
        sw_random random = {seed};
        sw_hmm_node nodes[MOST_NODES + 1];
        uint8_t codes[LONGEST];
        char letters[LONGEST];
        const swathe_hmm model = draw_model(&random, nodes, 1 + seed % 5);
        paths p = {&model, .target = {codes, sw_random_below(&random, LONGEST + 1)}};
        draw_codes(&random, codes, letters, p.target.length);
        walk_globally(&p, 'M', 0, 0, 1);
        swathe_hmm_likelihood got;
        swathe_error err;
        assert_ok(swathe_hmm_score(&model, letters, p.target.length, &got, &err), err);
        assert_near(got.forward, log(p.sum), 1e-5);
        assert_near(got.viterbi, log(p.best), 1e-5);
        sw_global_node *global = sw_global_nodes(&model);
        assert_true(sw_global_viterbi(global, model.length, p.target, &work, p.path, &got.viterbi));
        assert_memory_equal(p.path, p.best_path, p.target.length * sizeof *p.path);
        free(global);
    }
    sw_hmm_work_free(&work);
}

/* One letter must be matched at one node and all others deleted, which no double can hold. */
static void global_scores_do_not_underflow(void **state) {
    (void)state;
    enum { NODES = 3000 };
    static sw_hmm_node nodes[NODES + 1];
    for (size_t k = 0; k <= NODES; k++)
        nodes[k] = (sw_hmm_node){{0.25F, 0.25F, 0.25F, 0.25F}, .to = {0.5F, 0, 0.5F, 1, 0, 0.5F, 0.5F}};
    swathe_hmm_likelihood got;
    swathe_error err;
    assert_ok(swathe_hmm_score(&(swathe_hmm){"long", .nucleotide = true, .length = NODES, .nodes = nodes}, "A", 1, &got,
                               &err),
              err);
    assert_near(got.viterbi, log(0.25) + (NODES + 1) * log(0.5), 1e-6);
    assert_near(got.forward, got.viterbi + log(NODES), 1e-6);
}

/* Some models span all lanes, with several nodes in each. */
static void local_scores_and_posteriors_equal_brute_force(void **state) {
    (void)state;
    sw_hmm_work work = {0};
    for (uint64_t seed = 1; seed <= 40; seed++) {
        sw_random random = {seed};
        sw_hmm_node nodes[MOST_NODES + 1];
        uint8_t codes[LONGEST];
        const swathe_hmm model = draw_model(&random, nodes, seed);
        const sw_hmm_target target = {codes, seed <= 3 ? 5 : seed <= 7 ? 3 : 2};
        draw_codes(&random, codes, (char[LONGEST]){0}, target.length);
        swathe_tier tier;
        sw_hmm_scores scores;
        double bits;
        assert_int_equal(swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, NULL), SWATHE_OK);
        assert_true(sw_hmm_scores_init(&scores, &model, tier));
        assert_true(sw_forward_bits(&scores, target, &work, &bits));
        assert_near(bits + sw_null_bits(target.length), log2(local_paths(&model, target, true).sum), 1e-4);
        scores.kernels->backward(&work.job);
        assert_near(work.job.rows[1][target.length].found / work.job.rows[0][target.length].found, 1, 1e-4);
        const paths one = local_paths(&model, target, false);
        assert_true(sw_decode_domain(&scores, target, target.length, &work, &bits));
        assert_near(bits, log2(one.sum), 1e-4);
        for (size_t i = 0; i < target.length; i++)
            assert_near(work.job.matched[i], 1 - one.pairs[i][0] / one.sum, 1e-4);
        for (const sw_likely_pair *pair = work.job.pairs; pair < work.job.pairs + work.job.pair_count; pair++)
            assert_near(pair->posterior, one.pairs[pair->letter][pair->node + 1] / one.sum, 1e-4);
        free(scores.memory);
    }
    sw_hmm_work_free(&work);
}

/* The filter enters all nodes alike, and charges the flanks e^-3 in all. */
static void the_viterbi_filter_equals_brute_force(void **state) {
    (void)state;
    sw_hmm_work work = {0};
    for (uint64_t seed = 1; seed <= 60; seed++) {
        sw_random random = {seed};
        sw_hmm_node nodes[MOST_NODES + 1];
        uint8_t codes[LONGEST];
        const swathe_hmm model = draw_model(&random, nodes, 2 + seed % 3);
        for (size_t k = 1; k <= model.length; k++)
            nodes[k].match[sw_random_below(&random, SW_BASES)] *= 200; /* worth a gap */
        paths p = {&model, {codes, 4}, .stay = 1, .move = 3.0 / 7, .again = 0.5};
        draw_codes(&random, codes, (char[LONGEST]){0}, p.target.length);
        for (size_t k = 1; k <= model.length; k++) p.entry[k] = 2.0 / (double)(model.length * (model.length + 1));
        walk_locally(&p, 'N', 0, 0, exp(-3));
        sw_hmm_scores scores;
        double bits;
        assert_true(sw_hmm_scores_init(&scores, &model, SWATHE_TIER_SCALAR));
        assert_true(sw_viterbi_bits(&scores, p.target, sw_length_bits_of(p.target.length), &work, &bits));
        assert_near(bits + sw_null_bits(p.target.length), log2(p.best), 0.02);
        free(scores.memory);
    }
    sw_hmm_work_free(&work);
}

/* Inserts are made so rare that sequences past LONGEST add nothing. */
static void coemission_is_the_sum_over_all_sequences(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        sw_random random = {seed};
        sw_hmm_node nodes[2][MOST_NODES + 1];
        const swathe_hmm models[] = {draw_model(&random, nodes[0], 1 + seed % 2),
                                     draw_model(&random, nodes[1], 1 + seed % 3)};
        for (size_t k = 0; k < 8; k++) nodes[k / 4][k % 4].to[SW_II] = 0.1F, nodes[k / 4][k % 4].to[SW_IM] = 0.9F;
        double sum = 0;
        for (size_t length = 0; length <= LONGEST; length++) {
            for (size_t word = 0; word < (size_t)1 << 2 * length; word++) {
                uint8_t codes[LONGEST];
                for (size_t i = 0; i < length; i++) codes[i] = word >> 2 * i & 3;
                paths one = {models, .target = {codes, length}}, other = {models + 1, .target = {codes, length}};
                walk_globally(&one, 'M', 0, 0, 1), walk_globally(&other, 'M', 0, 0, 1);
                sum += one.sum * other.sum;
            }
        }
        swathe_hmm_comparison got;
        swathe_error err;
        assert_ok(swathe_hmm_compare(models, models + 1, &got, &err), err);
        assert_near(got.coemission, log2(sum), 1e-4);
    }
}

static void the_worked_mixture(void **state) {
    (void)state;
    static sw_mixture mixture = {SW_BASES, 2, {{0.5, .alphas = {1, 1, 1, 1}}, {0.5, .alphas = {4, 1, 1, 1}}}};
    sw_column column = {3, 1, 0, 0};
    double chances[2];
    sw_mixture_settle(&mixture);
    sw_mixture_blame(&mixture, column, chances);
    assert_near(chances[0], 3.0 / 13, 1e-9);
    sw_mixture_estimate(&mixture, column);
    const double wanted[] = {0.604895, 0.197552, 0.098776, 0.098776};
    for (int a = 0; a < SW_BASES; a++) assert_near(column[a], wanted[a], 1e-6);
}

/* Columns are drawn by Polya's urn, which is the same as from a Dirichlet distribution. */
static void fitting_recovers_a_mixture(void **state) {
    (void)state;
    enum { COLUMNS = 1500, ROWS = 30 };
    static const sw_column alphas[] = {{6, 0.5, 0.5, 0.5}, {0.2, 0.2, 1, 1}};
    static sw_column columns[COLUMNS];
    static sw_mixture fitted = {SW_BASES, .count = 2};
    sw_random random = {1};
    for (size_t c = 0; c < COLUMNS; c++) {
        for (int row = 0; row < ROWS; row++) {
            sw_column urn;
            for (int a = 0; a < SW_BASES; a++)
                urn[a] = (alphas[c % 3 == 0][a] + columns[c][a]) / ((c % 3 ? 7.5 : 2.4) + row);
            columns[c][sw_random_pick(&random, urn, SW_BASES)]++;
        }
    }
    swathe_error err;
    assert_ok(sw_mixture_fit((const sw_column *)columns, COLUMNS, 2, NULL, &fitted, &err), err);
    const int first = fitted.components[1].weight > 0.5;
    assert_near(fitted.components[first].weight, 2.0 / 3, 0.02);
    for (int c = 0; c < 2; c++)
        for (int a = 0; a < SW_BASES; a++) assert_near(fitted.components[c ^ first].alphas[a] / alphas[c][a], 1, 0.2);
}

static void a_model_is_built_written_read_and_used(void **state) {
    (void)state;
    char letters[][20] = {"CGGSLLNAN--TVLTAAHC", "CGGSLIDNK-GWILTAAHC", "CGGSLIRQG--WVMTAAHC", "CGGSLIREDSSFVLTAAHC"};
    const swathe_row rows[] = {{"a", letters[0]}, {"b", letters[1]}, {"c", letters[2]}, {"d", letters[3]}};
    swathe_hmm_build_options options = swathe_hmm_build_defaults();
    swathe_alignment *given, *aligned;
    swathe_hmm *built, *read, *none;
    swathe_hmm_reader *reader;
    swathe_error err;
    options.name = "serine protease", options.occupancy = 1;
    assert_ok(swathe_alignment_create(rows, 4, &given, &err), err);

    sw_hmm_counts counts; /* in the sixth column only the first row has L, and in the twelfth only the last has F */
    assert_ok(sw_hmm_count(given, &options, &counts, &err), err);
    assert_near(counts.emissions[6][sw_standard_code(sw_hmm_alphabet(false), 'L')] / 4, 0.264706, 1e-6);
    assert_near(counts.emissions[10][sw_standard_code(sw_hmm_alphabet(false), 'F')] / 4, 0.235294, 1e-6);
    assert_near(counts.transitions[9][SW_MI] / 4, 0.254902 + 0.235294, 1e-6);
    sw_hmm_counts_free(&counts);

    assert_ok(swathe_hmm_build(given, &options, &built, &err), err);
    char path[] = P_tmpdir "/swathe-hmm-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    assert_ok(swathe_hmm_write(built, path, &err), err);
    assert_ok(swathe_hmm_open(path, &reader, &err), err);
    assert_int_equal(unlink(path), 0);
    assert_ok(swathe_hmm_next(reader, &read, &err), err);
    assert_ok(swathe_hmm_next(reader, &none, &err), err);
    assert_null(none);
    assert_string_equal(swathe_hmm_name(read), "serine_protease");
    assert_int_equal(swathe_hmm_length(read), 17);
    swathe_hmm_comparison comparison;
    assert_ok(swathe_hmm_compare(built, read, &comparison, &err), err);
    assert_near(comparison.distance, 0, 1e-4);
    assert_int_equal(comparison.end[1] - comparison.begin[1], 17);
    assert_ok(swathe_hmm_align(read, given, &(swathe_hmm_align_options){0}, &aligned, &err), err);
    assert_string_equal(aligned->rows[0].letters, "CGGSLLNAN..TVLTAAHC");
    assert_string_equal(aligned->rows[3].letters, "CGGSLIREDssFVLTAAHC");
    swathe_hmm_close(reader);
    swathe_hmm_free(built), swathe_hmm_free(read), swathe_alignment_free(given), swathe_alignment_free(aligned);
}

static bool stop_within_a_round(void *done, const swathe_progress *progress) {
    return !(*(uint64_t *)done = progress->done);
}

static void training_reports_within_a_sequence(void **state) {
    (void)state;
    enum { LETTERS = 1 << 20 };
    char path[] = P_tmpdir "/swathe-markov-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    fputs(">long\n", file);
    for (size_t i = 0; i < LETTERS / 4; i++) fputs("ACGT", file);
    assert_int_equal(fclose(file), 0);
    uint64_t done = 0;
    swathe_markov_train_options options = swathe_markov_train_defaults();
    options.states = 2, options.output = "/dev/null";
    options.observer = (swathe_observer){stop_within_a_round, .user = &done};
    assert_int_equal(swathe_markov_train_files(NULL, path, &options, NULL), SWATHE_ERR_CANCELLED);
    assert_in_range(done, 1, LETTERS / 4);
    assert_int_equal(unlink(path), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(global_scores_equal_brute_force),
        cmocka_unit_test(global_scores_do_not_underflow),
        cmocka_unit_test(local_scores_and_posteriors_equal_brute_force),
        cmocka_unit_test(the_viterbi_filter_equals_brute_force),
        cmocka_unit_test(coemission_is_the_sum_over_all_sequences),
        cmocka_unit_test(training_reports_within_a_sequence),
        cmocka_unit_test(the_worked_mixture),
        cmocka_unit_test(fitting_recovers_a_mixture),
        cmocka_unit_test(a_model_is_built_written_read_and_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
