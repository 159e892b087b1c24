"""What the tests of the program share: running it, seeded genomes and reads, and reading SAM."""
import os
import random
import re
import struct
import subprocess
import tempfile
import unittest
import zlib
from collections import namedtuple
from pathlib import Path

SWATHE = os.path.abspath(os.environ["SWATHE"])
PATIENCE = 120  # seconds, after which a command counts as hung

PAIRED, PROPER, UNMAPPED, MATE_UNMAPPED, REVERSE, MATE_REVERSE, READ1, READ2 = (1 << bit for bit in range(8))
SECONDARY, QC_FAIL, DUPLICATE, SUPPLEMENTARY = (1 << bit for bit in range(8, 12))

Read = namedtuple("Read", "name letters qualities", defaults=[None])


def draw(rng, length, alphabet="ACGT"):
    return "".join(rng.choices(alphabet, k=length))


def reverse_complement(letters):
    return letters[::-1].translate(str.maketrans("ACGTRYKMBDHVacgt", "TGCAYRMKVHDBtgca"))


def substitute(letters, *offsets):
    """Changes the base at each offset."""
    changed = list(letters)
    for offset in offsets:
        changed[offset] = "CGTA"["ACGT".find(changed[offset])]
    return "".join(changed)


def fasta(contigs):
    return "".join(f">{name}\n" + "".join(letters[at:at + 60] + "\n" for at in range(0, len(letters), 60))
                   for name, letters in contigs.items())


def fastq(reads):
    return "".join(f"@{read.name}\n{read.letters}\n+\n{read.qualities or 'I' * len(read.letters)}\n" for read in reads)


def bgzf(data, block=20000):
    """BGZF as its specification lays it out, with the end marker."""
    packed = b""
    for piece in [data[at:at + block] for at in range(0, len(data), block)] + [b""]:
        deflater = zlib.compressobj(wbits=-15)
        body = deflater.compress(piece) + deflater.flush()
        packed += b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack("<H", len(body) + 25)
        packed += body + struct.pack("<II", zlib.crc32(piece), len(piece))
    return packed


BGZF_END = bgzf(b"")


def pair_from(name, fragment, length=100):
    return Read(name, fragment[:length]), Read(name, reverse_complement(fragment)[:length])


def interleave(pairs):
    return [read for pair in pairs for read in pair]


def varied_genome(seed=1):
    """Three contigs, with an exact repeat, a diverged one, and ambiguous letters."""
    rng = random.Random(seed)
    repeat = draw(rng, 600)
    return {
        "one": draw(rng, 20000) + repeat + draw(rng, 9000) + "N" * 100 + draw(rng, 10000),
        "two": draw(rng, 8000) + repeat + draw(rng, 4000) + "NRY" + draw(rng, 8000),
        "three": draw(rng, 3000) + substitute(repeat, *range(20, 600, 70)) + draw(rng, 3000),
    }


def varied_pairs(genome, count, seed=1, prefix="r"):
    """Pairs with errors, of which some have a gap, a breakpoint, a foreign mate, or are copies of an earlier one."""
    rng = random.Random(seed)
    contigs = list(genome.values())

    def piece(length):
        contig = rng.choices(contigs, [len(contig) for contig in contigs])[0]
        begin = rng.randrange(len(contig) - length)
        letters = contig[begin:begin + length].replace("R", "A").replace("Y", "C")
        return reverse_complement(letters) if rng.random() < 0.5 else letters

    def sequence(read):
        errors = rng.sample(range(len(read.letters)), rng.choice([0, 0, 0, 1, 1, 2, 4]))
        return Read(read.name, substitute(read.letters, *errors), draw(rng, len(read.letters), "#5?FFII"))

    fragments = []
    for _ in range(count):
        fragment, cut, kind = piece(int(rng.gauss(320, 30))), rng.randrange(30, 70), rng.randrange(25)
        fragments.append(fragment[:cut] + fragment[cut + 3:] if kind == 0 else
                         fragment[:cut] + draw(rng, 2) + fragment[cut:] if kind == 1 else
                         piece(cut) + fragment if kind == 2 else
                         draw(rng, 100) + fragment if kind == 3 else
                         piece(150) + piece(150) if kind == 4 else
                         draw(rng, 300) if kind == 5 else
                         rng.choice(fragments) if kind < 9 and fragments else
                         reverse_complement(rng.choice(fragments)) if kind == 9 and fragments else fragment)
    return [tuple(map(sequence, pair_from(f"{prefix}{i}", fragment))) for i, fragment in enumerate(fragments)]


