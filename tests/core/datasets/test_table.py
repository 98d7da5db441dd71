import math

import openpyxl
import pytest

from core.base.errors import UserError
from core.datasets.columns import read_numbers
from core.datasets.grouping import patient_sets
from core.datasets.labels import extra_columns, extra_values, labelled
from core.datasets.opening import open_dataset
from tests.core.io.made_files import ramp, write_series

CLEAN = (
    "image,mask,label,patient,fold,age\nscans/a.png,masks/a.png,glioma,007,1,61.5\nscans/b.png,,none,8,2,40\n"
)


@pytest.fixture
def table(tmp_path):
    for name in ("scans/a.png", "scans/b.png", "masks/a.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    def opened(text):
        (tmp_path / "labels.csv").write_bytes(text.encode())
        return open_dataset([tmp_path])

    return opened


def assert_clean(dataset, root):
    assert [
        (case.image, case.mask, case.label, case.patient, case.fold, list(case.extras.values()))
        for case in dataset.cases
    ] == [
        (root / "scans/a.png", root / "masks/a.png", "glioma", "007", "1", [61.5]),
        (root / "scans/b.png", None, "none", "8", "2", [40]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("61.5", "61,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "My study\nExported today,,\n\n" + CLEAN.replace("\n", "\n,,,,,\n"),
        CLEAN.replace("image,mask,label,patient", "File Name,Mask,DIAGNOSIS,Patient ID"),
        CLEAN.replace("/", "\\"),
        CLEAN.replace("scans/a.png,masks/a.png", "A.PNG,a"),
        CLEAN.replace("007", '="007"').replace(",8,2,", ",8.0,2.0,").replace(",,", ",NA,"),
        "".join(f"{index or ''},{line}\n" for index, line in enumerate(CLEAN.splitlines())),
    ],
)
def test_a_table_as_people_save_it(table, tmp_path, text):
    assert_clean(table(text), tmp_path)


def test_a_workbook_with_a_cover_sheet_and_padded_numbers(table, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the study"])
    sheet = book.create_sheet("Cases")
    sheet.append(CLEAN.splitlines()[0].split(","))
    sheet.append(["scans/a.png", "masks/a.png", "glioma", 7, 1, 61.5])
    sheet.append(["scans/b.png", None, "none", 8, 2.0, 40])
    sheet["D2"].number_format = "000"
    book.save(tmp_path / "study.xlsx")
    assert_clean(open_dataset([tmp_path / "study.xlsx"]), tmp_path)
    sheet.merge_cells("D2:D3")
    book.save(tmp_path / "study.xlsx")
    assert [case.patient for case in open_dataset([tmp_path / "study.xlsx"]).cases] == ["007", "007"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("scans/b.png", "scans/c.png", "row 3: the image 'scans/c.png' is not there"),
        ("masks/a.png", "masks/z.png", "row 2: the mask 'masks/z.png' is not there"),
        ("scans/b.png", "", "row 3: the 'image' is empty"),
        ("none", "", "row 3: the 'label' is empty"),
        ("none", "glioma", "every label is 'glioma'"),
        ("image,", "picture of,", "no column 'image'"),
        ("label,", "outcome,", "'label' column"),
        ("patient", "pateint", "if 'pateint' is meant"),
        ("fold", "Label", "could each be the label"),
        ("glioma", "glioma, low", "row 2 has more cells"),
        (",8,", ",,", "row 3: the 'patient' is empty"),
        (CLEAN, "", "is empty"),
    ],
)
def test_a_fault_names_its_row_or_column(table, old, new, message):
    with pytest.raises(UserError, match=message):
        labelled(table(CLEAN.replace(old, new)))


def test_further_numbers_join_the_features_but_a_gap_is_refused(table):
    dataset = table("image,scan id,age,site,date,size\na,1,61,x,43832,2.5\nb,2,40,y,43833,\n")
    assert extra_columns(dataset) == ["age", "size"]
    assert extra_values(dataset.cases, ["age"]).tolist() == [[61], [40]]
    with pytest.raises(UserError, match="row 3: there is no number in column 'size'"):
        extra_values(dataset.cases, ["size"])


@pytest.mark.parametrize(
    ("cells", "separator", "values"),
    [
        (["1,234.5", "1,500", "0.25"], ",", [1234.5, 1500, 0.25]),
        (["1.234,5", "1.500", "0,25"], ";", [1234.5, 1500, 0.25]),
        (["1\u202f234,5", "12 000", "1'000'000"], ";", [1234.5, 12000, 1e6]),
        (["(12.5)", "3-", "−1", "４２", "1e-3", "1.125"], ",", [-12.5, -3, -1, 42, 0.001, 1.125]),
        (["1,500", "2", "3"], ",", [math.nan, 2, 3]),
        (["1.500", "2", "3"], ";", [math.nan, 2, 3]),
    ],
)
def test_numbers_are_read_as_written_and_never_guessed(cells, separator, values):
    assert read_numbers(cells, separator) == pytest.approx(values, nan_ok=True)


def test_one_class_or_patient_typed_two_ways_is_one(table):
    cases = table("image,label,patient\na,glioma,P 007\nb,Ｇlioma.,p7\na,x,P70\n").cases
    assert cases[0].label == cases[1].label and patient_sets(cases).tolist() == [0, 0, 2]


def test_a_row_may_name_a_series_whose_header_gives_the_patient(table, tmp_path):
    write_series(tmp_path / "one", ramp(2, 4, 4))
    (tmp_path / "bad.nii").write_text("no")
    dataset = table("image,label\none,x\nbad.nii,y\n")
    assert [(case.name, case.patient, len(case.files)) for case in dataset.cases] == [("one", "ID-4711", 2)]
    assert len(dataset.problems) == 1 and "row 3" in dataset.problems[0]


def test_a_further_column_is_found_in_any_letter_case(table):
    assert extra_values(table(CLEAN.replace("age\n", "AGE\n")).cases, ["Age"]).tolist() == [[61.5], [40]]
