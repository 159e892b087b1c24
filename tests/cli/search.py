"""swathe search, on planted homologs. swathe align, which is checked against parasail, is the oracle for scores."""
import gzip
import itertools
import math
import random
import unittest
from collections import namedtuple

from support import Case, draw, fasta, reverse_complement

ACIDS = "AAAARRRNNDDDCQQEEEGGGGHIIILLLLLKKKMFFPPPSSSSTTTWYYVVV"  # near their usual frequencies
CODE = dict(zip(map("".join, itertools.product("TCAG", repeat=3)),
                "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"))
Hit = namedtuple("Hit", "query target identity columns mismatches opens qstart qend tstart tend evalue bits score")


def mutate(rng, letters, rate, alphabet=ACIDS, gaps=0.1):
    def changed():
        return draw(rng, rng.choice([0, 2, 3]) if rng.random() < gaps else 1, alphabet)
    return "".join(changed() if rng.random() < rate else letter for letter in letters)


def decoys(rng, count, alphabet=ACIDS):
    return {f"decoy{i}": draw(rng, rng.randrange(1, 400), alphabet) for i in range(count)}


class Search(Case):
    def hits(self, *arguments, **options):
        rows = [line.split("\t") for line in
                self.swathe("search", "--raw-score", *arguments, **options).stdout.decode().splitlines()]
        return [Hit(*row[:2], *map(float, row[2:])) for row in rows]

    def search(self, queries, targets, *arguments, **options):
        return self.hits(self.write("one.fa", fasta(queries)), self.write("other.fa", fasta(targets)), *arguments,
                         **options)

    def optimal_scores(self, *arguments):
        lines = self.swathe("align", "--mode", "local", "--score-only", *arguments).stdout.decode().splitlines()
        return {(query, target): int(score) for query, target, score in map(str.split, lines[1:])}

    def assert_same_everywhere(self, *arguments):
        usual = self.swathe("search", *arguments).stdout
        self.assertTrue(usual)
        for threads, tier in [(1, "scalar"), (5, "auto")]:
            self.assertEqual(self.swathe("search", "-t", threads, *arguments, env={"SWATHE_SIMD": tier}).stdout, usual)


def best_scores(hits):
    return {(hit.query, hit.target): hit.score for hit in sorted(hits, key=lambda hit: hit.score)}


