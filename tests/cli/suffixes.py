"""swathe bwt and swathe repeats, against worked examples and brute force."""
import random
import re
import unittest
from collections import defaultdict

from support import Case, draw, fasta, reverse_complement, substitute

# The transform and the suffix array with $ last, then with $ first; and the tree's inner nodes.
WORKED = {
    "BANANA": ("BNN$AAA", "1 3 5 0 2 4 6", "ANNB$AA", "6 5 3 1 0 4 2", "A ANA NA"),
    "HOOHOO": ("$OOHHOO", "0 3 2 1 4 5 6", "OO$OOHH", "6 3 0 5 2 4 1", "HOO O OO"),
    "malamalama": ("mmllmaa$aaa", "1 5 3 7 9 2 6 0 4 8 10", "ammmllaaaa$", "10 9 5 1 7 3 6 2 8 4 0",
                   "a ama alama lama ma malama"),
}


class Transform(Case):
    def bwt(self, text, *arguments):
        return self.swathe("bwt", *arguments, input=text).stdout

    def test_worked_examples(self):
        for text, answers in WORKED.items():
            for order, (transform, suffixes) in (["--sentinel", "last"], answers[:2]), ([], answers[2:4]):
                self.assertEqual(self.bwt(text.encode() + b"\r\n", *order).decode(), transform + "\n")
                self.assertEqual(self.bwt(text.encode(), "--suffix-array", *order).decode().split(), suffixes.split())
                self.assertEqual(self.bwt(transform.encode(), "--inverse", *order).decode(), text + "\n")

    def test_a_byte_order_mark_is_not_text(self):
        self.assertEqual(self.bwt("BANANA\r\n".encode("utf-8-sig")), b"ANNB$AA\n")
        self.assertEqual(self.bwt("ANNB$AA".encode("utf-8-sig"), "--inverse"), b"BANANA\n")
        self.assert_refused(["bwt"], "byte order mark", input=b"z\xbba\xbfb\xef")

    def test_any_text_comes_back(self):
        for text in b"\n", b"two\r\nlines\r\n", b"a\n\n\n", b" spaces \x00!\xff \n", b"\rz\na\n":
            self.assertEqual(self.bwt(self.bwt(text), "--inverse"), text)
        for text in b"", b"$5\n", random.Random(1).randbytes(20000):
            self.assertEqual(self.bwt(self.bwt(text, "--binary"), "--binary", "--inverse"), text)

    def test_bad_input_is_refused(self):
        self.assert_refused(["bwt"], "standard input", "byte 2 is '$'", input=b"a$b")
        self.assert_refused(["bwt"], "CR", input=b"a\rz")
        for text, reason in (b"ANNBAA", "one '$'"), (b"A$$", "one '$'"), (b"A$A", "no text has this transform"):
            self.assert_refused(["bwt", "--inverse", "-o", "out"], reason, input=text)
        self.assert_refused(["bwt", "--inverse", "--binary"], "past the last", input=b"9\nab")


def substrings(sequences, both_strands):
    """Each substring without N, with its places and the letters around them; None stands for an end."""
    found = defaultdict(list)
    for name, given in sequences.items():
        for strand, text in [("+", given), ("-", reverse_complement(given))][:1 + both_strands]:
            padded = [None] + [letter if letter != "N" else None for letter in text] + [None]
            for begin in range(len(text)):
                for end in range(begin + 1, (text + "N").index("N", begin) + 1):
                    place = name, begin if strand == "+" else len(text) - end, strand
                    found[text[begin:end]].append((place, padded[begin], padded[end + 1]))
    return found


def is_maximal(places):
    return len(places) > 1 and all(None in side or len(side) > 1 for side in ({p[i] for p in places} for i in (1, 2)))


def family(seed):
    rng = random.Random(seed)
    core = draw(rng, 24, "ACGT" if seed % 2 else "AT")
    return {name: draw(rng, 6) + rng.choice([core, reverse_complement(core), substitute(core, rng.randrange(24))]) +
            rng.choice(["N", "", "NN"]) + core[rng.randrange(24):] + draw(rng, rng.randrange(4)) for name in "abcd"}


