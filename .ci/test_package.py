"""The wheel and the git URL each work once installed, away from the checkout.

Apart from the other tests because it needs a package index. The git URL holds what is committed.
"""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import site as sites

ROOT = Path(__file__).parents[1]


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def wheel(folder):
    uv("build", ROOT, "--out-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_serves_a_search_with_its_files_and_translations(
    package, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    uv("venv", "--python", sys.executable, "installed")
    pins = ("--constraint", ROOT / "requirements.txt")
    uv("pip", "install", "--python", "installed", *pins, package(tmp_path))
    monkeypatch.setattr(sites, "COMMAND", tmp_path / "installed" / "bin" / "searchclust")

    with sites.Site(tmp_path / "home") as site:
        site.serve()
        search = site.finished(site.start_search("苹果", source="examples"))
        page = site.get(search["page"], headers={"Accept-Language": "zh-CN"}).text
        assert search["clusters"][0]["label"] in page and "其他主题" in page

        for html in (page, site.get("/api/docs").text):
            files = re.findall(r'(?:src|href)="(/static/[^"]+)"', html)
            assert files and [file for file in files if not site.get(file).ok] == []
