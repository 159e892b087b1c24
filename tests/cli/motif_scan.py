"""swathe motif scan."""
import gzip
import itertools
import math
import random
import re
import unittest

from support import Case, draw, fasta, reverse_complement

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
WORKED = [[.6, .1, .1, .2], [.1, .7, .1, .1], [.2, .1, .6, .1], [.1, .1, .1, .7]]
JASPAR = ">M1 alias\nA [ 6 1 2 1 ]\nC [ 1 7 1 1 ]\nG [ 1 1 6 1 ]\nT [ 2 1 1 7 ]\n"


def meme(matrices, letters="ACGT", background=None):
    text = f"MEME version 4\n\nALPHABET= {letters}\n\n"
    if background:
        text += "Background letter frequencies\n" + " ".join(f"{a} {p}" for a, p in zip(letters, background)) + "\n\n"
    for name, columns in matrices.items():
        text += f"MOTIF {name}\nletter-probability matrix: alength= {len(letters)} w= {len(columns)} nsites= 10\n"
        text += "".join(" ".join(map(str, column)) + "\n" for column in columns)
    return text


def random_shares(rng, count, power):
    weights = [0.01 + rng.random() ** power for _ in range(count)]
    return [weight / sum(weights) for weight in weights]


def strands_of(text, letters):
    return [("+", text), ("-", reverse_complement(text))][:1 + (letters == "ACGT")]


def listed_pvalues(columns, background):
    """Of every word, by scores in thousandths of a bit, from 10 sites and 0.1 pseudocounts."""
    scores = [{a: round(1000 * math.log2((10 * f + 0.1 * p) / 10.1 / p))
               for (a, p), f in zip(background.items(), column)} for column in columns]
    words = map("".join, itertools.product(background, repeat=len(columns)))
    ranked = sorted((-sum(map(dict.get, scores, word)), word) for word in words)
    pvalues, total = {}, 0
    for _, tied in itertools.groupby(ranked, lambda pair: pair[0]):
        tied = [word for _, word in tied]
        total += sum(math.prod(map(background.get, word)) for word in tied)
        pvalues.update(dict.fromkeys(tied, total))
    return pvalues


def random_pattern(rng, letters):
    elements = [rng.choice(["x", draw(rng, 1, letters), f"[{draw(rng, 2, letters)}]", f"{{{draw(rng, 1, letters)}}}"]) +
                rng.choice(["", "", "(2)", "(1,3)"] + ["(0,2)"] * (i > 0)) for i in range(rng.randint(1, 5))]
    return "-".join(elements) + rng.choice(["", "", ">"])