class Repeats(Case):
    def rows(self, *arguments):
        lines = self.swathe("repeats", *arguments).stdout.decode().splitlines()
        self.assertEqual(lines[0][0], "#")
        return [tuple(int(field) if field.isdigit() else field for field in line.split("\t")) for line in lines[1:]]

    def strings(self, *arguments):
        found, rows = defaultdict(list), self.rows(*arguments)
        for _, length, count, *place, letters in rows:
            found[letters].append(tuple(place))
            self.assertEqual(length, len(letters))
        self.assertEqual([row[2] for row in rows], [len(found[row[6]]) for row in rows])
        return found

    @staticmethod
    def listed(strings):
        """Of a string and its reverse complement, the one whose first place is on the forward strand."""
        places = {word: sorted(place for place, *_ in around) for word, around in strings.items()}
        return {word: own for word, own in places.items() if own[0][2] == "+"}

    def test_everything_equals_brute_force(self):
        for seed in range(8):
            sequences, both = family(seed), seed % 4 > 1
            first, rest = (dict(list(sequences.items())[part]) for part in (slice(2), slice(2, None)))
            files = [self.write(name, fasta(part)) for name, part in (("all", sequences), ("1", first), ("2", rest))]
            flags, every, reference = ["--both-strands"] * both, substrings(sequences, both), substrings(first, False)
            self.assertEqual(self.strings(files[0], "--min-length", 3, *flags),
                             self.listed({w: p for w, p in every.items() if len(w) >= 3 and is_maximal(p)}))
            in_all = {w: p for w, p in every.items() if {place[0] for place, *_ in p} == set(sequences)}
            in_both = {w: reference[w] + p for w, p in substrings(rest, both).items() if w in reference}
            for operands, common in (files[:1], in_all), (files[1:], in_both):
                longest = max(map(len, common))
                self.assertEqual(self.strings("--common", *operands, *flags),
                                 self.listed({w: p for w, p in common.items() if len(w) == longest}))
            wanted = [(*places[0][0][:2], *other[0][:2], len(word), other[0][2])
                      for word, places in in_both.items() if len(word) >= 3 and len(reference[word]) == 1
                      for other in places[1:] if is_maximal([places[0], other])
                      and sum(rival[0][::2] == other[0][::2] for rival in places[1:]) == 1]
            self.assertTrue(wanted)
            self.assertCountEqual(self.rows("--unique", "--min-length", 3, *files[1:], *flags), wanted)

    def test_the_drawn_tree_has_the_worked_nodes(self):
        for text, answers in WORKED.items():
            dot = self.swathe("repeats", "--dot", self.write("text.fa", fasta({"t": text}))).stdout.decode()
            paths = {"n0": ""}
            for parent, child, label in re.findall(r'(n\d+) -> (n\d+) \[label="(.+)"', dot):
                paths[child] = paths[parent] + label
            self.assertCountEqual([path for path in paths.values() if path and path[-1] != "$"],
                                  answers[4].upper().split())
            leaves = re.findall(r'(n\d+) \[shape=box, label="(\d+)"', dot)
            self.assertEqual([offset for _, offset in leaves], answers[3].split())
            self.assertEqual([paths[leaf] for leaf, _ in leaves], [text.upper()[int(at):] + "$" for _, at in leaves])
        self.assertEqual(self.strings("text.fa", "--min-length", 1)["MALAMA"], [("t", 0, "+"), ("t", 4, "+")])

    def test_labels_stay_text(self):
        dot = self.swathe("repeats", "--dot", self.write("odd.fa", '>a"b\nx\\&\n>c\nx\n')).stdout.decode()
        self.assertIn(r'label="\\&amp;$"', dot)
        self.assertIn(r'label="a\"b:0"', dot)

    def test_bad_input_is_refused(self):
        dna = self.write("dna.fa", fasta({"a": "ACGT" * 300}))
        self.assert_refused(["repeats", "--dot", dna], "too many to draw")
        self.assert_refused(["repeats", "--unique", "-o", "out", dna], "another sequence")
        self.assert_refused(["repeats", "--common", dna], "two or more")
        self.assert_refused(["repeats", dna, self.write("gap.fa", ">x\nAC\n>y\nA-C\n")], "gap.fa: record 2 (y)", "'-'")
        self.assert_refused(["repeats", "--both-strands", self.write("protein.fa", ">p\nMKLVW\n")], "only DNA")
        self.assert_refused(["repeats", "/dev/null"], "no sequences")
        self.assert_refused(["repeats", "-o", dna, dna], "overwrite")


if __name__ == "__main__":
    unittest.main()
