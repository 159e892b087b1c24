"""Odd genomes, reads and options at random: every record must agree with the reference, on any tier.

ROUNDS=N runs more seeds.
"""
import os
import random
import unittest

from support import UNMAPPED, Case, Read, draw, reverse_complement


def draw_genome(rng):
    family, contigs = draw(rng, 300), {}

    def stretch():
        length = rng.choice([3, 40, 200, 1500])
        return rng.choice([draw(rng, length), draw(rng, length), draw(rng, length, "AT"), mutate(rng, family, 0.03),
                           draw(rng, rng.randrange(1, 30)) * rng.randrange(2, 30), "N" * rng.randrange(1, 60), "RY"])

    for number in range(rng.choice([1, 3, 40])):
        contigs[f"c{number}"] = "".join(stretch() for _ in range(rng.choice([1, 2, 12])))
    return contigs


def mutate(rng, letters, rate):
    changed, at = [], 0
    while at < len(letters):
        kind = rng.randrange(8) if rng.random() < rate else -1
        changed.append(letters[at] if kind < 0 else "N" if kind == 0 else "" if kind == 1 else
                       draw(rng, rng.choice([2, 3, 30]) if kind == 2 else 1))
        at += rng.choice([1, 2, 25]) if kind == 1 else 1
    return "".join(changed)


def draw_pairs(rng, genome):
    joined = "".join(genome.values()) * 2  # so that reads cross joins and origins

    def piece(length):
        begin = rng.randrange(len(joined))
        letters = joined[begin:begin + length]
        return reverse_complement(letters) if rng.random() < 0.5 else letters

    def read(name, strand):
        letters = mutate(rng, (strand + "AGATCGGAAGAGCACACGTC")[:rng.choice([9, 20, 33, 64, 100, 100, 151, 700])],
                         rng.choice([0, 0.01, 0.08]))
        return Read(name, letters, draw(rng, len(letters), rng.choice(["I", "#I", "!#5I~"])))

    fragments = [piece(rng.choice([30, 90, 300, 900])) + piece(rng.choice([0, 0, 0, 60])) for _ in range(150)]
    return [(read(f"r{i}", letters), read(f"r{i}", reverse_complement(letters))) for i, letters in enumerate(fragments)]


def draw_options(rng):
    choices = [("-A", 2, 100), ("-B", 0, 1, 900), ("-O", 0, "2,300"), ("-E", "1,4", 200), ("-L", 0, "100,3", 900),
               ("-U", 0, 200), ("-T", 0, 12), ("-k", 8, 40), ("-c", 1, 5), ("-w", 0, 3, 600), ("-h", 0, 50),
               ("-z", 0, 1), ("-I", 300, "50,1,9000"), ("--circular", "c0"), ("-a",), ("-5",), ("-S",), ("-P",)]
    chosen = [choice for choice in choices if rng.random() < 0.15]
    return [word for name, *values in chosen for word in ([name, rng.choice(values)] if values else [name])]


def edits_of(record, contig):
    """NM and MD, from their definitions."""
    count, md, matched, at, offset = 0, "", 0, record.position - 1, 0
    for length, kind in record.operations:
        for i in range(length if kind == "M" else 0):
            if record.letters[offset + i] == contig[at + i] in "ACGT":
                matched += 1
            else:
                count, md, matched = count + 1, md + f"{matched}{contig[at + i]}", 0
        if kind == "D":
            md, matched = md + f"{matched}^{contig[at:at + length]}", 0
        count += length if kind in "ID" else 0
        at += length if kind in "MD" else 0
        offset += length if kind in "MIS" else 0
    return count, md + str(matched)


class Stress(Case):
    def check(self, seed):
        rng = random.Random(seed)
        genome = draw_genome(rng)
        pairs, options = draw_pairs(rng, genome), draw_options(rng)
        self.index(genome)
        self.write("ref.fa.alt", "c1\t0\tc0\t1\t60\t1M\t*\t0\t0\t*\t*\n" if "c1" in genome and seed % 3 == 0 else "")
        sam = self.map_pairs(pairs, *options)
        self.assertEqual(len(sam.primaries), 2 * len(pairs))
        for record in sam.records:
            if record.flag & UNMAPPED:
                continue
            self.assertRegex(record.cigar, r"^([1-9]\d*[SH])?[1-9]\d*M([1-9]\d*[ID][1-9]\d*M)*([1-9]\d*[SH])?$")
            self.assertTrue(1 <= record.position < record.end <= len(genome[record.contig]) + 1, record)
            if record.letters != "*":
                self.assertEqual(len(record.letters), sum(n for n, kind in record.operations if kind in "MIS"))
                wanted = edits_of(record, genome[record.contig])
                self.assertEqual((record.tags["NM"], record.tags["MD"]), wanted, record)
        plain = self.map_pairs(pairs, *options, "-t", 1, env={"SWATHE_SIMD": "scalar"})
        self.assert_same_lines(plain.lines, sam.lines)

    def test_records_are_true_and_repeatable(self):
        for seed in range(int(os.environ.get("ROUNDS", 15))):
            with self.subTest(seed=seed):
                self.check(seed)


if __name__ == "__main__":
    unittest.main()
