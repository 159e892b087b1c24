"""swathe columns."""
import itertools
import math
import random
import re
import unittest
from collections import Counter
from xml.etree import ElementTree

from support import Case, draw, fasta

ACCEPTORS = [pair + "AG" for pair in ["TC", "CC"] * 4 + ["AT", "GT", "TT", "CA"] * 2 + ["AA", "AC", "CT", "GC"]]
PROTEASES = ["CGGSLLNAN--TVLTAAHC", "CGGSLIDNK-GWILTAAHC", "CGGSLIRQG--WVMTAAHC", "CGGSLIREDSSFVLTAAHC"]


def entropy(items):
    return -sum(count / len(items) * math.log2(count / len(items)) for count in Counter(items).values())


class Columns(Case):
    def saved(self, rows, name="in.fa"):
        return self.write(name, fasta({f"r{i}": "".join(row) for i, row in enumerate(rows)}))

    def table(self, rows, *options):
        header, *lines = self.swathe("columns", *options, self.saved(rows)).stdout.decode().splitlines()
        return dict(zip(header[1:].split("\t"), map(list, zip(*(line.split("\t") for line in lines)))))

    def test_worked_examples(self):
        table = self.table(zip("AAAAAACGTT", "ACCCCCCCGT", "----------"))
        self.assertEqual(table["entropy"], ["1.570951", "1.356780", "NA"])
        self.assertEqual(table["relative_entropy"], ["0.429049", "0.643220", "NA"])
        self.assertEqual(table["consensus"], ["A", "C", "-"])
        self.assertEqual(self.table(ACCEPTORS, "--background=.224,.243,.199,.334")["relative_entropy"],
                         ["0.043903", "0.457333", "2.158429", "2.329160"])
        self.assertEqual(self.table(ACCEPTORS, "--format=covariation")["mi"], ["0.244838"] + ["0.000000"] * 5)

    def test_weights_pseudocounts_and_backgrounds(self):
        table = self.table(PROTEASES, "--pseudocounts=20", "--range=6,6")
        self.assertEqual([table[key] for key in ("column", "I", "L", "A")],
                         [["6"], ["0.166667"], ["0.083333"], ["0.041667"]])
        table = self.table([row[:9] + row[11:] for row in PROTEASES], "--weights")
        self.assertEqual([table[letter][7] for letter in "ANQE"], ["0.264706", "0.254902", "0.245098", "0.235294"])
        self.assertAlmostEqual(float(self.table(PROTEASES, "--background=natural")["relative_entropy"][0]),
                               -math.log2(0.01925), places=3)
        self.assertEqual(self.table(["AAAAccGU"], "--background=input")["relative_entropy"][3:],
                         ["1.000000", "2.000000", "2.000000", "3.000000", "3.000000"])

    def test_consensus_and_blocks(self):
        self.assertEqual(self.swathe("columns", "--format=consensus", self.saved(PROTEASES)).stdout,
                         b">consensus\nCGGSLIRADGWVLTAAHC\n")
        self.assertEqual(self.table(PROTEASES, "--format=blocks"),
                         {"start": ["1", "12"], "end": ["9", "19"], "length": ["9", "8"],
                          "consensus": ["CGGSLIRAD", "WVLTAAHC"]})
        self.assertEqual(self.table(PROTEASES, "--format=blocks", "--min-block=8", "--range=3,19")["start"], ["12"])

    def test_covariation_follows_its_definition(self):
        rng = random.Random(1)
        columns = [draw(rng, 60, "DEFKLW-") for _ in range(19)]
        columns.append(columns[2].translate(str.maketrans("DEK", "KRD")))
        information = {}
        for i, j in itertools.combinations(range(20), 2):
            pairs = [pair for pair in zip(columns[i], columns[j]) if "-" not in pair]
            information[i, j] = sum(map(entropy, zip(*pairs))) - entropy(pairs)
        means = [sum(value for pair, value in information.items() if i in pair) / 19 for i in range(20)]
        table = self.table(zip(*columns), "--format=covariation", "-t3")
        self.assertEqual(len(table["mi"]), len(information))
        for first, second, plain, corrected in zip(*table.values()):
            i, j = int(first) - 1, int(second) - 1
            self.assertAlmostEqual(float(plain), information[i, j], places=5)
            self.assertAlmostEqual(float(corrected), information[i, j] - means[i] * means[j] * 20 / sum(means), 5)

    def test_distances_between_profiles(self):
        other = self.saved(zip("ACGT", "CCCC"), "other.fa")
        table = self.table(zip("AAAACCGT", "A" * 8), "--compare", other, "--pseudocounts=0")
        self.assertEqual([table[key] for key in ("kl", "bhattacharyya", "angle")],
                         [["0.250000", "inf"], ["0.043840", "inf"], ["0.293950", "1.570796"]])
        self.assertLess(float(self.table(zip("AAAACCGT", "A" * 8), "--compare", other)["kl"][1]), 5)

    def test_letters_in_the_logo_are_as_tall_as_their_information(self):
        self.table(zip("U" * 10, "AAAAAACGUU", "CCCCC-----"), "--logo=logo.svg")
        letters = [(use.get("{http://www.w3.org/1999/xlink}href")[1],
                    *map(float, re.findall(r"[\d.]+", use.get("transform"))))
                   for use in ElementTree.fromstring(self.read("logo.svg")).iter("{http://www.w3.org/2000/svg}use")]
        self.assertEqual([letter[0] for letter in letters], list("UACGUC"))
        heights = [letter[4] for letter in letters]
        for height, bits in zip(heights, [2, .6 * .429, .1 * .429, .1 * .429, .2 * .429, 1]):
            self.assertAlmostEqual(2 * height / heights[0], bits, delta=0.01)
        self.assertEqual([letter[0] for letter in sorted(letters[1:5], key=lambda letter: letter[6])], list("AUCG"))

    def test_a_long_alignment_is_reported_column_for_column(self):
        rng = random.Random(5)
        rows = [draw(rng, 9000, "ACGT") for _ in range(2)]
        table = self.table([rows[0], *rows], "--range=100,8999", "-t", 3)
        self.assertEqual(table["column"], [str(column) for column in range(100, 9000)])
        self.assertEqual("".join(table["consensus"]), rows[0][99:8999])
        self.assertEqual(self.swathe("columns", "--format=consensus", "in.fa").stdout.split()[1].decode(), rows[0])

    def test_bad_input(self):
        given, other = self.saved(ACCEPTORS), self.saved(["ACG"], "other.fa")
        for options, phrase in (("--range=2,9", "has 1 to 4"), ("--background=.5,.5", "each of ACGT"),
                                ("--background=.5,.5,.5,.5", "adds up to 2"), (f"--compare={other}", "other.fa: its 3"),
                                (f"--logo={given}", "overwrite"), ("--logo=out", "two outputs")):
            self.assert_refused(["columns", "-o", "out", options, given], phrase)
        self.assert_refused(["columns", self.write("bare.fa", ">a\n")], "bare.fa: the alignment has no columns")
        self.assert_refused(["columns", "--format=covariation", self.saved(["ACGT" * 8000])], "at most")
        self.assert_refused(["columns", "--logo=logo.svg", self.saved(["ACGT" * 25001])], "in.fa: a logo may have")


if __name__ == "__main__":
    unittest.main()
