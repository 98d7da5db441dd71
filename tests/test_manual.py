import re
import shlex
import shutil
from pathlib import Path

import pytest

from core.cli.app import COMMANDS
from core.features.catalogue import FEATURE_SETS
from core.learning.catalogue import CLASSIFIERS, SELECTORS
from tests.core.io.made_files import ramp, write_series

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def commands_of(page):
    return [
        shlex.split(line, comments=True)[1:] for block in blocks(page, "sh") for line in block.splitlines()
    ]


@pytest.mark.parametrize("page", sorted(filter(commands_of, PAGES)))
def test_the_documented_commands_run(page, cli, tmp_path, monkeypatch, write_study):
    monkeypatch.chdir(tmp_path)
    write_series(tmp_path / "study", ramp(3, 8, 8))
    shutil.make_archive("study", "zip", "study")
    for seed, site in enumerate(["site-a", "site-b"]):
        write_study(tmp_path / site, seed=seed)
    for arguments in commands_of(page):
        status, _, said = cli(*arguments)
        assert status == 0, (arguments, said)


def test_the_documented_recipe_runs(cli, cohort_folder, tmp_path):
    (tmp_path / "own.toml").write_text(*blocks("docs/recipes.md", "toml"))
    status, out, _ = cli("evaluate", cohort_folder, "--recipe", tmp_path / "own.toml")
    assert status == 0 and "80 images" in out


def test_everything_that_users_can_name_is_in_the_manual():
    assert {arguments[0] for arguments in commands_of("docs/commands.md")} == set(COMMANDS)
    for page, declared in ("recipes", [*FEATURE_SETS, *SELECTORS]), ("classifiers", CLASSIFIERS):
        assert [each.name for each in declared if f"`{each.name}`" not in PAGES[f"docs/{page}.md"]] == []


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[page])
    assert [target for target in targets if not (ROOT / page).parent.joinpath(target).exists()] == []
