"""Reads, however they were saved or sent, give the records of the clean file."""
import gzip
import os
import threading
import unittest

from support import (PAIRED, UNMAPPED, Case, Read, bgzf, fastq, interleave, pair_from, reverse_complement,
                     varied_genome, varied_pairs)


def wrap(text, width=37):
    return "".join(text[at:at + width] + "\n" for at in range(0, len(text), width))


class Inputs(Case):
    genome = varied_genome()

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.pairs = varied_pairs(cls.genome, 5000)
        cls.files = cls.write_pairs(cls.pairs)
        cls.clean = cls.map(*cls.files).lines

    def assert_as_clean(self, save):
        """`save` turns one mate's reads, and which mate that is, into a file's content."""
        files = [self.write(f"saved_{mate}.txt", save([pair[mate] for pair in self.pairs], mate)) for mate in (0, 1)]
        self.assert_same_lines(self.map(*files).lines, self.clean)

    def test_gzip(self):
        self.assert_as_clean(lambda reads, _: gzip.compress(fastq(reads).encode(), 1))

    def test_gzip_members_cut_anywhere(self):
        def save(reads, _):
            text = fastq(reads).encode()
            return b"".join(gzip.compress(piece, 1) for piece in (text[:1], b"", text[1:70001], text[70001:], b""))
        self.assert_as_clean(save)

    def test_bgzf_beside_plain(self):
        self.assert_as_clean(lambda reads, mate: fastq(reads) if mate else bgzf(fastq(reads).encode()))

    def test_bgzf_files_joined_to_each_other_and_to_gzip(self):
        def save(reads, mate):
            head, tail = fastq(reads[:900]).encode(), fastq(reads[900:]).encode()
            return bgzf(head) + (gzip.compress(tail, 1) if mate else bgzf(tail))
        self.assert_as_clean(save)

    def test_line_ends(self):
        self.assert_as_clean(lambda reads, mate: "\ufeff" + fastq(reads).replace("\n", "\r\n") + "\r\n" * 3 * mate)
        self.assert_as_clean(lambda reads, mate: fastq(reads) + "\n\n" if mate else fastq(reads)[:-1])

    def test_wrapped_lines_and_named_separators(self):
        self.assert_as_clean(lambda reads, _: "".join(
            f"@{read.name} a comment\n{wrap(read.letters)}+{read.name}\n{wrap(read.qualities)}" for read in reads))

    def test_lower_case_and_dots(self):
        self.assert_as_clean(lambda reads, _: fastq(
            read._replace(letters=read.letters.lower().replace("n", ".")) for read in reads))

    def test_mate_numbers(self):
        for mark in "/.":
            self.assert_as_clean(lambda reads, mate: fastq(
                read._replace(name=f"{read.name}{mark}{mate + 1}") for read in reads))

    def test_dotted_numbers_stay_on_single_reads(self):
        reads = [Read(name, self.genome["one"][:80]) for name in ("SRR1.1", "SRR1.2")]
        records = self.map_reads(reads, "-p").records
        self.assertEqual([(r.name, r.flag) for r in records], [("SRR1.1", 0), ("SRR1.2", 0)])

    def test_interleaved_ignores_a_second_file(self):
        both = fastq(interleave(self.pairs)).encode()
        self.assert_same_lines(self.map("-p", "-K", "1", "/dev/stdin", "absent.fq", input=both).lines, self.clean)

    def test_orphans_among_pairs(self):
        templates = [pair[:1] if i % 7 == 0 else pair for i, pair in enumerate(self.pairs)]
        for options in ([], ["-K", "1"]):
            got = [(r.name, bool(r.flag & PAIRED)) for r in self.map_pairs(templates, *options).primaries]
            self.assert_same_lines(got, [(read.name, len(reads) == 2) for reads in templates for read in reads])

    def test_process_substitution(self):
        self.shell('"$SWATHE" map -o piped.sam ref.fa <(gzip -1 <r_1.fq) <(cat r_2.fq)')
        self.assert_same_lines(self.view("piped.sam").lines, self.clean)

    def test_two_pipes_with_one_writer(self):
        def feed(stride):
            with open(self.folder / "second", "w") as second, open(self.folder / "first", "w") as first:
                for at in range(0, len(self.pairs), stride):
                    for mate, pipe in ((1, second), (0, first)):
                        pipe.write(fastq(pair[mate] for pair in self.pairs[at:at + stride]))
                        pipe.flush()
        for name in ("first", "second"):
            os.mkfifo(self.folder / name)
        for stride in (1, len(self.pairs)):
            writer = threading.Thread(target=feed, args=[stride], daemon=True)
            writer.start()
            self.assert_same_lines(self.map("first", "second").lines, self.clean)
            writer.join()

    def test_qualities_that_start_like_a_header(self):
        reads = [Read(name, self.genome["one"][:50], first + "I" * 49) for name, first in zip("abc", "@+>")]
        self.assertEqual([(r.name, r.letters, r.qualities) for r in self.map_reads(reads).records], reads)

    def test_fasta_reads_have_no_qualities(self):
        letters = self.genome["one"][500:600]
        records = self.map("-", input=f">a\n{wrap(letters)}>b\n{reverse_complement(letters)}".encode()).records
        self.assertEqual([(r.position, r.letters, r.qualities) for r in records], [(501, letters, "*")] * 2)

    def test_an_empty_read_is_kept_and_counted(self):
        files = self.write_pairs([(Read("a", ""), Read("a", self.genome["one"][:90]))], "empty")
        self.assertIn("1 reads have no bases", self.swathe("map", "-o", "empty.bam", "ref.fa", *files).stderr)
        empty, mate = self.view("empty.bam").records
        self.assertEqual((empty.flag & UNMAPPED, empty.letters, empty.qualities), (UNMAPPED, "*", "*"))
        self.assertEqual((mate.position, mate.cigar), (1, "90M"))

    def test_ambiguous_letters_never_match(self):
        letters = self.genome["one"][100:140] + "RN" + self.genome["one"][142:200]
        reads = [Read("a", letters), Read("b", reverse_complement(letters)), Read("c", "N" * 90)]
        records = self.map_reads(reads).records
        self.assertEqual([(r.letters, r.tags["NM"]) for r in records[:2]], [(letters, 2)] * 2)
        self.assertEqual((records[2].flag, records[2].letters), (UNMAPPED, "N" * 90))

    def test_mixed_lengths(self):
        contig = self.genome["one"]
        odd = (Read("odd", contig[2000:12000]), pair_from("odd", contig[2000:12100], 35)[1])
        records = self.map_pairs(self.pairs + [odd]).records[-2:]
        self.assertEqual([(r.position, r.cigar) for r in records], [(2001, "10000M"), (12066, "35M")])

    def test_phred_64_is_pointed_out_and_left_alone(self):
        for qualities, warned in (("B" * 10 + "h" * 40, True), ("I" * 50, False), ("#" + "h" * 49, False)):
            done = self.swathe("map", "ref.fa", "-",
                               input=fastq([Read("a", self.genome["one"][:50], qualities)]).encode())
            self.assertEqual("Phred+64" in done.stderr, warned)
            self.assertIn(qualities.encode(), done.stdout)

    def test_no_reads(self):
        for content in (b"", b"\n\n", gzip.compress(b""), bgzf(b"")):
            self.assertIn("has no reads", self.swathe("map", "-o", "none.bam", "ref.fa", "-", input=content).stderr)
            self.execute("samtools", "quickcheck", "none.bam")
            self.assertEqual(self.view("none.bam").lines, [])


if __name__ == "__main__":
    unittest.main()
