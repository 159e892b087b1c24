"""swathe quant, against sets of k-mers, known abundances and worked examples."""
import base64
import gzip
import json
import random
import statistics
import unittest
from collections import Counter, defaultdict

from support import Case, Read, draw, fasta, fastq, interleave, pair_from, reverse_complement, substitute

# The index of the worked example, ACGTAC and ACGTTC with k = 3, as format 1 stores it. It must open for ever.
FORMAT_1 = gzip.decompress(base64.b64decode(
    "H4sIAAAAAAACA+sMDncM8QjkYmRgYGAGYjYGCGCC0spQmhlKs0PpRTJnS2Pvf68oMWAoMQTrgulEBipOfOhCDkAMsswFaokHlA8T"
    "x6aWAUozIqlHdiSyGDOaeYxYzEPGMHcwItEAk4EKfhUBAAA="))


def isoforms(rng):
    exons = [draw(rng, rng.randrange(40, 120)) for _ in range(7)]
    found = {f"t{i}": "".join(exon for exon in exons if rng.random() < 0.7)[rng.choice([0, 7]):] for i in range(6)}
    found.update({f"common{i}": draw(rng, 50) + exons[6][:38] + draw(rng, 40) for i in range(25)})
    return {**found, "antisense": reverse_complement(exons[1] + exons[2]), "tandem": exons[3] * 2 + "A" * 80,
            "gapped": exons[0] + "N" + exons[5], "short": "ACGT", "empty": ""}


def classes_of(transcripts, fragments, k, strand):
    """`strand` is that of the first read, or None for either."""
    holders = defaultdict(set)
    for name, letters in transcripts.items():
        for at in range(len(letters) - k + 1):
            holders[letters[at:at + k]].add(name)
    classes = Counter()
    for reads in fragments:
        sets = []
        for mate, read in enumerate(reads):
            for kmer in (read.letters[at:at + k] for at in range(len(read.letters) - k + 1)):
                sides = holders[kmer], holders[reverse_complement(kmer)]
                if "N" not in kmer and any(sides):
                    sets.append(sides[0] | sides[1] if strand is None else sides[strand ^ mate])
        classes[" ".join(name for name in transcripts if sets and all(name in own for own in sets))] += 1
    del classes[""]
    return classes


