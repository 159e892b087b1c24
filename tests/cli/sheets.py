"""The workflow's sample sheets, as spreadsheets save them. Running the workflow is left to tests/pipelines."""
import sys
import unittest
from pathlib import Path

from support import Case

sys.path.append(str(Path(__file__).parents[2] / "workflow"))
from sheet import Refusal, read_sheet  # noqa: E402

CLEAN = 'sample,fastq_1,fastq_2\n"a, b",1.fq,2.fq\nc,3.fq,\n"a, b",4.fq,5.fq\n'


class Sheets(Case):
    def samples(self, content):
        for number in range(1, 6):
            self.write(f"{number}.fq", "")
        return [(sample.name,
                 [(lane.name, [str(file.relative_to(self.folder)) for file in lane.files]) for lane in sample.lanes])
                for sample in read_sheet(self.folder / self.write("sheet.csv", content))]

    def test_every_way_of_saving(self):
        wanted = [("a, b", [("1", ["1.fq", "2.fq"]), ("2", ["4.fq", "5.fq"])]), ("c", [("1", ["3.fq"])])]
        for content in (CLEAN, "\ufeff" + CLEAN.replace("\n", "\r\n"), CLEAN.replace("\n", "\r"), CLEAN.rstrip(),
                        "Run 7,,\n\n" + CLEAN.replace("\nc", "\n,,\nc") + ",,\n", CLEAN.replace("\n", ",,\n"),
                        CLEAN.replace("sample,fastq_1,fastq_2", "Sample Name , R1, FASTQ 2"),
                        "note;sample;reads;mates\nx;a, b;1.fq;2.fq\n;c;3.fq\n;a, b ; 4.fq;5.fq",
                        "sample\tfq1\tfq2\na, b\t1.fq\t2.fq\nc\t3.fq\t\na, b\t4.fq\t5.fq\n"):
            self.assertEqual(self.samples(content), wanted, content)

    def test_a_bad_sheet_is_refused_by_row(self):
        for content, reason in ((CLEAN + ",1.fq,", "row 5: it has no sample"),
                                (CLEAN + "d,,1.fq", "row 5: it has no reads"),
                                (CLEAN.replace("3.fq", "9.fq"), "row 3: .*9.fq is not a file"),
                                (CLEAN.replace("5.fq", "./2.fq"), "row 4: .*already given in row 2"),
                                (CLEAN.replace('"a, b",4', "a, b,4"), "row 4: it has more cells"),
                                (CLEAN.replace("fastq_2", "second"), "row 2: column 3"),
                                (CLEAN.replace("\nc,", '\n"c\td",'), "row 3: .*control"),
                                (CLEAN.replace("\nc,", "\nA__b,"), "row 3: .*too alike"),
                                ("sample,r1,lane\na,1.fq,7\na,2.fq,7", "row 3: .*lane 7 twice"),
                                ("sample,r1,reads\n", "row 1: two columns"), ("a,1.fq\n", "names the columns"),
                                ("sample,r1\n", "no samples"), (CLEAN.encode("utf-16"), "UTF-8")):
            with self.assertRaisesRegex(Refusal, "sheet.csv: .*" + reason):
                self.samples(content)


if __name__ == "__main__":
    unittest.main()
