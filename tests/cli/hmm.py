"""The commands for profile HMMs, with HMMER as the oracle for the format and the scores."""
import gzip
import math
import random
import re
import unittest

from support import Case, draw, fasta, reverse_complement

AMINO_ACIDS = "AAACDDEEEFFGGGHIIKKLLLLMNNPPQQRRSSSTTVVVWY"
FILE_ORDER = "ACDEFGHIKLMNPQRSTVWY"


def changed(rng, letters, rate, alphabet=AMINO_ACIDS):
    return "".join(rng.choice(alphabet) if rng.random() < rate else letter for letter in letters)


def family(rng, ancestor, alphabet=AMINO_ACIDS, rate=0.35):
    rows = [changed(rng, ancestor, rate, alphabet) for _ in range(12)]
    cuts = [rng.randrange(5, len(ancestor) - 8) for _ in rows]
    return {f"row{i}": row[:at] + "--" + row[at + 2:] for i, (row, at) in enumerate(zip(rows, cuts))}


def table(text):
    lines = (text.decode() if isinstance(text, bytes) else text).splitlines()
    return [dict(zip(lines[0][1:].split("\t"), line.split("\t"))) for line in lines[1:]]


def records(text):
    return {name: "".join(rest) for name, *rest in (record.splitlines() for record in text.decode().split(">")[1:])}


def costs(*chances):
    return " ".join(f"{-math.log(chance):.5f}" if chance else "*" for chance in chances)


