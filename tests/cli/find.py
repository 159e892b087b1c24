"""swathe find, against brute force."""
import gzip
import random
import re
import unittest

from support import Case, Read, draw, fasta, fastq, reverse_complement, substitute


def awkward_genome(rng):
    """With a repeat, its inverse, low complexity, short and long runs of N, and tiny contigs."""
    repeat = draw(rng, 90)
    return {"one": draw(rng, 300) + repeat + "N" + draw(rng, 200, "AT") + "A" * 50 + "N" * 40 + draw(rng, 150) + "RY",
            "tiny": "ACG", "gap": "N" * 35,
            "two": "NN" + reverse_complement(substitute(repeat, 30, 61)) + draw(rng, 250) + "CA" * 25 + repeat[:50]}


def occurrences(genome, name, pattern, most):
    strands = [(strand, int.from_bytes(letters.replace("N", "?").encode(), "big"))
               for strand, letters in (("+", pattern), ("-", reverse_complement(pattern)))]
    for contig, text in genome.items():
        for run in re.finditer("[ACGT]+", text):
            for begin in range(run.start(), run.end() - len(pattern) + 1):
                window = int.from_bytes(text[begin:begin + len(pattern)].encode(), "big")
                for strand, wanted in strands:
                    mismatches = len(pattern) - (window ^ wanted).to_bytes(len(pattern), "big").count(0)
                    if mismatches <= most:
                        yield contig, begin, begin + len(pattern), name, mismatches, strand


def maximal_matches(genome, name, query, least):
    for strand, own in ("+", query), ("-", reverse_complement(query)):
        own = own.replace("N", "?")
        for contig, text in genome.items():
            for at in range(len(own) - least + 1):
                for hit in re.finditer(f"(?={re.escape(own[at:at + least])})", text):
                    begin, length = hit.start(), least
                    if at and begin and own[at - 1] == text[begin - 1]:
                        continue
                    while at + length < len(own) and own[at + length] == text[begin + length:begin + length + 1]:
                        length += 1
                    first = at if strand == "+" else len(own) - at - length
                    yield contig, begin, begin + length, name, 0, strand, first, first + length


def lines(rows):
    return ["\t".join(map(str, row)) for row in rows]


