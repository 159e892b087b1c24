"""swathe motif find."""
import random
import re
import unittest
from collections import defaultdict
from xml.etree import ElementTree

from support import Case, draw, fasta, reverse_complement

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
FIRST, SECOND = "GTCCTACTATGG", "AAGCGTTGC"


def planted(rng, count, length, motifs, changed=0.1, alphabet="ACGT"):
    """Each motif has a part of each sequence to itself. Returns the sequences, and the sites' names and starts."""
    sequences, sites = defaultdict(str), set()
    for name in map(str, range(count)):
        for motif in motifs:
            site = "".join(rng.choice(alphabet.replace(a, "")) if rng.random() < changed else a for a in motif)
            before = rng.randrange(length - len(motif))
            sites.add((name, str(len(sequences[name]) + before + 1)))
            site = reverse_complement(site) if alphabet == "ACGT" and rng.random() < 0.5 else site
            sequences[name] += draw(rng, before, alphabet) + site + draw(rng, length - before - len(site), alphabet)
    return sequences, sites


def either_strand(letters):
    return min(letters, reverse_complement(letters))


def maximal_patterns(sequences, literals, window, support):
    """By the definition: all dense, frequent patterns, less those that one with another letter occurs as often as."""
    found = {}

    def extend(pattern, places):
        offsets = [at for at, letter in enumerate(pattern) if letter != "."]
        if len({name for name, _ in places}) < support or offsets[-1] - offsets[-literals:][0] >= window:
            return
        if len(offsets) >= literals:
            found[pattern] = places
        for gap in range(window - 1):
            by_letter = defaultdict(list)
            for name, at in places:
                by_letter[sequences[name][at + len(pattern) + gap:][:1]].append((name, at))
            for letter in set(by_letter) - {""}:
                extend(pattern + "." * gap + letter, by_letter[letter])

    for first in set("".join(sequences.values())):
        extend(first, [(name, at) for name, text in sequences.items() for at in range(len(text)) if text[at] == first])
    return {pattern: len(places) for pattern, places in found.items()
            if not any(other != pattern and len(found[other]) == len(places) and re.search(pattern, other)
                       for other in found)}


