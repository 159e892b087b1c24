"""The program in docs/align-api.md, built as $EXAMPLE against the shared library, prints what that page says."""
import os
import pathlib
import subprocess
import unittest


class Example(unittest.TestCase):
    def test_prints_what_the_page_says(self):
        page = (pathlib.Path(__file__).parents[2] / "docs" / "align-api.md").read_text()
        expected = page.split("```text\n")[1].split("```")[0]
        self.assertEqual(subprocess.check_output(os.environ["EXAMPLE"], text=True), expected)


if __name__ == "__main__":
    unittest.main()
