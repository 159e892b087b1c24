"""Unaligned SAM, BAM and CRAM as input, and several lanes in one run."""
import gzip
import select
import socket
import unittest

from support import BGZF_END, QC_FAIL, Case, bgzf, pair_from, varied_genome, varied_pairs

GENOME = varied_genome()
PAIRS = varied_pairs(GENOME, 4500)
HEADER = "@HD\tVN:1.6\tSO:unsorted\n@RG\tID:x\tSM:s\n@RG\tID:y\tSM:s\n@PG\tID:swathe\tPN:older\n@CO\tkept\n"
TAGS = "RX:Z:AC-GT\tXf:f:0.25\tXb:B:s,-1,300\tXi:i:-70000"


def unaligned(pairs, header=HEADER, tags=TAGS):
    return header + "".join(f"{read.name}\t{flag + QC_FAIL * (i % 9 == 0)}\t*\t0\t0\t*\t*\t0\t0\t{read.letters}\t"
                            f"{read.qualities}\tRG:Z:{'xy'[i % 2]}\t{tags}\n"
                            for i, pair in enumerate(pairs) for flag, read in zip((77, 141), pair))


class Unaligned(Case):
    genome = GENOME

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.files = cls.write_pairs(PAIRS)
        cls.plain = cls.map(*cls.files)
        cls.write("u.sam", unaligned(PAIRS, tags="NM:i:77\tUQ:i:3\t" + TAGS + "\tSA:Z:old"))
        cls.shell("samtools view --no-PG -o u.bam u.sam; samtools view --no-PG -o u.cram u.sam")
        cls.sam = cls.map("u.bam")

    def test_tags_groups_and_failed_checks_are_kept(self):
        wanted = []
        for record in self.plain.records:
            number, rest = int(record.name[1:]), record.line.split("\t", 2)[2]
            flag = record.flag + QC_FAIL * (number % 9 == 0)
            wanted.append(f"{record.name}\t{flag}\t{rest}\tRG:Z:{'xy'[number % 2]}\t{TAGS}")
        self.assert_same_lines(self.sam.lines, wanted)
        self.assertEqual(self.sam.header[4:-1], HEADER.splitlines()[1:])
        self.assertRegex(self.sam.header[-1], "^@PG\tID:swathe.1\tPN:swathe\tPP:swathe\t")

    def test_every_form_gives_the_same(self):
        self.assert_same_lines(self.map("u.sam").lines, self.sam.lines)
        self.assert_same_lines(self.map("-p", "-K", "999", "-", input=self.read("u.bam")).lines, self.sam.lines)
        self.assert_same_lines(self.map("u.cram").fields, self.sam.fields)
        self.swathe("map", "-o", "out.bam", "ref.fa", "u.bam")
        self.assert_same_lines(self.view("out.bam").lines, self.sam.lines)

    def test_a_given_group_replaces_theirs(self):
        sam = self.map("-R", r"@RG\tID:new", "u.bam")
        self.assertEqual((sam.header_lines("RG"), {r.tags["RG"] for r in sam.records}), ([{"ID": "new"}], {"new"}))

    def test_aligned_records_are_mapped_afresh(self):
        for name in ("again.bam", "again.cram"):
            self.swathe("map", "-a", "-o", name, "ref.fa", *self.files)
            self.assert_same_lines(self.map(name).lines, self.plain.lines)

    def test_cram_never_asks_a_server_for_its_reference(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            env = {"REF_PATH": f"http://127.0.0.1:{server.getsockname()[1]}/%s", "no_proxy": "*"}
            self.swathe("map", "-o", "first.cram", "ref.fa", *self.files, env=env)
            self.swathe("map", "-o", "second.cram", "ref.fa", "first.cram", env=env)
            other = self.index({"other": GENOME["one"]}, "other.fa")
            self.assert_failed(self.swathe("map", other, "first.cram", check=False, env=env), "needs a reference")
            self.write("other.fa.fai", self.read("ref.fa.fai"))  # as if the FASTA file had been replaced
            self.swathe("map", "--sort", "-o", "third.cram", other, *self.files, env=env)
            self.assert_same_lines(self.view("third.cram").fields,
                                   self.map("--sort", *self.files, reference=other).fields)
            self.assertEqual(select.select([server], [], [], 0)[0], [])

    def test_read_2_may_come_first(self):
        lines = unaligned(PAIRS).splitlines(True)
        swapped = lines[:5] + [line for pair in zip(lines[6::2], lines[5::2]) for line in pair]
        self.assert_same_lines(self.map(self.write("swapped.sam", "".join(swapped))).lines, self.sam.lines)

    def test_reads_that_failed_checks_are_never_duplicates(self):
        records = self.map("--mark-duplicates", self.write("twice.sam", unaligned(PAIRS[:1] * 3))).records
        self.assertEqual([record.flag >> 9 for record in records], [1, 1, 0, 0, 2, 2])

    def assert_input_refused(self, content, *phrases):
        self.assert_refused(["map", "-o", "never.bam", "ref.fa", self.write("bad", content)], "bad: ", *phrases)

    def test_mates_must_be_together(self):
        self.swathe("map", "--sort", "-o", "sorted.bam", "ref.fa", *self.files)
        self.assert_input_refused(self.read("sorted.bam"), "record 1", "samtools collate")

    def test_damage(self):
        packed, cram = self.read("u.bam"), self.read("u.cram")
        raw = gzip.decompress(packed)
        for content in (packed[:-len(BGZF_END)], packed[:len(packed) // 2], bgzf(raw[:-5]), bgzf(raw[:30]),
                        bgzf(raw[:-1] + b"x"), cram[:len(cram) // 2], cram[:-38], self.read("u.sam")[:-2]):
            self.assert_input_refused(content, "damaged")
        self.assert_input_refused(bgzf(raw.replace(b"AC-GT", b"AC\nGT")), "record 1 (r0)", "RX")
        self.assert_refused(["map", "ref.fa", "-"], "samtools view -u", input=cram)
        self.assert_refused(["map", "ref.fa", "u.bam", self.files[1]], "appears to be BAM")

    def test_each_lane_maps_as_it_would_alone(self):
        contig = GENOME["one"]
        wide = self.write_pairs([pair_from(f"w{i}", contig[i * 50:i * 51 + 2000]) for i in range(200)], "wide")
        lanes = [wide, self.files, ["u.cram"], [self.write("empty.fq", "")]]
        groups = [["-R", rf"@RG\tID:{name}\tSM:s"] for name in ("a", "bb", "c", "d")]
        sam = self.map(*sum(groups, []), *lanes[0], "+", *lanes[1], "+", *lanes[2], "+", *lanes[3])
        self.assert_same_lines(sam.lines,
                               [line for group, lane in zip(groups, lanes) for line in self.map(*group, *lane).lines])
        self.assertEqual([line["ID"] for line in sam.header_lines("RG")], ["a", "bb", "c", "d"])

    def test_lanes_bring_their_own_groups(self):
        more = unaligned(PAIRS[:1], "@RG\tID:x\tSM:s\n@RG\tID:z\tSM:s\n")
        sam = self.map(self.write("more.sam", more), "+", "u.bam")
        self.assertEqual([line["ID"] for line in sam.header_lines("RG")], ["x", "z", "y"])
        self.assert_refused(["map", "ref.fa", "u.bam", "+", self.write("clash.sam", more.replace("SM:s", "SM:t"))],
                            "ID x")
        self.assert_refused(["map", "ref.fa", "u.bam", "+", "-"], "appears to be SAM", input=more.encode())

    def test_lanes_must_be_clear(self):
        for arguments, phrase in (([*self.files, "u.bam"], "put a +"), ([*self.files, "+"], "lane 2 has no file"),
                                  (["u.bam", "+", "./u.bam"], "two lanes"),
                                  ([r"-R@RG\tID:a", r"-R@RG\tID:b", *self.files], "2 times, for 1 lanes")):
            self.assert_refused(["map", "no-index", *arguments], phrase)


if __name__ == "__main__":
    unittest.main()
