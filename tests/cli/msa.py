"""swathe msa, against worked examples, exhaustive search, and families whose true alignment is known."""
import itertools
import random
import unittest
from collections import Counter

from support import Case, draw, fasta

ACIDS = "ARNDCQEGHILKMFPSTWYV"
METHODS = "consistency", "progressive", "segments"


def named(rows, prefix="s"):
    return {f"{prefix}{i}": row for i, row in enumerate(rows)}


def bare(rows):
    return {name: row.replace("-", "") for name, row in rows.items()}


def evolve(rng, alphabet, length, generations, change):
    """2 ** generations rows, in their true alignment. Each has lost runs of its ancestor's letters."""
    rows = [draw(rng, length, alphabet)]
    for _ in range(generations):
        rows = [[rng.choice(alphabet) if x != "-" and rng.random() < change else x for x in row] for row in rows * 2]
        for row in rows:
            for _ in range(int(length * change / 10 + rng.random())):
                at, size = rng.randrange(length - 4), rng.randint(1, 4)
                row[at:at + size] = "-" * size
    return named(map("".join, rows))


def share_of_true_pairs(truth, aligned):
    places = {name: iter([at for at, x in enumerate(aligned[name]) if x != "-"]) for name in truth}
    kept = pairs = 0
    for column in zip(*truth.values()):
        went = Counter(next(places[name]) for name, x in zip(truth, column) if x != "-")
        kept += sum(count * (count - 1) for count in went.values())
        pairs += sum(went.values()) * (sum(went.values()) - 1)
    return kept / pairs


def sum_of_pairs(rows, gap_open, gap_extend):
    """With 2 for a match and -3 for a mismatch."""
    total = 0
    for a, b in itertools.combinations(rows, 2):
        last = None
        for x, y in zip(a, b):
            kind = x == "-", y == "-"
            if not all(kind):
                total += -gap_extend - gap_open * (kind != last) if any(kind) else 2 if x == y else -3
                last = kind
    return total


def every_alignment(sequences):
    if not any(sequences):
        yield sequences
    for taken in itertools.product(*(range(1 + bool(letters)) for letters in sequences)):
        if any(taken):
            for rest in every_alignment([letters[n:] for letters, n in zip(sequences, taken)]):
                yield [(letters[:n] or "-") + row for letters, n, row in zip(sequences, taken, rest)]


def without_empty_columns(rows):
    return [column for column in zip(*rows) if set(column) != {"-"}]