class Record:
    def __init__(self, line):
        fields = line.split("\t")
        self.line = line
        self.name, _, self.contig, _, _, self.cigar, self.mate_contig, _, _, self.letters, self.qualities = fields[:11]
        self.flag, self.position, self.mapq, self.mate_position, self.length = (int(fields[i]) for i in (1, 3, 4, 7, 8))
        self.tags = {tag[:2]: int(tag[5:]) if tag[3] == "i" else tag[5:] for tag in fields[11:]}
        assert len(self.tags) == len(fields) - 11, f"a tag is repeated: {line}"
        self.operations = [(int(length), kind) for length, kind in re.findall(r"(\d+)(\D)", self.cigar)]
        self.end = self.position + sum(length for length, kind in self.operations if kind in "MD")
        self.is_primary = not self.flag & (SECONDARY | SUPPLEMENTARY)

    def __repr__(self):
        return self.line


class Sam:
    def __init__(self, text):
        lines = (text.decode() if isinstance(text, bytes) else text).splitlines()
        self.header = [line for line in lines if line.startswith("@")]
        self.lines = lines[len(self.header):]

    @property
    def records(self):
        return [Record(line) for line in self.lines]

    @property
    def primaries(self):
        return [record for record in self.records if record.is_primary]

    @property
    def fields(self):
        """For comparing records whose tags may be in another order, as CRAM leaves them."""
        return [(record.line.split("\t")[:11], record.tags) for record in self.records]

    def header_lines(self, kind):
        """The lines of a kind, such as "SQ", as dictionaries."""
        lines = [line for line in self.header if line[1:3] == kind]
        return [dict(field.split(":", 1) for field in line.split("\t")[1:]) for line in lines]


class Case(unittest.TestCase):
    """Gives each class a folder, in which commands run and files are named. If the class has a `genome`, it is written
    as ref.fa and indexed."""
    genome = None
    maxDiff = 2000

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        if cls.genome:
            cls.index(cls.genome)

    @classmethod
    def write(cls, name, content):
        (cls.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    @classmethod
    def read(cls, name):
        return (cls.folder / name).read_bytes()

    @classmethod
    def write_pairs(cls, pairs, stem="r"):
        return [cls.write(f"{stem}_{mate + 1}.fq", fastq(pair[mate] for pair in pairs)) for mate in (0, 1)]

    @classmethod
    def execute(cls, *command, env=None, check=True, **options):
        options.setdefault("stdout", subprocess.PIPE)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run([str(word) for word in command], cwd=cls.folder, stderr=subprocess.PIPE, timeout=PATIENCE,
                              env={**os.environ, "SWATHE": SWATHE, **(env or {})}, **options)
        done.stderr = done.stderr.decode(errors="replace")
        if check and done.returncode:
            raise AssertionError(f"{command} ended with status {done.returncode}:\n{done.stderr}")
        return done

    @classmethod
    def swathe(cls, *arguments, **options):
        return cls.execute(SWATHE, *arguments, **options)

    @classmethod
    def shell(cls, script, **options):
        """Runs bash, with the program in $SWATHE."""
        return cls.execute("bash", "-euo", "pipefail", "-c", script, **options)

    @classmethod
    def index(cls, contigs, name="ref.fa"):
        cls.swathe("index", cls.write(name, fasta(contigs)))
        return name

    @classmethod
    def map(cls, *arguments, reference="ref.fa", **options):
        return Sam(cls.swathe("map", reference, *arguments, **options).stdout)

    @classmethod
    def map_reads(cls, reads, *arguments, **options):
        return cls.map("-", *arguments, input=fastq(reads).encode(), **options)

    @classmethod
    def map_pairs(cls, pairs, *arguments, **options):
        return cls.map_reads(interleave(pairs), "-p", *arguments, **options)

    @classmethod
    def view(cls, name, *arguments):
        """Reads a file with samtools, which must never seek a reference on the network."""
        return Sam(cls.execute("samtools", "view", "-h", "--no-PG", name, *arguments, env={"REF_PATH": "none"}).stdout)

    def assert_same_lines(self, got, wanted):
        """Shows just the first difference, where assertEqual would take minutes over long lists."""
        for number, (one, other) in enumerate(zip(got, wanted)):
            self.assertEqual(one, other, f"line {number + 1}")
        self.assertEqual(len(got), len(wanted))

    def assert_failed(self, done, *phrases):
        """The command must have failed with one line that has all the phrases."""
        self.assertIn(done.returncode, (1, 2), done.stderr)
        errors = [line for line in done.stderr.splitlines() if line.startswith("swathe: error: ")]
        self.assertEqual(len(errors), 1, done.stderr)
        self.assertEqual(done.stderr.splitlines()[-1], errors[0])
        for phrase in phrases:
            self.assertIn(phrase, errors[0])

    def assert_refused(self, arguments, *phrases, **options):
        """As assert_failed, and the program must leave no new file behind."""
        before = set(self.folder.rglob("*"))
        self.assert_failed(self.swathe(*arguments, check=False, **options), *phrases)
        self.assertEqual(set(self.folder.rglob("*")), before)
