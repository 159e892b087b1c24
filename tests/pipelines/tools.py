"""Real downstream tools accept the output. READS names a folder with ref.fa and pairs of FASTQ files."""
import os
import unittest
from pathlib import Path

from support import DUPLICATE, SWATHE, Case

READS = Path(os.environ["READS"])
SHARE = Path(SWATHE).parents[1] / "share"
MAP = r'map() { "$SWATHE" map -R "@RG\tID:a\tSM:$name\tLB:l\tPL:ILLUMINA" "$@" "$ref" "$reads"_?.fq; }'


def marked(sam):
    return sorted((record.name, record.flag) for record in sam.primaries if record.flag & DUPLICATE)


class Tools(Case):
    def check(self, name):
        environment = {"ref": str(READS / "ref.fa"), "reads": str(READS / name), "name": name}

        def shell(script):
            return self.shell(f"{MAP}\n{script}", env=environment)
        shell('map -Y -o plain.sam; map --sort --mark-duplicates --report "$name"_mqc.json -o final.bam')
        for arguments in ("plain.sam", 'final.bam -R "$ref"'):  # it checks NM only in sorted files
            done = shell(f"PicardCommandLine ValidateSamFile -MODE SUMMARY -I {arguments}")
            self.assertIn(b"No errors found", done.stdout)

        shell("""samblaster --addMateTags --splitterFile split.sam -i plain.sam -o blasted.sam
                 samtools fixmate -m plain.sam - | samtools sort | samtools markdup - theirs.bam""")
        self.assertEqual(len(self.view("blasted.sam").lines), len(self.view("plain.sam").lines))
        self.assertTrue(self.view("split.sam").lines)
        ours = marked(self.view("final.bam"))
        self.assert_same_lines(ours, marked(self.view("theirs.bam")))

        region = "-r 20:10000000-10100000" if name == "na12878" else "-r 20:1000000-3000000"
        counts = [int(shell(f"{caller} | grep -vc '^#'").stdout) for caller in (
            f'bcftools mpileup -Ou -f "$ref" {region} final.bam | bcftools call -mv',
            f'freebayes -f "$ref" {region} final.bam')]
        self.assertGreater(min(counts), 0)

        shell("multiqc --force --cl-config 'no_version_check: true' \"$name\"_mqc.json")
        self.assertIn(f"\n{name}\t", self.read("multiqc_data/multiqc_swathe_table.txt").decode())
        print(f"{name}: {len(ours)} duplicates; {counts[0]} calls by bcftools and {counts[1]} by freebayes")

    def test_reads_with_breakpoints(self):
        self.check("broken")

    @unittest.skipUnless((READS / "na12878_1.fq").exists(), "the real reads are not here")
    def test_real_reads(self):
        self.check("na12878")


class Shells(Case):
    def test_the_man_page(self):
        done = self.execute("man", "--warnings", "-l", SHARE / "man/man1/swathe.1", env={"MANWIDTH": "200"})
        self.assertEqual(done.stderr, "")
        for phrase in (b"swathe merge", b"--mark-duplicates", rb"'@RG\tID:a\tSM:s'"):
            self.assertIn(phrase, done.stdout)

    def test_bash(self):
        for words, wanted in (("me", "merge"), ("mem --mark", "--mark-duplicates"), ("map --format c", "cram")):
            done = self.shell(f"""
                set +e; source {SHARE}/bash-completion/completions/swathe.bash
                COMP_WORDS=(swathe {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                _swathe swathe "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[*]}}" """)
            self.assertEqual(done.stdout.decode().strip(), wanted)

    def test_fish(self):
        script = f"source {SHARE}/fish/vendor_completions.d/swathe.fish; complete -C 'swathe map --mark'"
        self.assertRegex(self.execute("fish", "--no-config", "-c", script).stdout, b"^--mark-duplicates\tflag")

    def test_zsh(self):
        done = self.execute("zsh", "-fc", f"""
            zmodload zsh/zpty; zpty shell zsh -f
            zpty -w shell 'fpath=({SHARE}/zsh/site-functions $fpath); autoload compinit; compinit -uD'
            zpty -w shell $'swathe map --mark\\t--format c\\t\\C-aecho \\C-e; exit'; zpty -r shell""", check=False)
        self.assertIn(b"swathe map --mark-duplicates --format cram\r\n", done.stdout)


if __name__ == "__main__":
    unittest.main()