class Msa(Case):
    def msa(self, rows, *arguments, before=None, **options):
        """Whatever the method, the rows must keep their names, letters and order."""
        text = self.swathe("msa", *arguments, "-", input=fasta(rows).encode(), **options).stdout.decode()
        records = (record.partition("\n") for record in text.split(">")[1:])
        aligned = {name: letters.replace("\n", "") for name, _, letters in records}
        self.assertEqual(list(bare(aligned).items()), list(bare({**(before or {}), **rows}).items()))
        self.assertEqual(len({len(row) for row in aligned.values()}), 1)
        self.assertNotIn({"-"}, map(set, zip(*aligned.values())))
        return aligned

    def score(self, rows, *arguments):
        return int(self.swathe("msa", "--score", *arguments, "-", input=fasta(named(rows)).encode()).stdout)

    def test_worked_sums_of_pairs(self):
        self.assertEqual(self.score(["MWPILLL", "MLR-LL-", "MK-ILL-", "MPPVLIL"], "--gap-open=0", "--gap-extend=6"), 14)
        scores = "--match=1", "--mismatch=1", "--gap-open=0", "--gap-extend=2"
        others = ["ATTCGATCG", "ACTCGATGG", "ACTTGATGG", "AGTTGTT-G", "TCTCGATGG"]
        self.assertEqual(self.score(["AT-CGATGG", *others], *scores), 39)
        self.assertEqual(self.score(["A-TCGATGG", *others], *scores), 47)
        self.assertEqual({self.score([row, others[0]], *scores) for row in ("AT-CGATGG", "A-TCGATGG")}, {4})
        best = self.msa(bare(named(["AT-CGATGG", *others])), "--method=exact", *scores)
        self.assertGreaterEqual(self.score(best.values(), *scores), 47)
        self.assertEqual(self.msa(bare(best))["s0"], "A-TCGATGG")

    def test_sum_of_pairs_with_affine_gaps(self):
        rng = random.Random(1)
        for _ in range(10):
            rows = ["A" + draw(rng, 30, "ACGT-----") for _ in range(rng.randint(1, 12))] + ["-" * 31]
            self.assertEqual(self.score(rows), sum_of_pairs(rows, 5, 2), rows)

    def test_exact_is_the_best_of_all_alignments(self):
        rng = random.Random(2)
        for lengths in [(3, 2, 3), (4, 1, 3), (2, 2, 1, 2), (5, 4), (3, 0, 4)] * 3:
            sequences, gaps = [draw(rng, n, "AC") for n in lengths], (rng.choice([0, 1, 4]), rng.randint(0, 2))
            found = self.msa(named(sequences), "--method=exact", "--gap-open", gaps[0], "--gap-extend", gaps[1])
            self.assertEqual(sum_of_pairs(found.values(), *gaps),
                             max(sum_of_pairs(rows, *gaps) for rows in every_alignment(sequences)), (sequences, gaps))

    def test_exact_scores_no_less_than_the_others(self):
        rows = bare(evolve(random.Random(3), ACIDS, 80, 2, 0.3))
        scores = [self.score(self.msa(rows, "--method", method).values()) for method in ("exact", *METHODS)]
        self.assertGreater(scores[0], max(scores[1:]))

    def test_families_are_recovered_alike_on_any_threads_and_tier(self):
        for alphabet, change in (ACIDS, 0.1), ("ACGT", 0.05):
            truth = evolve(random.Random(4), alphabet, 120, 4, change)
            for method in METHODS:
                with self.subTest(alphabet=alphabet, method=method):
                    aligned = self.msa(bare(truth), "--method", method, "-t", 3)
                    self.assertGreater(share_of_true_pairs(truth, aligned), 0.8 if method == "segments" else 0.9)
                    self.assertEqual(self.msa(bare(truth), "--method", method, "-t", 1, env={"SWATHE_SIMD": "scalar"}),
                                     aligned)

    def test_a_family_too_large_for_one_guide_tree(self):
        truth = evolve(random.Random(5), ACIDS, 30, 12, 0.02)
        self.assertGreater(share_of_true_pairs(truth, self.msa(bare(truth))), 0.93)

    def test_long_sequences_with_a_fragment_and_a_long_gap(self):
        truth = evolve(random.Random(6), "ACGT", 9000, 2, 0.02)
        truth["fragment"] = "-" * 5000 + truth["s0"][5000:7000] + "-" * 2000
        truth["deleted"] = truth["s1"][:3000] + "-" * 800 + truth["s1"][3800:]
        for method in METHODS[:2]:
            self.assertGreater(share_of_true_pairs(truth, self.msa(bare(truth), "--method", method)), 0.98)

    def test_very_long_sequences_with_a_repeat_and_overlapping_ends(self):
        for alphabet, change in (ACIDS, 0.1), ("ACGT", 0.02):
            truth = {name: row + row[9000:12000] + row[::-1][:2000]
                     for name, row in evolve(random.Random(10), alphabet, 20000, 2, change).items()}
            truth["s0"], truth["s3"] = "-" * 8000 + truth["s0"][8000:], truth["s3"][:17000] + "-" * 8000
            self.assertGreater(share_of_true_pairs(truth, self.msa(bare(truth))), 0.97)

    def test_rounds_of_refinement(self):
        rows = bare(evolve(random.Random(11), ACIDS, 150, 4, 0.25))
        aligned = [self.msa(rows, "--rounds", rounds) for rounds in (0, 1, 5)]
        self.assertNotEqual(aligned[0], aligned[1])
        self.assertEqual(self.msa(rows), aligned[1])
        self.assertEqual(self.msa(rows, "--rounds=5", "-t", 1, env={"SWATHE_SIMD": "scalar"}), aligned[2])

    def test_swapped_halves_are_aligned_by_the_longer(self):
        rng = random.Random(7)
        long, short = draw(rng, 300, ACIDS), draw(rng, 200, ACIDS)
        truth = named(["-" * 200 + long + short, short + long + "-" * 200])
        self.assertGreater(share_of_true_pairs(truth, self.msa(bare(truth))), 0.98)

    def test_odd_families(self):
        for rows in (["MKV"], ["", "MKV", ""], ["A", "A", "C"], ["mkvLAW*", "XXXX", "MK-V.LBZJOUW"], ["acgun"] * 5,
                     ["W" * 200, "D", "P" * 90]):
            for method in *METHODS, "exact":
                with self.subTest(rows=rows, method=method):
                    aligned = self.msa(named(row.replace(".", "-") for row in rows), "--method", method)
                    self.assertEqual(len(set(aligned.values())), len(set(rows)))

    def test_merge_and_add_keep_columns(self):
        truth = evolve(random.Random(8), ACIDS, 120, 4, 0.1)
        truth = {name: ("-" * 9 if i < 8 else "WHCWHCYPM"[:i - 6].rjust(9, "-")) + row[:60] +
                 ("-" * 5 if i < 12 else "PGPGP") + row[60:] for i, (name, row) in enumerate(truth.items())}
        first, second = (dict(zip(names, map("".join, zip(*without_empty_columns(truth[name] for name in names)))))
                         for names in (list(truth)[:8], list(truth)[8:]))
        self.write("first.afa", fasta(first))
        for option, rows in ("--merge", second), ("--add", bare(second)):
            aligned = self.msa(rows, option, "first.afa", before=first)
            self.assertGreater(share_of_true_pairs(truth, aligned), 0.95)
            for part in (first, second) if option == "--merge" else (first,):
                self.assertEqual(without_empty_columns(aligned[name] for name in part), list(zip(*part.values())))

    def test_refusals(self):
        rng = random.Random(9)
        self.write("dna", fasta(named(draw(rng, 60) for _ in range(9))))
        self.write("protein", fasta(named((draw(rng, 60, ACIDS) for _ in range(3)), "p")))
        self.write("many", fasta(named("ACGT" for _ in range(501))))
        for arguments, *phrases in [(["--method=exact", "dna"], "dna: 9 sequences", "limit"),
                                    (["--method=segments", "many"], "limit"),
                                    (["--merge", "dna", "dna"], "(s0)", "repeated"),
                                    (["--add", "dna", "protein"], "looks like protein"),
                                    (["--merge", "protein", "dna"], "looks like DNA"),
                                    (["--type=dna", "protein"], "looks like protein"),
                                    (["--score", "--matrix=NUC.4.4", "protein"], "record 1 (p0)", "matrix has no"),
                                    (["--gap-open=3", "dna"], "only --score and --method exact"),
                                    (["--rounds=2", "--method=hmm", "dna"], "only --method consistency"),
                                    (["--score", "--convert", "dna"], "choose one"),
                                    (["-o", "dna", "dna"], "overwrite")]:
            with self.subTest(arguments):
                self.assert_refused(["msa", "-o", "out", *arguments], *phrases)


if __name__ == "__main__":
    unittest.main()