class Quant(Case):
    def quant(self, *arguments, **options):
        self.swathe("quant", "-o", "out", *arguments, **options)
        return self.table()

    def table(self, name="abundance.tsv"):
        header, *rows = self.read(f"out/{name}").decode().splitlines()
        self.assertEqual(header, "target_id\tlength\teff_length\test_counts\ttpm")
        return {row[0]: [float(value) for value in row[1:]] for row in map(str.split, rows)}

    def classes(self, *arguments):
        self.quant("--classes", *arguments)
        rows = [line.split("\t") for line in self.read("out/classes.tsv").decode().splitlines()[1:]]
        return {names: int(count) for count, names in rows}

    def test_worked_example_from_fasta_and_from_format_1(self):
        reads = self.write("reads.fa", fasta({"a": "ACGT", "b": "CGTA", "c": "CGTA", "d": "CGTT"}))
        for source in self.write("t.fa", fasta({"t0": "ACGTAC", "t1": "ACGTTC"})), self.write("t.index", FORMAT_1):
            self.assertEqual(self.classes("-k", 3, "--fr-stranded", source, reads), {"t0 t1": 1, "t0": 2, "t1": 1})
            self.assertAlmostEqual(self.table()["t0"][2], 8 / 3, 2)

    def test_classes_equal_brute_force(self):
        for seed, k, strand in (1, 31, None), (2, 31, 0), (3, 7, 1), (4, 7, None), (5, 33, None):
            rng = random.Random(seed)
            transcripts, pairs = isoforms(rng), []
            for i in range(200):
                letters = rng.choice(list(transcripts.values())[::1 + i % 4])[rng.randrange(100):][:150]
                letters = draw(rng, rng.choice([0, 0, 20, 60])) + (reverse_complement(letters) if i % 2 else letters)
                letters = substitute(letters + "A", *rng.sample(range(len(letters)), min(i % 3, len(letters))))
                pairs.append(pair_from(f"r{i}", letters[:40] + "N" + letters[41:] if i % 7 == 0 else letters, 70))
            flags = ["-k", k] + {None: [], 0: ["--fr-stranded"], 1: ["--rf-stranded"]}[strand]
            files = [self.write("t.fa", fasta(transcripts))] + self.write_pairs(pairs)
            wanted = classes_of(transcripts, pairs, k, strand)
            self.assertGreater(len(wanted), 5)
            self.assertEqual(self.classes(*flags, *files), wanted)
            table, summary = self.table(), json.loads(self.read("out/run_info.json"))
            self.assertEqual([(name, row[0]) for name, row in table.items()],
                             [(name, len(letters)) for name, letters in transcripts.items()])
            self.assertEqual(table["short"][2:] + table["empty"][2:], [0] * 4)
            self.assertEqual((summary["n_processed"], summary["n_pseudoaligned"]), (200, sum(wanted.values())))
            self.assertAlmostEqual(sum(row[2] for row in table.values()), sum(wanted.values()), 2)
            self.assertAlmostEqual(sum(row[3] for row in table.values()), 1e6, -1)
            singles = [pair[:1] for pair in pairs]
            self.assertEqual(self.classes(*flags, *files[:2]), classes_of(transcripts, singles, k, strand))

    def simulate(self):
        """An exon that is shorter than the gap between mates is told mostly by the fragments' lengths."""
        rng = random.Random(7)
        left, exon, right = draw(rng, 400), draw(rng, 60), draw(rng, 400)
        transcripts = {"with": left + exon + right, "without": left + right, "absent": left + draw(rng, 300),
                       "alone": draw(rng, 500)}
        truth, pairs, lengths = {"with": 3000, "without": 1000, "absent": 0, "alone": 500}, [], []
        for name, count in truth.items():
            for _ in range(count):
                lengths.append(round(rng.gauss(220, 12)))
                fragment = transcripts[name][rng.randrange(len(transcripts[name]) - lengths[-1] + 1):][:lengths[-1]]
                pairs.append(pair_from(f"r{len(pairs)}", rng.choice([fragment, reverse_complement(fragment)]), 40))
        files = [self.write("t.fa", fasta(transcripts))] + self.write_pairs(pairs)
        return files, pairs, truth, statistics.mean(lengths)

    def test_abundances_lengths_and_bootstraps(self):
        files, pairs, truth, mean = self.simulate()
        table = self.quant("-b", 40, "-t", 2, "--save-index", "t.index", *files)
        for name, count in truth.items():
            self.assertAlmostEqual(table[name][2], count, delta=40)
            self.assertAlmostEqual(table[name][1], table[name][0] - mean + 1, delta=0.5)
        samples = [self.table(f"bs_abundance_{i}.tsv") for i in range(40)]
        for sample in samples:
            self.assertAlmostEqual(sum(row[2] for row in sample.values()), 4500, 1)
        alone = [sample["alone"][2] for sample in samples]  # binomial, with a deviation of 21.1
        self.assertAlmostEqual(statistics.mean(alone), 500, delta=12)
        self.assertAlmostEqual(statistics.stdev(alone), 21.1, delta=7)
        halves = self.write_pairs(pairs[2000:], "late") + self.write_pairs(pairs[:2000], "early")
        self.assertEqual(self.quant("-b", 2, "-t", 1, "t.index", *halves, env={"SWATHE_SIMD": "scalar"}), table)
        self.assertEqual(self.table("bs_abundance_1.tsv"), samples[1])
        self.assertFalse((self.folder / "out/bs_abundance_2.tsv").exists())
        self.assertEqual(self.quant("-p", "-", self.write("both.fq", fastq(interleave(pairs))),
                                    input=gzip.compress(self.read("t.index"))), table)
        single = self.quant("--single", "-l", 220, "-s", 12, *files)
        for name, count in truth.items():
            self.assertAlmostEqual(single[name][2], 2 * count, delta=300)

    def test_bad_input_is_refused_and_leaves_no_folder(self):
        good, reads = self.write("t.fa", ">a\nACGTAC\n"), self.write("r.fq", fastq([Read("a", "ACGT")]))
        for content, reason in ((">a\nAC\n>a\nGT\n", "two transcripts are named a"), ("", "no transcripts"),
                                (">\nAC\n", "needs a name"), (">a\nMKLE\n", "'L' is not a nucleotide"),
                                (self.read(reads), "FASTQ"), (FORMAT_1[:-1], "cut off"), (FORMAT_1 + b"x", "damaged"),
                                (FORMAT_1[:-9] + b"\xff" + FORMAT_1[-8:], "damaged"),
                                (FORMAT_1[:8] + b"\2" + FORMAT_1[9:], "format 2"),
                                (FORMAT_1[:6] + b"E" + FORMAT_1[7:], "neither FASTA nor")):
            self.assert_refused(["quant", "-o", "new/deep", self.write("bad", content), reads], "bad: ", reason)
        for mates, reason in ((fastq([Read("b", "ACGT")]), "another name"), ("", "goes on"),
                              (fastq([Read("a", "AC!T")]), "'!' is not a nucleotide")):
            self.assert_refused(["quant", "-o", "new", good, reads, self.write("mates.fq", mates)], reason)
        self.assert_refused(["quant", "-o", "new", "-k", 5, self.write("t.index", FORMAT_1), reads], "k = 3")
        self.assert_refused(["quant", "-o", "new", good, reads, reads], "one file, given as both mates")
        self.assert_refused(["quant", "-o", "new", "--single", good, reads, reads], "one file, given for two lanes")
        self.assert_refused(["quant", "-o", "new", "-", "-"], "both be standard input", input=b">a\nACGT\n")
        self.assert_refused(["quant", good, reads], "folder")
        self.assert_refused(["quant", "-o", "new", good], "no reads")
        self.assert_refused(["quant", "--save-index", good, good], "overwrite")
        self.assertEqual(self.quant(good, "/dev/null")["a"][2:], [0, 0])


if __name__ == "__main__":
    unittest.main()
