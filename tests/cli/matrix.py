"""swathe matrix, against worked examples and simulations."""
import math
import random
import unittest

from support import Case, draw, fasta

ACIDS = "ARNDCQEGHILKMFPSTWYV"


class Matrix(Case):
    def text(self, *arguments):
        return self.swathe("matrix", *arguments).stdout.decode()

    def scores(self, *arguments):
        letters, *rows = [line.split() for line in self.text(*arguments).splitlines() if not line.startswith("#")]
        return {row[0] + letter: int(score) for row in rows for letter, score in zip(letters, row[1:])}

    def block(self, *rows, name="block.fa"):
        return self.write(name, fasta({f"r{i}": row for i, row in enumerate(rows)}))

    def evolved(self, *arguments):
        return "".join(self.text("simulate", *arguments).splitlines()[1:])

    def test_show_gives_a_file_that_loads_again(self):
        scores = self.scores("show", "blosum62")
        self.assertEqual([scores[pair] for pair in ("WW", "CC", "DE", "IV")], [11, 9, 2, 3])
        self.assertEqual(self.scores("show", self.write("copy", self.text("show", "BLOSUM62"))), scores)

    def test_analysis_of_dna_scores(self):
        self.text("build", "dna", "--match", 1, "--mismatch", 2, "-o", "m")
        lines = self.text("analyse", "m", "--gap-open", 2).splitlines()
        facts = {name: values for name, *values in map(str.split, lines)}
        for name, wanted in [("expected_score", -1.25), ("lambda", 1.332706), ("entropy_bits", 1.621722),
                             ("implied_identity", 0.947822), ("columns_for_30_bits", 19),
                             ("A", 0.236955), ("C", 0.004348)]:
            self.assertAlmostEqual(float(facts[name][0]), wanted, places=6)
        self.assertEqual(facts["gapped_source"], ["published"])

    def test_log_odds_of_one_column(self):
        scores = self.scores("build", "log-odds", "--scale", 200, self.block(*"L" * 9, "S"))
        self.assertEqual((scores["LL"], scores["LS"]), (-4, 30))

    def test_a_cluster_counts_once(self):
        rows = ["LLLLKKSSEE", "LLIIKRSTED", "IVLLRRTSDD"]
        alone = self.scores("build", "log-odds", "--scale", 20, self.block(*rows))
        self.block(rows[0], rows[1], rows[0], rows[2], rows[0].lower())
        self.assertEqual(self.scores("build", "blosum", "--identity", 80, "--scale", 20, "block.fa"), alone)
        self.assertNotEqual(self.scores("build", "log-odds", "--scale", 20, "block.fa"), alone)

    def test_dna_follows_jukes_and_cantor(self):
        same = 0.25 + 0.75 * (1 - 0.04 / 3) ** 47
        scores = self.scores("build", "dna", "--distance", 47, "--scale", 100)
        self.assertEqual((scores["AA"], scores["AC"]),
                         (round(100 * math.log2(4 * same)), round(100 * math.log2(4 * (1 - same) / 3))))
        letters = draw(random.Random(1), 30000)
        evolved = self.evolved("--distance", 47, self.block(letters))
        self.assertAlmostEqual(sum(a == b for a, b in zip(letters, evolved)) / 30000, same, delta=0.01)
        self.assertEqual(self.evolved("--distance", 47, "block.fa"), evolved)
        self.assertNotEqual(self.evolved("--distance", 47, "--seed", 2, "block.fa"), evolved)
        self.assertEqual(self.evolved("--distance", 0, "block.fa"), letters)
        scores = self.scores("build", "dna", "--transition", 1)
        self.assertEqual([scores[pair] for pair in ("AA", "AG", "CT", "AC", "GT")], [2, -1, -1, -3, -3])

    def test_pam_is_learned_back_from_evolved_sequences(self):
        letters = draw(random.Random(2), 200000, ACIDS)
        evolved = self.evolved("--distance", 4, self.block(letters))
        unrelated = draw(random.Random(3), 200000, ACIDS)
        built = self.scores("build", "pam", "--distance", 250, "--scale", 3, self.block(letters, unrelated, evolved))
        published = self.scores("show", "PAM250")
        self.assertLess(sum(abs(built[a + b] - published[a + b]) for a in ACIDS for b in ACIDS) / 400, 0.9)

    def test_genetic_code_and_hydrophobicity(self):
        scores = self.scores("build", "genetic-code")
        self.assertEqual([1 - scores[pair] for pair in ("WW", "DE", "MW", "MY")], [0, 1, 2, 3])
        scores = self.scores("build", "hydrophobicity")
        self.assertEqual([scores[pair] for pair in ("II", "DE", "IR")], [2, 2, -7])

    def test_what_it_builds_works_in_align_and_search(self):
        self.text("build", "pam", "--distance", 120, "-o", "m")
        self.block(draw(random.Random(4), 100, ACIDS) + "BZXU*W")
        score = self.swathe("align", "--mode", "local", "--matrix", "m", "block.fa", "block.fa").stdout.splitlines()[1]
        hit = self.swathe("search", "--raw-score", "--matrix", "m", "block.fa", "block.fa").stdout.splitlines()[0]
        self.assertEqual(hit.split()[12], score.split()[2])

    def test_bad_input(self):
        self.block("LKSE", "LKS", name="ragged")
        self.block("LKSE", "LKSE", name="twins")
        self.text("build", "dna", "--match", 5, "--mismatch", 1, "-o", "rich")
        for arguments, *phrases in [(["build", "blosum", "ragged"], "ragged: record 2", "aligned"),
                                    (["build", "blosum", "twins"], "one cluster"),
                                    (["build", "blosum"], "alignments"),
                                    (["build", "pam", "--distance", 5, "twins"], "no differences"),
                                    (["build", "pam"], "distance"),
                                    (["build", "dna", "--seed", 3], "--seed"),
                                    (["simulate", "--distance", 5, self.write("empty", "")], "empty: there are no seq"),
                                    (["build", "jtt"], "expected log-odds"),
                                    (["analyse", "rich"], "no valid statistics")]:
            with self.subTest(arguments):
                self.assert_refused(["matrix", "-o", "out", *arguments], *phrases)


if __name__ == "__main__":
    unittest.main()
