"""Labels are joined by id, however the table was saved."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.io import writers
from tests.io.checks import read_one
from tests.io.test_untidy import HABITS
from tests.io.writers import save, tsv
from tumortype.cohort import Cohort
from tumortype.errors import InputError
from tumortype.io.labels import label_cohort, read_labels
from tumortype.scale import Scale

TABLE = pd.DataFrame(
    {"class": ["b", "a", "b", "a"], "months": [1.5, 20.25, 3.0, 7.5]},
    index=pd.Index(["s4", "s3", "s2", "s1"], name="sample"),
)


def cohort_of(*samples):
    return Cohort(np.ones((len(samples), 1)), samples, ("TP53",), Scale.LOG2)


def classes(cohort, labels, target="class", **options):
    part = label_cohort(cohort, labels, target, **options)
    return dict(zip(part.cohort.samples, part.labels.tolist(), strict=True))


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("columns", [1, 2])
def test_a_habit_changes_nothing(habit, columns, tmp_path):
    path = save(tmp_path / "labels.txt", HABITS[habit](tsv(TABLE.iloc[:, :columns])))
    cohort = cohort_of("s1", "s2", "s3", "s4")
    assert classes(cohort, path) == {"s1": "a", "s2": "b", "s3": "a", "s4": "b"}
    if columns == 2:
        assert classes(cohort, path, "months")["s3"] == "20.25"


@pytest.mark.parametrize("kind", ["r", "unnamed", "xlsx", "parquet", "frame", "series", "mapping"])
@pytest.mark.parametrize("columns", [1, 2])
def test_kinds_of_table(kind, columns, tmp_path):
    table, path = TABLE.iloc[:, :columns], tmp_path / "labels"
    write = {
        "r": lambda: save(path, table.to_csv(sep=" ", quoting=2, index_label=False)),
        "unnamed": lambda: save(path, table.rename_axis("").to_csv()),
        "xlsx": lambda: table.to_excel(path, startrow=2, engine="openpyxl") or path,
        "parquet": lambda: table.to_parquet(path) or path,
        "frame": lambda: table,
        "series": lambda: table["class"],
        "mapping": lambda: table["class"].to_dict(),
    }[kind]
    target = "label" if kind == "mapping" else "class"
    assert classes(cohort_of("s1", "s2"), write(), target) == {"s1": "a", "s2": "b"}


@pytest.mark.parametrize(
    ("sample", "known_as"),
    [
        ("X12.B", "12-B"),
        ("Tumour_1", "tumour_1"),
        ("007", "7"),
        ("Ze\u0301", "Z\xe9"),
        ("HBR_1", "/data/HBR_1.bam"),
        ("TCGA.AA.3506.01A.01R.0826.07", "TCGA-AA-3506-01"),
        ("TCGA-AA-3506-01", "TCGA-AA-3506-01A-01R-0826-07"),
        ("TCGA-AA-3506-01A", "tcga-aa-3506"),
    ],
)
def test_spellings_of_an_id(sample, known_as):
    assert classes(cohort_of(sample, "other"), {known_as: "a"}, "label") == {sample: "a"}


def test_a_loose_spelling_that_fits_two_samples_fits_neither():
    assert classes(cohort_of("A-1", "A_1", "B"), {"A.1": "a", "B": "b"}, "label") == {"B": "b"}


def test_a_patients_label_does_not_go_to_normal_tissue():
    cohort = cohort_of("TCGA-AA-0001-01A", "TCGA-AA-0001-11A", "TCGA-AA-0001-01B")
    part = label_cohort(cohort, {"TCGA-AA-0001": "M1"}, "label")
    assert part.cohort.samples == ("TCGA-AA-0001-01A", "TCGA-AA-0001-01B")
    assert set(part.patients) == {"TCGA-AA-0001"}


def test_spellings_of_a_class_are_one_class():
    spellings = ["Récidive", "Récidive", " récidive.", "Re\u0301cidive", "1", "1.0", "1E+00"]
    labels = {f"s{at}": text for at, text in enumerate(spellings)}
    assert (
        list(classes(cohort_of(*labels), labels, "label").values()) == ["Récidive"] * 4 + ["1"] * 3
    )


def test_what_is_left_out_is_counted(caplog):
    table = pd.DataFrame(
        {"class": ["a", "NA", "#DIV/0!", "UNK", "b", "b"], "use": [1, 1, 1, 1, 0, 1]},
        index=list("uvwxyz"),
    )
    with caplog.at_level("INFO", "tumortype"):
        found = classes(cohort_of(*"tuvwxyz"), table, where=["use=1"], ignore=["unk"])
    assert found == {"u": "a", "z": "b"}
    assert "left out 5 of 7 samples" in caplog.text
    assert "2 with a blank or NA class" in caplog.text


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("id,class\nx,a\ny,b\n", {}, r"none of its ids \(x, y\) matches any of the 2 samples"),
        ("id,class\ns1,a\ns1,b\n", {}, r"duplicate rows that disagree on class \(s1: a and b\)"),
        ("id,clas\ns1,a\n", {}, "no column 'class' for --target. It has: clas"),
        ("id,class\ns1,a\n", {"where": ["class=z"]}, "--where class=z fits no sample"),
        ("id,class\ns1,a\ns2,a\ns3,b,c\n", {}, "line 4: 3 cells under a header of 2"),
        ('id,class\ns1,"a\ns2,b\n', {}, "quote"),
        ("id,class\n", {}, "no rows of labels"),
        ("3 2 1\n# a b\na b a\n", {}, "3 labels for 2 samples"),
    ],
)
def test_faults(text, options, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        classes(cohort_of("s1", "s2"), save(tmp_path / "labels.csv", text), **options)


@pytest.mark.parametrize("line", ["ALL AML ALL", "0 1 0", "x y x"])
def test_cls_labels_go_by_position(line, tmp_path):
    path = save(tmp_path / "x.cls", f"3 2 1\n# ALL AML\n{line}\n")
    assert classes(cohort_of("c", "b", "a"), path) == {"c": "ALL", "b": "AML", "a": "ALL"}


def test_ragged_characteristics_go_by_key(logs, tmp_path):
    rows = [["stage: 1", "cms: B", "stage: 3"], ["cms: A", "", "cms: C"]]
    text = writers.series_matrix_text(logs.iloc[:, :3], characteristics=rows)
    path = save(tmp_path / "GSE1_series_matrix.txt", text)
    assert list(classes(read_one(path), None, "cms").values()) == ["A", "B", "C"]
    assert list(classes(read_one(logs), path, "stage").values()) == ["1", "3"]


def test_gdc_clinical_table_joins_through_the_sample_sheet(counts, tmp_path):
    cohort = read_one(writers.gdc_folder(counts, tmp_path))
    found = classes(cohort, tmp_path / "clinical.tsv", "ajcc_pathologic_m")
    assert found == dict(zip(counts.columns, ["M0", "M1"] * 3, strict=True))
    assert set(classes(cohort, None, "sample_type").values()) == {"Primary Tumor"}


def test_cbioportal_patients_join_through_their_samples(tmp_path):
    above = "#Identifier\tOther\n#Identifier\tOther\n#STRING\tSTRING\n#1\t1\n"
    patients = save(tmp_path / "p.txt", f"{above}PATIENT_ID\tCLASS\nP1\ta\nP2\tb\n")
    samples = save(tmp_path / "s.txt", f"{above}PATIENT_ID\tSAMPLE_ID\nP2\ts1\nP1\ts2\n")
    assert classes(cohort_of("s1", "s2"), [patients, samples]) == {"s1": "b", "s2": "a"}


def test_firehose_clinical_table_has_patients_in_columns(tmp_path):
    text = (
        "Hybridization REF\ttcga-aa-0001\ttcga-aa-0002\nComposite Element REF\tvalue\tvalue\n"
        "years_to_birth\t61\tNA\npathology_M_stage\tm0\tm1\n"
    )
    cohort, path = cohort_of("TCGA-AA-0002-01A", "TCGA-AA-0001-01A"), save(tmp_path / "c.txt", text)
    assert list(classes(cohort, path, "pathology_M_stage").values()) == ["m1", "m0"]


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(
    cells=st.lists(
        st.text("ab1 ,;\t\"'é中#", max_size=6).map("x{}y".format), min_size=2, max_size=8
    ),
    delimiter=st.sampled_from("\t,;"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
@example(cells=["x\ty", "x\ty"], delimiter=",", encoding="utf-8")
@example(cells=["x1y", "x1bb中y"], delimiter="\t", encoding="utf-8")
def test_labels_round_trip(cells, delimiter, encoding, tmp_path_factory):
    table = pd.DataFrame({"sample": [f"s{at}" for at in range(len(cells))], "class": cells})
    content = table.to_csv(sep=delimiter, index=False).encode(encoding)
    path = save(tmp_path_factory.getbasetemp() / "round-labels.txt", content)
    assert read_labels(path).to_dict("list") == table.to_dict("list")


def test_a_column_of_samples_is_preferred_to_one_of_their_patients():
    samples = ["TCGA-AA-0001-01A", "TCGA-AA-0002-11A"]
    sheet = pd.DataFrame(
        {"Case ID": [own[:12] for own in samples], "Sample ID": samples, "class": ["a", "b"]}
    )
    assert list(classes(cohort_of(*samples), sheet, "class").values()) == ["a", "b"]


def test_a_named_series_needs_no_target():
    labels = pd.Series(["a", "b"], ["s1", "s2"], name="msi")
    assert classes(cohort_of("s1", "s2"), labels, "label") == {"s1": "a", "s2": "b"}


def test_a_label_to_ignore_that_no_sample_has_is_named(caplog):
    table = pd.DataFrame({"class": ["a", "UNK", "NA"]}, index=list("xyz"))
    classes(cohort_of(*"xyz"), table, ignore=["unk", "NA"])
    assert "fits no sample" not in caplog.text
    classes(cohort_of(*"xyz"), table, ignore=["unknown"])
    assert "--ignore unknown fits no sample. class is UNK, a." in caplog.text
