"""Runs the examples of the docs and of --help, on the inputs of scripts/make-example.

If EMULATED names a command, such as another architecture's swathe under qemu, that must write the same.
"""
import gzip
import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from support import PATIENCE, SWATHE, Case

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# `swathe bench` measures this machine, and has tests of its own.
USES_SWATHE = re.compile(r"(^|[|;&] *)swathe (?!bench)")


def examples_of_page(path):
    blocks = re.findall(r"^```sh\n(.*?)^```", path.read_text(), re.MULTILINE | re.DOTALL)
    return [block for block in blocks if any(USES_SWATHE.search(line) for line in block.splitlines())]


def examples_of_help(*command):
    text = subprocess.run([SWATHE, *command, "--help"], check=True, stdout=subprocess.PIPE, text=True).stdout
    if "Commands:" not in text:
        return {" ".join(command): re.search(r"^Example:\s*(.*)", text, re.MULTILINE)[1]}
    members = re.findall(r"^  (\w+)", text.partition("Commands:\n")[2].partition("\n\n")[0], re.MULTILINE)
    return {name: example for member in members for name, example in examples_of_help(*command, member).items()}


class Examples(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        subprocess.run([sys.executable, ROOT / "scripts/make-example", cls.folder / "inputs"], check=True)
        subprocess.run([SWATHE, "index", "-v1", cls.folder / "inputs/ref.fa"], check=True)

    def files_after(self, script, program):
        work = self.folder / "work"
        shutil.rmtree(work, ignore_errors=True)
        shutil.copytree(self.folder / "inputs", work)
        function = f'swathe() ( exec {program} "$@" )\n'
        done = subprocess.run(["bash", "-euo", "pipefail", "-c", function + script], cwd=work, capture_output=True,
                              stdin=subprocess.DEVNULL, timeout=5 * PATIENCE)
        self.assertEqual(done.returncode, 0, done.stderr.decode()[-500:])
        (work / "standard output").write_bytes(done.stdout)
        # Compressed bytes, and so the offsets in a BAM's index, differ between architectures.
        return {path.name: gzip.decompress(path.read_bytes()) if path.suffix == ".bam" else path.read_bytes()
                for path in work.rglob("*") if path.is_file() and path.suffix != ".bai"}

    def check(self, name, script):
        with self.subTest(name):
            files = self.files_after(script, f"-a swathe {shlex.quote(SWATHE)}")
            if "EMULATED" in os.environ:
                emulated = self.files_after(script, os.environ["EMULATED"])
                self.assertEqual([name for name in files if files[name] != emulated[name]], [])

    def test_the_docs(self):
        pages = {path.name: examples_of_page(path) for path in PAGES}
        self.assertGreater(sum(map(len, pages.values())), 5)
        for name, blocks in pages.items():
            if blocks:
                self.check(name, "".join(blocks))

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
                path = page.parent / (target or page.name)
                self.assertTrue(path.exists(), f"{page.name}: {target}")
                headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
                self.assertIn(anchor, ["", *(re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings)])

    def test_help(self):
        examples = examples_of_help()
        self.assertIn("map", examples)
        for name, example in examples.items():
            self.assertIn(f"swathe {name}", example)
            if USES_SWATHE.search(example):
                self.check(name, example)


if __name__ == "__main__":
    unittest.main()