class Proteins(Search):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        rng = random.Random(1)
        cls.queries = {f"q{i}": draw(rng, length, ACIDS) for i, length in enumerate([60, 130, 250])}
        cls.targets = decoys(rng, 150)
        for (name, letters), rate in itertools.product(cls.queries.items(), [0, 0.2, 0.35]):
            cls.targets[f"{name}/{rate}"] = draw(rng, 30, ACIDS) + mutate(rng, letters, rate) + draw(rng, 9, ACIDS)
        cls.write("q.fa", fasta(cls.queries))
        cls.write("db.fa", fasta(cls.targets))

    def test_exhaustive_scores_are_optimal_and_complete(self):
        optimal = self.optimal_scores("--matrix", "BLOSUM62", "q.fa", "db.fa")
        hits = self.hits("--exhaustive", "--no-composition", "--evalue", 20, "q.fa", "db.fa")
        found = best_scores(hits)
        self.assertEqual(found, {pair: optimal[pair] for pair in found})
        self.assertLessEqual({pair for pair, score in optimal.items() if score >= 38}, set(found))
        for hit in hits:
            self.assertAlmostEqual(hit.bits, (0.267 * hit.score - math.log(0.041)) / math.log(2), delta=0.051)

    def test_seeded_search_finds_the_homologs_best_first(self):
        hits = self.hits("--evalue", 1e-4, "q.fa", "db.fa")
        self.assertEqual([(hit.query, hit.target) for hit in hits],
                         [(name, f"{name}/{rate}") for name in self.queries for rate in [0, 0.2, 0.35]])
        self.assertEqual(hits, self.hits("--evalue", 1e-4, "--exhaustive", "q.fa", "db.fa"))
        self.assertEqual(hits[0][2:10], (100, 60, 0, 0, 1, 60, 31, 90))

    def test_columns_and_view(self):
        letters = self.queries["q1"]
        targets = {"t": letters[:20] + "WWW" + letters[20:50] + "W" + letters[51:80] + letters[82:]}
        self.assertEqual(self.search({"q": letters}, targets)[0][2:10], (95.489, 133, 1, 2, 1, 130, 1, 131))
        view = self.swathe("search", "--format", "text", "one.fa", "other.fa").stdout.decode()
        self.assertRegex(view, r"^E-value \S+, \S+ bits\nQuery   q, 130 letters\n")
        self.assertIn(f"t   1 {targets['t'][:60]} 60\n", view)

    def test_results_do_not_depend_on_threads_or_tier(self):
        for arguments in [], ["--exhaustive"], ["--rounds", 2], ["--pattern", "[LIV]-x-[KR]-[DEST]"]:
            self.assert_same_everywhere("q.fa", "db.fa", *arguments)

    def test_files_as_people_save_them(self):
        usual = self.hits("q.fa", "db.fa")
        self.assertEqual(self.hits("q.fa", "-", input=self.read("db.fa")), usual)
        self.assertEqual(self.hits("-", self.write("db.gz", gzip.compress(self.read("db.fa"))),
                                   input=self.read("q.fa").lower().replace(b"\n", b"\r\n")), usual)

    def test_no_cap_on_hits_and_each_copy_of_a_domain(self):
        letters = self.queries["q0"]
        copies = {f"t{i}": letters for i in range(1200)}
        self.assertEqual(len(self.search({"q": letters}, copies, "--evalue", 1e-5)), 1200)
        for arguments in [], ["--exhaustive"]:
            hits = self.search({"q": letters}, {"t": letters + "X" * 50 + letters}, "--evalue", 1e-5, *arguments)
            self.assertEqual([hit.tstart for hit in hits], [1, 111])
            hits = self.search({"q": letters + "X" * 50 + letters}, {"t": letters}, "--evalue", 1e-5, *arguments)
            self.assertEqual([hit.qstart for hit in hits], [1, 111])

    def test_long_proteins_are_extended_from_seeds(self):
        rng = random.Random(2)
        letters = draw(rng, 9000, ACIDS)
        hits = self.search({"q": letters}, {"t": mutate(rng, letters[6000:8000], 0.3)}, "--evalue", 1e-5)
        self.assertEqual([hit.score for hit in hits],
                         list(self.optimal_scores("--matrix", "BLOSUM62", "one.fa", "other.fa").values()))

    def test_rare_letters_and_empty_records_are_ordinary(self):
        letters = self.queries["q0"][:30] + "*UOBZJX" + self.queries["q0"][30:]
        hits = self.search({"none": "", "q": letters, "short": "MK"}, {"none": "", "t": letters}, "--evalue", 1e-5)
        self.assertEqual([hit[:2] + hit[6:10] for hit in hits], [("q", "t", 1, 67, 1, 67)])

    def test_proteins_of_few_letters_are_not_taken_for_dna(self):
        silk = {"silk": "GAGAGS" * 20}
        self.assertEqual(self.search(silk, silk, "--exhaustive")[0].score, 600)

    def test_chance_hits_are_as_many_as_their_evalue(self):
        rng = random.Random(3)
        queries = {f"q{i}": draw(rng, 200, ACIDS) for i in range(60)}
        for arguments in [], ["--exhaustive"]:
            count = len(self.search(queries, decoys(rng, 300), "--evalue", 1, *arguments))
            self.assertTrue(60 / 2.5 <= count <= 60 * 2.5, count)

    def test_low_complexity_and_composition(self):
        rng = random.Random(4)

        def count(middle, *arguments):
            return len(self.search({"q": draw(rng, 80, ACIDS) + middle()}, {**decoys(rng, 50), "t": middle() + "MKV"},
                                   "--evalue", 1e-4, *arguments))
        self.assertEqual(count(lambda: "Q" * 40, "--no-composition"), 0)
        self.assertGreater(count(lambda: "Q" * 40, "--no-composition", "--no-mask"), 0)
        self.assertEqual(count(lambda: draw(rng, 400, "EKQRDLSA"), "--exhaustive"), 0)
        self.assertGreater(count(lambda: draw(rng, 400, "EKQRDLSA"), "--exhaustive", "--no-composition"), 0)

    def test_rounds_reach_distant_members_and_profiles_are_kept(self):
        rng = random.Random(5)
        core = draw(rng, 120, ACIDS)
        kept = set(rng.sample(range(120), 22))

        def member(rate):
            return "".join(letter if i in kept else mutate(rng, letter, rate, gaps=0) for i, letter in enumerate(core))
        targets = {**decoys(rng, 100), **{f"near{i}": member(0.8) for i in range(30)},
                   **{f"far{i}": member(1) for i in range(20)}}
        queries = {"a#b,c%": core, "alone": draw(rng, 80, ACIDS)}
        once = self.search(queries, targets, "--evalue", 1e-4)
        thrice = self.search(queries, targets, "--evalue", 1e-4, "--rounds", 3, "--save-profile", "saved")
        self.assertGreater(len(thrice), len(once) + 8)
        self.assertFalse([hit for hit in thrice if hit.target.startswith("decoy")])
        self.assertEqual(self.hits("--profile", "saved", "other.fa", "--evalue", 1e-4), thrice)
        self.assert_refused(["search", "--profile", "saved", "other.fa", "--matrix", "BLOSUM90"], "lambda")
        self.write("cut", self.read("saved")[:3000])
        self.assert_refused(["search", "--profile", "cut", "other.fa"], "cut: line")
        self.assert_refused(["search", "--profile", "one.fa", "other.fa"], "expected a profile")

    def test_pattern_must_be_paired_up(self):
        left, right = self.queries["q1"][:40], self.queries["q1"][40:80]
        targets = {"same": left + "CAACW" + right, "longer": left + "CAAGGCW" + right, "lacks": left + "CAAAW" + right,
                   "elsewhere": left + "CAAAW" + right + "X" * 90 + "CAACW"}
        hits = self.search({"q": targets["same"]}, targets, "--pattern", "C-x(2,4)-C-W", "--evalue", 1e-3)
        self.assertEqual({hit.target: hit.columns for hit in hits}, {"same": 85, "longer": 87})
        self.assertIn("does not match", self.swathe("search", "--pattern", "W(9)", "one.fa", "other.fa").stderr)

    def test_translated_queries_in_every_frame(self):
        rng = random.Random(6)
        gene = "".join(rng.choice([codon for codon in CODE if CODE[codon] == acid]) for acid in self.queries["q0"])
        forward = {f"f{shift}": "T" * shift + gene for shift in range(3)}
        queries = {**forward, **{f"r{name}": reverse_complement(letters) for name, letters in forward.items()}}
        hits = self.search(queries, {"t": self.queries["q0"]}, "--evalue", 1e-5)
        self.assertEqual([(hit.identity, hit.qstart, hit.qend, hit.tstart, hit.tend) for hit in hits],
                         [(100, 1 + shift, 180 + shift, 1, 60) for shift in range(3)] + [(100, 180, 1, 1, 60)] * 3)
        queries = {"q": gene[:90] + "TGA" + gene[90:]}
        targets = {"t": self.queries["q0"][:30] + "W" + self.queries["q0"][30:]}
        self.assertEqual([self.search(queries, targets, "--genetic-code", code)[0].mismatches for code in (1, 4)],
                         [1, 0])

    def test_bad_input(self):
        self.write("dna.fa", fasta({"d": draw(random.Random(7), 200)}))
        self.write("mixed.fa", self.read("q.fa") * 3 + self.read("dna.fa"))
        self.write("digits.fa", self.read("db.fa") + b">odd\nMK7V\n")
        self.write("empty.fa", "")
        for arguments, *phrases in [
                (["q.fa", "dna.fa"], "q.fa", "looks like protein"),
                (["--type", "protein", "dna.fa", "db.fa"], "dna.fa", "looks like DNA"),
                (["--matrix", "BLOSUM62", "dna.fa", "dna.fa"], "looks like DNA"),
                (["--match", 1, "q.fa", "db.fa"], "looks like protein"),
                (["mixed.fa", "db.fa"], "record 10 (d)", "looks like DNA"),
                (["q.fa", "digits.fa"], "digits.fa", "(odd)", "'7'"),
                (["q.fa", "empty.fa"], "no sequences"),
                (["--match", 5, "--mismatch", 1, "dna.fa", "dna.fa"], "no valid statistics", "expected score"),
                (["--gap-open", 0, "q.fa", "db.fa"], "no valid statistics", "cheap"),
                (["--pattern", "C-[AB", "q.fa", "db.fa"], "position 6"),
                (["--rounds", 2, "dna.fa", "db.fa"], "looks like DNA")]:
            with self.subTest(arguments):
                self.assert_refused(["search", "-o", "out", *arguments], *phrases)
        self.assert_refused(["search", "--rounds", 2, "q.fa", "-"], "pipe", input=self.read("db.fa"))
        self.assert_refused(["search", "-o", "db.fa", "q.fa", "db.fa"], "db.fa")