class Find(Case):
    def find(self, sequences, *options, **how):
        return self.swathe("motif", "find", *options, self.write("in.fa", fasta(sequences)), **how).stdout.decode()

    def names(self, sequences, *options):
        return re.findall(r"^MOTIF (\w+)", self.find(sequences, "--shuffles=0", *options), re.M)

    def table(self, name):
        return [line.split("\t") for line in self.read(name).decode().splitlines()[1:]]

    def test_both_methods_recover_a_planted_motif(self):
        for seed in range(3):
            rng = random.Random(seed)
            motif = draw(rng, 12)
            sequences, _ = planted(rng, 100, 300, [motif])
            for method in "em", "gibbs":
                found, = self.names(sequences, "--method", method, "--width=12", "--seed", seed)
                self.assertEqual(either_strand(found), either_strand(motif))

    def test_several_motifs_with_their_widths_and_sites(self):
        sequences, sites = planted(random.Random(1), 40, 40, [FIRST, SECOND], 0.04)
        for options in ("--sites=one", "--sites=any", "--method=gibbs", "--method=gibbs --sites=any",
                        "--method=patterns"):
            names = self.names(sequences, "--motifs=2", "--width=6,14", "--site-table=sites", *options.split())
            self.assertEqual(list(map(either_strand, names)), [either_strand(FIRST), either_strand(SECOND)], options)
            found = self.table("sites")
            right = len({(name, start) for _, name, start, *_ in found} & sites)
            self.assertGreater(right, max(0.85 * len(found), 45 if "patterns" in options else 72), options)
            for _, name, start, end, strand, letters in found:
                own = sequences[name][int(start) - 1:int(end)]
                self.assertEqual(letters, own if strand == "+" else reverse_complement(own))

    def test_any_number_of_sites_in_one_sequence(self):
        sequences, _ = planted(random.Random(2), 1, 100, [FIRST] * 30, 0.04)
        for method in "em", "gibbs":
            text = self.find(sequences, "--sites=any", "--width=12", "--shuffles=0", "--method", method)
            self.assertEqual(either_strand(re.findall(r"MOTIF (\w+)", text)[0]), either_strand(FIRST))
            self.assertIn(int(re.findall(r"nsites= (\d+)", text)[0]), range(27, 37))

    def test_a_motif_too_rare_for_the_sample(self):
        rng = random.Random(3)
        sequences = {**{f"r{i}": draw(rng, 100) for i in range(1500)}, **planted(rng, 30, 100, [FIRST], 0.03)[0]}
        self.assertEqual(either_strand(*self.names(sequences, "--width=12")), either_strand(FIRST))

    def test_proteins_and_one_strand(self):
        sequences, _ = planted(random.Random(4), 20, 60, ["WHDEKCYMNF"], 0.15, AMINO_ACIDS)
        for method in "em", "gibbs", "patterns":
            self.assertEqual(self.names(sequences, "--width=10", "--method", method), ["WHDEKCYMNF"])
        rna, _ = planted(random.Random(5), 20, 40, ["AAGCGUUGC"], 0, "ACGU")
        rna = {name: "nn" + text.lower() for name, text in rna.items()}
        self.assertIn("strands: +\n", self.find(rna, "--one-strand", "--shuffles=0", "--site-table=sites"))
        self.assertEqual({(row[0], row[4]) for row in self.table("sites")}, {(SECOND, "+")})

    def test_significance_repeats_and_the_output_scans(self):
        sequences, _ = planted(random.Random(6), 30, 50, [FIRST])
        options = ["--width=12", "--motifs=2", "--method=gibbs", "--shuffles=5"]
        text = self.find(sequences, *options, "-t3", "--logos=logo")
        self.assertEqual(self.find(sequences, *options, "-t1", env={"SWATHE_SIMD": "scalar"}), text)
        self.assertNotEqual(self.find(sequences, *options, "--seed=2"), text)
        real, noise = map(float, re.findall(r" E= (\S+)", text))
        self.assertTrue(real < 1e-6 and noise > 0.01, text)
        self.assertEqual(ElementTree.fromstring(self.read("logo2.svg"))[0].text, "Sequence logo")
        hits = self.swathe("motif", "scan", "-", "in.fa", input=text.encode()).stdout.decode()
        self.assertGreater(hits.count(re.findall(r"MOTIF (\w+)", text)[0] + "\t"), 24)

    def listed(self, sequences, literals, window, support, *options):
        self.names(sequences, "--method=patterns", "--all-patterns=all", "--width=2,20", f"--literals={literals}",
                   f"--window={window}", f"--support={support}", *options)
        return {pattern: int(occurrences) for pattern, _, occurrences, _ in self.table("all")}

    def test_patterns_are_all_the_maximal_ones(self):
        self.assertEqual(self.listed({"x": "ACDEFLGHILW", "y": "YAMNPQLRSTL"}, 2, 6, 2), {"A....L...L": 2})
        rng = random.Random(7)
        for rules in (2, 2, 2), (2, 4, 3), (3, 4, 2), (3, 6, 3), (4, 6, 2):
            sequences = {name: draw(rng, 16, "DEFL") for name in "wxyz"}
            self.assertEqual(self.listed(sequences, *rules), maximal_patterns(sequences, *rules), rules)
        sequences = {name: draw(rng, 20) for name in "xyz"}
        both = {**sequences, **{name.upper(): reverse_complement(text) for name, text in sequences.items()}}
        wanted = {either_strand(pattern): count for pattern, count in maximal_patterns(both, 4, 5, 2).items()}
        listed = self.listed(sequences, 4, 5, 2, "--sites=any")
        self.assertLessEqual(wanted.items(), listed.items())
        self.assertEqual(set(listed), set(map(either_strand, listed)))

    def test_bad_input(self):
        given = self.write("few.fa", ">x\nACGTTGCA\n>y\nACGNNNNNNNNNNGGA\n")
        for options, phrase in (("--width=9", "few.fa: the sequences are too short"), ("--width=9,8", "must rise"),
                                ("--method=patterns", "no pattern"), ("--support=3", "method of patterns"),
                                ("--method=patterns --window=3", "window"), ("--shuffles=1", "at least 3"),
                                ("--site-table=out", "two outputs"), ("--site-table=few.fa", "overwrite")):
            self.assert_refused(["motif", "find", "-o", "out", *options.split(), given], phrase)
        self.assert_refused(["motif", "find", "--method=patterns", "--sites=any", "--shuffles=0", "--one-strand",
                             self.write("repeat.fa", ">x\n" + "A" * 20000)], "repeat.fa", "too repetitive")
        self.assert_refused(["motif", "find", self.write("empty.fa", "")], "empty.fa")


if __name__ == "__main__":
    unittest.main()