class Find(Case):
    genome = awkward_genome(random.Random(1))

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.swathe("index", "--sample", 8, "-p", "sparse", "ref.fa")
        rng, joined = random.Random(2), re.sub("[RY]", "N", "".join(cls.genome.values()).replace("N" * 35, ""))
        cls.patterns = {"end": joined[-6:] + reverse_complement(joined[-6:]), "palindrome/1": "ACGT", "none": "N" * 9}
        for i, length in enumerate([1, 2, 2, 3, 3, 4, 5, 31, 32, 33, 64, 65, 90] + list(range(6, 30))):
            begin = rng.randrange(len(joined) - length)
            letters = substitute(joined[begin:begin + length], *rng.sample(range(length), min(i % 4, length - 1)))
            cls.patterns[f"p{i}"] = reverse_complement(letters) if i % 3 else letters
        cls.write("patterns.fa", fasta(cls.patterns))
        cls.near = [row for item in cls.patterns.items() for row in occurrences(cls.genome, *item, 5)]

    def find(self, *arguments, prefix="ref.fa", queries="patterns.fa", **options):
        return self.swathe("find", prefix, queries, *arguments, **options).stdout.decode().splitlines()

    def test_places_and_counts_equal_brute_force(self):
        for most in 0, 1, 2, 3, 5:
            wanted = [row for row in self.near if row[4] <= most]
            names = [row[3] for row in wanted]
            for prefix in "ref.fa", "sparse":
                self.assert_same_lines(self.find("--mismatches", most, prefix=prefix), lines(wanted))
            self.assertEqual(self.find("--mismatches", most, "--count"),
                             ["#pattern\tcount"] + [f"{name}\t{names.count(name)}" for name in self.patterns])

    def test_every_short_word_is_counted_right(self):
        words = ["".join("ACGT"[i >> 2 * at & 3] for at in range(size)) for size in (1, 2, 3) for i in range(4 ** size)]
        text = " ".join(self.genome.values())
        text += " " + reverse_complement(text)
        self.write("words.fa", fasta({word: word for word in words}))
        self.assertEqual(self.find("--count", queries="words.fa")[1:],
                         [f"{word}\t{len(re.findall(f'(?={word})', text))}" for word in words])

    def test_crowded_patterns_can_be_left_out(self):
        for most in 0, 1:
            rows = [row for row in self.near if row[4] <= most]
            names = [row[3] for row in rows]
            rare = {name for name in self.patterns if names.count(name) <= 2}
            self.assertEqual(self.find("--mismatches", most, "-m", 2),
                             lines(row for row in rows if row[3] in rare))

    def test_maximal_matches_equal_brute_force(self):
        one = self.genome["one"]
        queries = {"a": substitute(one[250:460], 20, 100) + "N" + reverse_complement(self.genome["two"]), "empty": "",
                   "b": one[560:700].replace("N" * 40, "") + "A" * 40}
        self.write("queries.fa", fasta(queries))
        for least in 4, 9, 20, 45:
            wanted = [row for item in queries.items() for row in maximal_matches(self.genome, *item, least)]
            wanted.sort(key=lambda row: (row[3], row[6], list(self.genome).index(row[0]), row[1], row[5], row[2]))
            self.assertGreater(len(wanted), 2)
            self.assert_same_lines(self.find("--mems", "--min-length", least, queries="queries.fa"), lines(wanted))

    def test_tandem_repeats_have_the_same_maximal_matches(self):
        """Their seeds have so many hits that those which go on from the seed before are skipped."""
        rng = random.Random(3)
        genome = {"a": "A" * 300, "b": "A" * 200 + "R" + "A" * 150 + draw(rng, 30) + "CAG" * 350 + "T" * 100,
                  "c": "T" * 90 + "N" * 40 + "T" * 120 + "AGC" * 20, "d": "GCA" * 30 + "A" * 25}
        self.index(genome, "tandem.fa")
        query = "A" * 45 + "N" + "T" * 30 + "CAG" * 14 + "T" + "TGC" * 12
        self.write("query.fa", fasta({"q": query}))
        for least in 7, 20:
            self.assertEqual(sorted(self.find("--mems", "--min-length", least, prefix="tandem.fa", queries="query.fa")),
                             sorted(lines(maximal_matches(genome, "q", query, least))))

    def test_more_output_than_a_block_holds_stays_in_order(self):
        names = [f"{i}{'x' * 240}" for i in range(2)]
        reads = [Read(names[i // 4096], "A" if i % 4096 < 190 else "N") for i in range(8192)]
        self.write("many.fq", fastq(reads))
        done = self.shell("$SWATHE find -t 2 ref.fa many.fq | cut -f 4 | uniq -c")
        each = str(190 * len(re.findall("[AT]", "".join(self.genome.values()))))
        self.assertEqual(done.stdout.decode().split(), [each, names[0], each, names[1]])
        self.assert_failed(self.swathe("find", "-t", 2, "-o", "/dev/full", "ref.fa", "many.fq", check=False), "space")

    def test_the_form_of_the_file_and_the_tier_change_nothing(self):
        text = fasta({name: letters.lower().replace("t", "u") for name, letters in self.patterns.items()})
        untidy = gzip.compress(text.replace("\n", "\r\n\r\n").encode())
        self.assertEqual(self.find("--mismatches=1", queries="-", input=untidy, env={"SWATHE_SIMD": "scalar"}),
                         self.find("--mismatches=1"))
        self.assertEqual(self.find(queries="/dev/null"), [])
        self.assertIn("no sequences", self.swathe("find", "ref.fa", "/dev/null").stderr)

    def test_bad_input_is_refused(self):
        for text, *phrases in (("@a\nACGT\n+\nIIII\n@b\nAC-T\n+\nIIII\n", "record 2 (b)", "'-' is not a nucleotide"),
                               ("@a\nACGT\n+\nII\x01I\n", "not a quality"), ("@a\nACGT\n", "cut off")):
            self.assert_refused(["find", "-o", "out.bed", "ref.fa", self.write("bad.fq", text)], "bad.fq", *phrases)
        self.assert_refused(["find", "--mems", "--mismatches=1", "ref.fa", "patterns.fa"], "mismatches")
        for victim in "patterns.fa", "ref.fa", "ref.fa.swathe":
            self.assert_refused(["find", "-o", victim, "ref.fa", "patterns.fa"], "overwrite")


if __name__ == "__main__":
    unittest.main()