class Dna(Search):
    def test_both_strands_of_a_long_target(self):
        rng = random.Random(1)
        query = draw(rng, 300)
        genome = (draw(rng, 4000) + query + draw(rng, 12000) + reverse_complement(query[100:]) + "N" * 50 +
                  draw(rng, 3000) + mutate(rng, query, 0.1, "ACGT") + draw(rng, 100))
        hits = self.search({"q": query}, {"genome": genome, **decoys(rng, 20, "ACGT")}, "--evalue", 1e-6)
        self.assertEqual(len(hits), 3)
        self.assertEqual(hits[0][2:10], (100, 300, 0, 0, 1, 300, 4001, 4300))
        self.assertIn((300, 16301), [(hit.qend, hit.tend) for hit in hits])
        self.assertEqual([hit.score for hit in hits],
                         [hit.score for hit in self.hits("one.fa", "other.fa", "--evalue", 1e-6, "--exhaustive")])
        self.assert_same_everywhere("one.fa", "other.fa")
        self.assertRegex(self.swathe("search", "--format", "text", "one.fa", "other.fa").stdout.decode(),
                         rf"\nq +300 {reverse_complement(query)[:60]} 241\n")

    def test_a_long_alignment_comes_whole_and_once(self):
        rng = random.Random(2)
        query = draw(rng, 12000)
        hits = self.search({"q": query}, {"t": mutate(rng, query, 0.08, "ACGT")}, "--evalue", 1e-6)
        self.assertEqual([hit.score for hit in hits], list(self.optimal_scores("one.fa", "other.fa").values()))

    def test_simple_repeats_are_masked(self):
        rng = random.Random(3)
        pair = [{name: draw(rng, 200) + "CA" * 40 + draw(rng, 200)} for name in "qt"]
        self.assertFalse(self.search(*pair, "--evalue", 1e-4))
        self.assertTrue(self.search(*pair, "--evalue", 1e-4, "--no-mask"))


if __name__ == "__main__":
    unittest.main()
