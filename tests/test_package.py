"""The package as a whole: its layers, its wheel, and its notebook."""

import ast
import os
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient
from support import ROOT, python

SOURCE = ROOT / "src" / "unposed"


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]


@pytest.mark.parametrize(
    ("imported", "allowed"),
    [
        ("kedro", {"pipelines"}),
        ("av", {"video"}),
        ("unposed.template", {"template", "jobs", "pipelines"}),
        ("unposed.biposelets", {"biposelets", "jobs", "pipelines"}),
        ("unposed.jobs", {"jobs", "pipelines", "api.py", "cli.py"}),
    ],
)
def test_imports_point_one_way(imported, allowed):
    users = {
        path.relative_to(SOURCE).parts[0]
        for path in SOURCE.rglob("*.py")
        if any(f"{name}.".startswith(f"{imported}.") for name in imports(path))
    }
    assert users == allowed


def test_training_needs_neither_kedro_nor_pyav():
    blocked = "import sys; sys.modules.update(av=None, kedro=None, dvc=None, typer=None, charset_normalizer=None)"
    result = python("-c", f"{blocked}; import unposed.jobs.training, unposed.biposelets.recipe; unposed.load_model()")
    assert result.returncode == 0, result.stderr


def test_a_first_prediction_does_without_pandas(clip, tmp_path):
    blocked = "import sys; sys.modules.update(pandas=None); from unposed.cli import run; run()"
    result = python("-c", blocked, "predict", clip, "--out", tmp_path, "--angles")
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "report.html").exists()


def test_a_built_wheel_predicts_outside_the_checkout(clip, tmp_path):
    built = python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    assert {str(path.relative_to(SOURCE.parent)) for path in SOURCE.rglob("*.yml")} <= packed
    weights = [tmp_path / "site/unposed" / model / "weights.safetensors" for model in ("starter", "large")]
    assert max(path.stat().st_size for path in weights) < 10e6
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "HF_HUB_OFFLINE": "1"}
    result = python("-m", "unposed", "predict", clip, "--out", "out", cwd=tmp_path, env=environment)
    assert result.returncode == 0, result.stderr
    assert len((tmp_path / "out/walk.csv").read_text().splitlines()) == 21


def test_the_notebook_runs_and_finds_its_figure(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / "tour.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("print(scores['pdj'])"))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert float(notebook.cells[-1].outputs[0].text) > 85
    assert (
        sum("image/png" in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])) == 2
    )