class Scan(Case):
    def hits(self, motifs, sequences, *options, **how):
        given = [self.write("motifs", motifs)] if motifs else []
        done = self.swathe("motif", "scan", *options, *given, self.write("in.fa", fasta(sequences)), **how)
        return [line.split("\t") for line in done.stdout.decode().splitlines()[1:]]

    def test_worked_example(self):
        hits = self.hits(meme({"M1": WORKED}), {"x": "TCACGTAA"}, "--pvalue=1", "--one-strand", "--pseudocounts=0")
        self.assertEqual([hit[6] for hit in hits], ["-0.480", "-5.288", "5.497", "-5.288", "-4.288"])
        self.assertEqual(hits[2], ["M1", "x", "3", "6", "+", "ACGT", "5.497", "3.91e-03", "."])

    def test_pvalues_are_those_of_listing_every_word(self):
        rng = random.Random(1)
        for letters, width, background in ("ACGT", 7, [.3, .2, .2, .3]), (AMINO_ACIDS, 3, random_shares(rng, 20, 1)):
            columns = [random_shares(rng, len(letters), 3) for _ in range(width)]
            pvalues = listed_pvalues(columns, dict(zip(letters, background)))
            ambiguous = "N" if letters == "ACGT" else "X"
            sequences = {f"s{i}": draw(rng, rng.randrange(300), letters * 9 + ambiguous) for i in range(40)}
            windows = [(name, str(at + 1), *window) for name, text in sequences.items() for at in range(len(text))
                       for window in strands_of(text[at:at + width], letters)]
            motifs = meme({"m": columns}, letters, background)
            for most, how in (0.002, {}), (0.2, {}), (0.2, {"SWATHE_SIMD": "scalar"}):
                hits = self.hits(motifs, sequences, "--pvalue", most, env=how)
                self.assert_same_lines([(hit[1], hit[2], hit[4], hit[5]) for hit in hits],
                                       [window for window in windows if pvalues.get(window[3], 1) <= most])
                self.assertLess(max(abs(float(hit[7]) / pvalues[hit[5]] - 1) for hit in hits), 0.006)

    def test_hits_where_a_long_sequence_is_cut(self):
        word = "GATTACAGGCTTAGC"
        sequences = {"long": (word + "ac") * 12000, "next": word}
        exact = meme({"m": [[int(a == b) for b in "ACGT"] for a in word]})
        wanted = [("long", str(17 * i + 1)) for i in range(12000)] + [("next", "1")]
        for motifs, option in (exact, "--pseudocounts=0"), (None, f"--pattern={reverse_complement(word)}"):
            self.assert_same_lines([tuple(hit[1:3]) for hit in self.hits(motifs, sequences, option, "-t3")], wanted)
        ends = self.hits(None, sequences, "--one-strand", "--pattern=<N", "--pattern=N>")
        self.assertEqual([hit[2] for hit in ends], ["1", "204000", "1", "15"])

    def test_hits_too_many_to_hold_come_in_order(self):
        lengths = {"one": 3000, "two": 1700}
        self.write("in.fa", fasta({name: "A" * length for name, length in lengths.items()}))
        wanted = [f"{base}(1,30)\t{name}\t{at + 1}\t{at + size}\t{strand}\t{base * size}\t."
                  for name, length in lengths.items() for at in range(length) for base, strand in ("A+", "T-")
                  for size in range(1, min(30, length - at) + 1)]
        done = self.swathe("motif", "scan", "--type=dna", "--pattern=A(1,30)", "--pattern=T(1,30)", "in.fa")
        self.assertTrue(sorted(done.stdout.decode().splitlines()[1:]) == sorted(wanted))
        starts = [int(start) for start in re.findall(rb"\tone\t(\d+)", done.stdout)]
        self.assertTrue(starts == sorted(starts))

    def test_files_as_people_save_them(self):
        def found(motifs):
            return [hit[1:8] for hit in self.hits(motifs, {"x": "TCACGTAAacguNACGA"}, "--pvalue=0.02")]

        minimal, bare = meme({"M1 alias": WORKED}), re.sub(r"[ACGT] \[| \]", "", JASPAR)
        wanted = found(minimal)
        self.assertEqual(len(wanted), 5)
        figures = "alias\twidth =  4  sites = 10\nlog-odds matrix: alength= 4 w= 1\n 1 -2 3 4\n---"
        full = "****\nMEME - Motif discovery tool\n****\n" + minimal.replace("alias", figures) + "----\nTime 1 secs.\n"
        for motifs in (JASPAR, bare, bare.partition("\n")[2], JASPAR.replace(" ", "\t").lower(), full,
                       "\ufeff" + JASPAR.replace("\n", "\r\n\r\n"), gzip.compress(minimal.encode()),
                       minimal.replace("alength= 4 w= 4 nsites= 10", "nsites = 10").replace("ALPHABET= ACGT", ""),
                       "\n".join(JASPAR.splitlines()[i] for i in (0, 4, 2, 1, 3))):
            self.assertEqual(found(motifs), wanted, motifs)
        for motifs in JASPAR, full:
            self.assertEqual(self.hits(motifs, {"x": "ACGT"}, "--pvalue=0.01")[0][::8], ["M1", "alias"])

    def test_a_motif_too_short_to_hit_is_named(self):
        done = self.swathe("motif", "scan", self.write("motifs", JASPAR), "-", input=b">x\nACGT\n")
        self.assertRegex(done.stderr, "warning: .*too short.*M1")

    def test_patterns_match_as_regular_expressions_do(self):
        worked = {"yes": "CAAVLAAAK", "no": "CAAVLAAAG", "nor": "CAVLAAAK"}
        self.assertEqual([hit[1:6] for hit in self.hits(None, worked, "--pattern=[CL]-x(2,5)-V-[LIM]-x(3)-{GP}")],
                         [["yes", "1", "9", "+", "CAAVLAAAK"]])
        rng = random.Random(2)
        for letters in "DEFL", "ACGT":
            sequences = {f"s{i}": draw(rng, rng.randrange(1, 50), letters) for i in range(12)}
            patterns, wanted = sorted({random_pattern(rng, letters) for _ in range(25)}), set()
            strands = [(name, *strand) for name, text in sequences.items() for strand in strands_of(text, letters)]
            for pattern, (name, strand, own) in itertools.product(patterns, strands):
                expression = re.compile(pattern.replace("{", "[^").translate(str.maketrans("x}()", ".]{}", "->")))
                for begin in range(len(own)):
                    for end in [len(own)] if pattern[-1] == ">" else range(begin + 1, min(begin + 15, len(own)) + 1):
                        if expression.fullmatch(own, begin, end):
                            start = begin if strand == "+" else len(own) - end
                            wanted.add((pattern, name, str(start + 1), strand, own[begin:end]))
            hits = self.hits(None, sequences, *(f"--pattern={pattern}" for pattern in patterns))
            self.assert_same_lines(sorted((*hit[:3], *hit[4:6]) for hit in hits), sorted(wanted))

    def test_a_file_of_patterns(self):
        prosite = ("CC   notes\n//\nID   START; PATTERN.\nAC   PS1;\nPA   <M-x(0,3)-\nPA   [ST].\n//\n"
                   "ID   PROFILE; MATRIX.\nAC   PS2;\n//\nID   END; PATTERN.\nAC   PS3;\nPA   L-[L>].\n//\n")
        self.assertEqual([(hit[0], *hit[5:]) for hit in self.hits(prosite, {"x": "MSTASKKLL"})],
                         [("PS1", "MSTAS", "START"), ("PS3", "LL", "END"), ("PS3", "L", "END")])

    def test_bad_input(self):
        good, dna = meme({"M1": WORKED}), self.write("dna.fa", ">x\n" + "ACGT" * 20 + "\n")
        proteins = self.write("proteins.fa", f">p\n{AMINO_ACIDS}\n")
        for motifs, *phrases in ((good.replace("0.7 0.1 0.1", "0.9 0.1 0.1"), "bad: line 8", "add up to 1.2"),
                                 (good[:-16], "line 9", "M1 has 3 rows"), (good[:-5], "line 10", "found 3"),
                                 (good + "1 0 0 0\n", "has 5 rows"), (good + "MOTIF M2\n", "M2 has no"),
                                 (good.replace("0.6", "-0.6"), "line 7"), (good.replace("ACGT", "01"), "alphabet 01"),
                                 (meme({"M1": WORKED}, background=[.5] * 4), "line 6", "add up to 2"),
                                 (JASPAR[:-3], "line 5", "counts for T"), (JASPAR[:-14], "after 3 of its 4"),
                                 (JASPAR.replace("1 7 1 1", "1 7 1"), "line 3", "expected 4"),
                                 (JASPAR.replace("G [", "C ["), "second row"), (">x\nACGTACGT\n", "line 2"),
                                 ("ID   X; PATTERN.\nPA   A-C\n", "cut short"), ("", "no motifs")):
            self.assert_refused(["motif", "scan", "-o", "out", self.write("bad", motifs), dna], *phrases)
        self.write("good", good)
        self.write("odd.fa", ">x\nACGT\n>y\nAC1T\n")
        self.write("protein.meme", meme({"p": [[.05] * 20]}, AMINO_ACIDS))
        for arguments, *phrases in ((["good", proteins], "proteins.fa: record 1 (p)", "looks like protein"),
                                    (["protein.meme", dna], "looks like DNA"), ([dna], "either"),
                                    (["--pattern=A-[CD", proteins], "position 6"), (["--pattern=L-E", dna], "are DNA"),
                                    (["good", "odd.fa"], "record 2 (y)", "position 3"),
                                    (["good", self.write("empty.fa", "")], "no sequences")):
            self.assert_refused(["motif", "scan", "-o", "out", *arguments], *phrases)


if __name__ == "__main__":
    unittest.main()