class Profiles(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        rng = random.Random(1)
        cls.ancestors = {name: draw(rng, length, AMINO_ACIDS) for name, length in (("short", 40), ("long", 210))}
        cls.targets = {f"random{i}": draw(rng, rng.randrange(1, 400), AMINO_ACIDS) for i in range(150)}
        for name, ancestor in cls.ancestors.items():
            cls.write(f"{name}.afa", fasta(family(rng, ancestor)))
            cls.swathe("hmm", "build", "-o", f"{name}.hmm", f"{name}.afa")
            for i in range(10):
                copy = changed(rng, ancestor, 0.05 * i)
                cls.targets[f"{name}{i}"] = draw(rng, 30, AMINO_ACIDS) + copy[:20] + copy[23:] + "XBZ" * (i % 2)
            cls.targets[f"{name}-thrice"] = "".join(changed(rng, ancestor, 0.1) for _ in range(3)) + "*"
        cls.targets["empty"] = ""
        cls.write("db.fa", fasta(cls.targets))
        cls.swathe("hmm", "build", "-o", "both.hmm", "short.afa", "long.afa")

    def search(self, *arguments, **options):
        return table(self.swathe("hmm", "search", *arguments, **options).stdout)

    def test_scores_are_hmmers_with_either_programs_models(self):
        self.execute("hmmbuild", "--informat", "afa", "theirs.hmm", "long.afa")
        self.execute("bash", "-c", "hmmconvert --outfmt 3/b short.hmm > older.hmm")
        for models, count in ("both.hmm", 26), ("theirs.hmm", 13), ("older.hmm", 13):
            self.execute("hmmsearch", "--cpu", 0, "-E", 1e-4, "--domE", 1e-4, "--domtblout", "d.tbl", "--tblout",
                         "s.tbl", models, "db.fa")
            hits, theirs = ([line.split() for line in self.read(name).decode().splitlines() if line[0] != "#"]
                            for name in ("s.tbl", "d.tbl"))
            sampled = {row[0] for row in hits if row[12] != "0"}  # HMMER judged their bias by random paths
            ours = self.search("--evalue", 1e-4, "--domain-evalue", 1e-4, "--format", "domains", models, "db.fa")
            self.assertEqual((len(ours), len(theirs)), (count, count))
            for row, other in zip(sorted(ours, key=lambda row: row["target"]), sorted(theirs, key=lambda row: row[0])):
                self.assertEqual((row["model"], row["target"]), (other[3], other[0]))
                self.assertAlmostEqual(float(row["score"]) + float(row["bias"]), float(other[13]) + float(other[14]),
                                       delta=0.5)
                for key, column in ("from", 17), ("to", 18), ("model_from", 15), ("model_to", 16):
                    self.assertAlmostEqual(int(row[key]), int(other[column]), delta=4)
                if row["target"] not in sampled:
                    self.assertAlmostEqual(float(row["sequence_score"]), float(other[7]), delta=0.25)
                    self.assertAlmostEqual(float(row["sequence_evalue"]), float(other[6]), delta=float(other[6]) / 4)

    def test_chance_hits_are_as_rare_as_their_evalues_say(self):
        rng = random.Random(2)
        self.write("chance.fa", fasta({f"r{i}": draw(rng, 100, AMINO_ACIDS) for i in range(2000)}))
        hits = self.search("--exhaustive", "--evalue", 40, "--no-composition", "both.hmm", "chance.fa")
        for name in self.ancestors:
            self.assertTrue(15 < sum(hit["model"] == name for hit in hits) < 80)

    def test_results_depend_on_neither_tier_nor_threads_nor_how_files_were_saved(self):
        def outputs(*arguments, **options):
            done = self.swathe("hmm", "search", "--domains", "d.tsv", "--alignments", "a.txt", *arguments, **options)
            return done.stdout, self.read("d.tsv"), self.read("a.txt")

        wanted = outputs("-t1", "both.hmm", "db.fa")
        for tier in "scalar", "sse41", "avx2", "avx512", "neon":
            built = self.swathe("hmm", "build", "short.afa", "long.afa", env={"SWATHE_SIMD": tier}, check=False)
            if "lacks" not in built.stderr:
                self.assertEqual(built.stdout, self.read("both.hmm"))
                self.assertEqual(outputs("-t3", "both.hmm", "db.fa", env={"SWATHE_SIMD": tier}), wanted)
        self.write("m.gz", gzip.compress(self.read("both.hmm").replace(b"\n", b"\r\n\r\n")))
        lower = fasta({name: letters.lower() for name, letters in self.targets.items()})
        self.assertEqual(outputs("m.gz", "-", input=lower.encode()), wanted)
        self.write("raw.hmm", re.sub(b"STATS.*\n", b"", self.read("both.hmm")))
        self.assertEqual([row["target"] for row in self.search("--evalue", 1e-4, "raw.hmm", "db.fa")],
                         [row["target"] for row in table(wanted[0]) if float(row["evalue"]) <= 1e-4])

    def test_a_models_hits_do_not_depend_on_the_others(self):
        """There are enough for several groups of shelves."""
        self.write("many.hmm", self.read("both.hmm") * 55)
        self.assertEqual(self.search("--evalue", 1e-40, "many.hmm", "db.fa"),
                         self.search("--evalue", 1e-40, "both.hmm", "db.fa") * 55)

    def test_alignments_spell_the_target(self):
        text = self.swathe("hmm", "search", "--format", "text", "long.hmm", "-",
                           input=fasta({"t about\tit": self.targets["long2"]}).encode()).stdout.decode()
        self.assertIn("letters: about it\n", text)
        pieces = re.findall(r"^target +(\d+) (\S+) (\d+)$", text, re.MULTILINE)
        self.assertEqual(sum(letters.count("-") for _, letters, _ in pieces), 3)
        for begin, letters, end in pieces:
            self.assertEqual(letters.replace("-", "").upper(), self.targets["long2"][int(begin) - 1:int(end)])

    def test_cutoffs_and_a_stated_size(self):
        self.write("ga.hmm", self.read("short.hmm").replace(b"STATS", b"GA 60.00 60.00;\nSTATS", 1))
        everything = self.search("short.hmm", "db.fa")
        kept = [row for row in everything if float(row["score"]) >= 60]
        self.assertTrue(0 < len(kept) < len(everything))
        self.assertEqual(self.search("--cutoff", "ga", "ga.hmm", "db.fa"), kept)
        larger = self.search("--database-size", 1000 * len(self.targets), "short.hmm", "db.fa")
        self.assertAlmostEqual(float(larger[0]["evalue"]) / float(everything[0]["evalue"]), 1000)

    def test_biased_composition_makes_no_hit(self):
        rng = random.Random(3)
        self.write("rich.afa", fasta(family(rng, draw(rng, 120, "QQQQNNS"), "QQQQNNS")))
        self.swathe("hmm", "build", "-o", "rich.hmm", "rich.afa")
        self.write("rich.fa", fasta({f"r{i}": draw(rng, 200, "QQQQNNS") for i in range(20)}))
        self.assertEqual(len(self.search("--evalue", 1e-5, "--no-composition", "rich.hmm", "rich.fa")), 20)
        self.assertEqual(self.search("--evalue", 1e-5, "rich.hmm", "rich.fa"), [])

    def test_dna_is_found_once_on_either_strand_and_across_windows(self):
        rng = random.Random(4)
        element = draw(rng, 90)
        self.write("dna.afa", fasta(family(rng, element, "ACGT", 0.1)))
        self.swathe("hmm", "build", "-o", "dna.hmm", "dna.afa")
        genome = list(draw(rng, 2 ** 20 + 3000))
        places = [0, 980, 2050, 3300, 4096 + 220, 2 ** 20 - 40, 2 ** 20 + 100, len(genome) - 90]
        for i, at in enumerate(places):
            genome[at:at + 90] = reverse_complement(element) if i % 2 else element
        self.write("genome.fa", fasta({"chr": "".join(genome), "n": "N" * 500}))
        hits = sorted(self.search("--evalue", 1e-6, "dna.hmm", "genome.fa"), key=lambda row: int(row["from"]))
        self.assertEqual([row["strand"] for row in hits], list("+-" * 4))
        for row, at in zip(hits, places):
            self.assertLess(abs(int(row["from"]) - at - 1) + abs(int(row["to"]) - at - 90), 5)
        self.write("small.fa", fasta({"chr": "".join(genome[:5000])}))
        self.execute("nhmmer", "--cpu", 0, "-E", 1e-6, "--tblout", "n.tbl", "dna.hmm", "small.fa")
        scores = [float(line.split()[13]) for line in self.read("n.tbl").decode().splitlines() if line[0] != "#"]
        self.assertEqual(len(scores), 5)
        self.assertAlmostEqual(scores[0], float(hits[0]["score"]), delta=4)
        self.assert_refused(["hmm", "search", "dna.hmm", "db.fa"], "db.fa", "looks like protein")
        self.assert_refused(["hmm", "compare", "dna.hmm", "short.hmm"], "short is for proteins")
        for command in "search", "align":
            self.assert_refused(["hmm", command, "short.hmm", "small.fa"], "small.fa", "looks like DNA")

    def test_the_worked_profile(self):
        uniform, onward = costs(.25, .25, .25, .25), costs(.7, .1, .2, 1, 0, 1, 0)
        self.write("w.hmm", "\n".join([
            "HMMER3/f", "NAME worked", "LENG 3", "ALPH DNA", "HMM A C G T", "m->m", uniform, onward,
            "1 " + costs(.1, .2, .2, .5), uniform, onward, "2 " + costs(.4, .3, .1, .2), uniform, onward,
            "3 " + costs(.1, .4, .4, .1), uniform, costs(.9, .1, 0, 1, 0, 1, 0), "//"]))
        self.write("tag.fa", ">tag\nTAG\n>longer\nTAGA\n")
        row = table(self.swathe("hmm", "align", "--scores", "w.hmm", "tag.fa").stdout)[0]
        self.assertAlmostEqual(math.exp(float(row["viterbi"])), 0.024696, 6)
        self.assertAlmostEqual(math.exp(float(row["forward"])), 0.025691, 6)
        self.assertEqual(row["viterbi_bits"], "0.660")
        self.assertEqual(self.swathe("hmm", "align", "--global", "w.hmm", "tag.fa").stdout,
                         b">tag\nTAG.\n>longer\nTAGa\n")
        self.assert_refused(["hmm", "align", "--global", "w.hmm", "-"], "no path", input=b">a\nTTTTTTTT\n")

    def test_the_worked_pseudocounts(self):
        rows = "CGGSLLNAN--TVLTAAHC", "CGGSLIDNK-GWILTAAHC", "CGGSLIRQG--WVMTAAHC", "CGGSLIREDSSFVLTAAHC"
        self.write("w.afa", fasta(dict(enumerate(rows))))

        def sixth(prior):
            done = self.swathe("hmm", "build", "--prior", prior, "--no-weights", "--information", 0, "w.afa")
            words = re.search(r"^ +6 (.*)", done.stdout.decode(), re.MULTILINE)[1].split()
            return {letter: 0 if word == "*" else math.exp(-float(word)) for letter, word in zip(FILE_ORDER, words)}

        for prior in "laplace", self.write("flat.mix", "20 1\n1" + " 1" * 20):
            self.assertEqual({letter: round(24 * chance, 3) for letter, chance in sixth(prior).items()},
                             {**dict.fromkeys(FILE_ORDER, 1), "I": 4, "L": 2})
        self.assertEqual({letter: round(chance, 4) for letter, chance in sixth("none").items() if chance},
                         {"I": 0.75, "L": 0.25})
        self.swathe("hmm", "prior", "--components", 2, "-o", "fitted.mix", "w.afa", "short.afa")
        for prior in "mixture", "blosum62", "fitted.mix":
            chances = sixth(prior)
            self.assertGreater(chances["I"], chances["V"])
            self.assertGreater(chances["V"], chances["W"])

    def test_align_keeps_every_letter_and_finds_the_columns(self):
        ancestor = self.ancestors["long"]
        sequences = {"whole": ancestor, "flanked": "WWW" + ancestor + "?*", "part": ancestor[100:160], "none": "",
                     "far apart": ancestor[:105] + "GS" * 200 + ancestor[105:]}
        self.write("s.fa", fasta(sequences))

        def align(*options):
            return records(self.swathe("hmm", "align", *options, "long.hmm", "s.fa").stdout)

        for options in [], ["--global"]:
            rows = align(*options)
            self.assertEqual(len(set(map(len, rows.values()))), 1)
            self.assertEqual({name: re.sub("[-.]", "", row).upper() for name, row in rows.items()}, sequences)
        rows = align("--matches-only")
        self.assertEqual(rows["part"][104:156], ancestor[104:156])
        self.assertEqual(rows["flanked"], ancestor)
        self.assertEqual(rows["far apart"][:100] + rows["far apart"][110:], ancestor[:100] + ancestor[110:])
        self.assertEqual(align("--trim")["flanked"].replace(".", ""), ancestor)
        self.swathe("hmm", "align", "-o", "s.sto", "long.hmm", "s.fa")
        self.assertIn(b"NAME  long\nLENG  210\n", self.swathe("hmm", "build", "--hand", "s.sto").stdout)

    def test_msa_by_a_trained_model(self):
        rng = random.Random(6)
        for alphabet, rate in (AMINO_ACIDS, 0.3), ("ACGT", 0.1):
            ancestor = draw(rng, 60, alphabet)
            truth = {name + i: row for i in "abcdefghij"
                     for name, row in family(rng, ancestor, alphabet, rate).items()}
            sequences = {"empty": "", **{name: row.replace("-", "").lower() for name, row in truth.items()}}
            rows = records(self.swathe("msa", "--method", "hmm", self.write("s.fa", fasta(sequences))).stdout)
            self.assertEqual({name: row.replace("-", "") for name, row in rows.items()}, sequences)
            columns = ["".join(column) for column in zip(*rows.values())]
            self.assertNotIn("-" * len(rows), columns)
            consensus = (max(set(column), key=column.count) for column in columns)
            self.assertEqual("".join(consensus).replace("-", ""), ancestor.lower())

    def test_compare_finds_the_shared_part(self):
        rng = random.Random(5)
        self.write("part.afa", fasta(family(rng, draw(rng, 30, AMINO_ACIDS) + self.ancestors["long"][100:180])))
        self.swathe("hmm", "build", "-o", "part.hmm", "part.afa")
        unrelated, related = table(self.swathe("hmm", "compare", "part.hmm", "both.hmm").stdout)
        self.assertLess(float(unrelated["score"]), 12)
        self.assertGreater(float(related["score"]), 40)
        self.assertEqual(int(related["target_to"]) - int(related["model_to"]), 70)
        aligned = table(self.swathe("hmm", "compare", "--no-coemission", "part.hmm", "both.hmm").stdout)[1]
        self.assertEqual(list(aligned.items()), list(related.items())[:-2])
        self.assertEqual(table(self.swathe("hmm", "compare", "long.hmm", "long.hmm").stdout)[0]["distance"], "0.000")
        self.assertEqual([row["target"] for row in table(self.swathe("hmm", "compare", "both.hmm").stdout)], ["long"])

    def test_bad_models_are_refused_with_the_line(self):
        lines = self.read("short.hmm").decode().splitlines(keepends=True)
        at = next(i for i, line in enumerate(lines) if line.startswith("      3 "))

        def with_line(number, line):
            return "".join(lines[:number] + [line] + lines[number + 1:])

        for text, *phrases in (
                ("".join(lines[:-1]), f"line {len(lines) - 1} (short)", "cut short"),
                ("".join(lines[:at]) + lines[at][:40], f"line {at + 1}", "the line ends"),
                ("".join(lines[:at] + lines), f"line {at + 1}", "expected node 3"),
                (with_line(at, "3 " + costs(*[0.06] * 20) + "\n"), f"line {at + 1}", "match emissions sum to 1.2"),
                (with_line(at + 2, costs(.9, .05, .05, .5, .4, .5, .5) + "\n"), "insert state sum to 0.9"),
                (with_line(at + 1, "nan\n"), '"nan" is no number'), (with_line(2, "LENG 39\n"), "expected //"),
                (with_line(2, "LENG 1e9\n"), "at most 100000 nodes"), (with_line(3, "ALPH DNA\n"), "ALPH says DNA"),
                (with_line(3, "ALPH dice\n"), "line 4", "dice"), (with_line(1, ""), "no NAME"),
                (with_line(0, "HMMER2.0\n"), "hmmconvert"), (">a\nACD\n", "line 1", "HMMER3/f"), ("", "no models")):
            self.write("bad.hmm", text)
            self.assert_refused(["hmm", "search", "-o", "out", "bad.hmm", "db.fa"], "bad.hmm", *phrases)

    def test_other_bad_input_is_refused(self):
        self.write("bad.fa", ">a\nMKVLE\n>b\nMK7LE\n")
        self.write("bad.mix", "4 2\n0.5 1 1 1 1\n0.4 1 1 1 1\n")
        self.write("dna.mix", "4 1\n1 1 1 1 1\n")
        for arguments, *phrases in (
                (["search", "both.hmm", "bad.fa"], "record 2 (b)", "position 3"),
                (["search", "--cutoff", "tc", "both.hmm", "db.fa"], "short has no TC"),
                (["search", "--domains", "out", "both.hmm", "db.fa"], "two outputs"),
                (["align", "both.hmm", "db.fa"], "several models"), (["compare", "long.hmm"], "just one model"),
                (["build", "db.fa"], "db.fa", "record 2"), (["build", "--hand", "long.afa"], "no reference line"),
                (["build", "--type", "dna", "long.afa"], "long.afa: record 1", "not a base"),
                (["build", "-n", "x", "long.afa", "short.afa"], "several alignments"),
                (["build", "--prior", "bad.mix", "long.afa"], "sum to 0.9"),
                (["build", "--prior", "dna.mix", "long.afa"], "other alphabet"), (["align2"], "not a command")):
            self.assert_refused(["hmm", *arguments, "-o", "out"], *phrases)
        for command in ["build", "long.afa"], ["search", "long.hmm", "db.fa"], ["align", "long.hmm", "db.fa"]:
            self.assert_refused(["hmm", *command, "-o", command[1]], command[1])


if __name__ == "__main__":
    unittest.main()
