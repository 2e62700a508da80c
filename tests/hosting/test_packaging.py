"""Each way of installing the project, run from another folder. No Docker engine is needed."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.needs import program
from tests.support.site import ROOT, Site, clean_environment


def locked(file):
    lines = (ROOT / file).read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    return {(pin.name, str(pin.specifier).removeprefix("==")) for pin in pins}


def test_the_lock_files_hold_what_the_project_asks_for():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    asked = {
        "requirements.txt": project["dependencies"],
        "requirements-dev.txt": project["optional-dependencies"]["dev"],
    }
    for file, requirements in asked.items():
        for requirement in map(Requirement, requirements):
            versions = [
                version for name, version in locked(file) if name == canonicalize_name(requirement.name)
            ]
            assert list(requirement.specifier.filter(versions)), f"{requirement}: run `make lock`"
    assert locked("requirements.txt") <= locked("requirements-dev.txt")


@pytest.fixture
def fresh(tmp_path):
    """Runs commands in a new virtual environment, in a folder away from the checkout."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    env = clean_environment(PATH=f"{tmp_path / 'venv/bin'}{os.pathsep}{os.environ['PATH']}")

    def run(*command, cwd=tmp_path):
        return subprocess.run(command, cwd=cwd, env=env, check=True)

    return run


def installed_site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Site(tmp_path / "data", program=[tmp_path / "venv/bin/mib"], env={"PYTHONPATH": ""})


def assert_serves_whole_pages(site):
    with site.client() as client:
        links = [re.sub(r"https?://[^/]+", "", link) for link in site.run("demo").split()]
        assert links
        for path in ["/", "/rules/", *links]:
            page = client.get(path, follow_redirects=True)
            assert page.status_code == 200, path
            files = re.findall(r'"(/static/[^"]+)"', page.text)
            assert files
            assert {client.get(file).status_code for file in files} == {200}


@pytest.mark.packaging
def test_a_wheel_serves_from_another_folder(tmp_path, fresh, monkeypatch):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT], check=True)
    fresh("pip", "install", "--quiet", *tmp_path.glob("dist/*.whl"))
    with installed_site(tmp_path, monkeypatch) as site:
        assert_serves_whole_pages(site)


@pytest.mark.packaging
def test_a_git_url_serves_from_another_folder(tmp_path, fresh, monkeypatch):
    subprocess.run([program("git"), "clone", "--quiet", "--bare", ROOT, tmp_path / "mib.git"], check=True)
    fresh("pip", "install", "--quiet", f"git+{(tmp_path / 'mib.git').as_uri()}")
    with installed_site(tmp_path, monkeypatch) as site:
        assert_serves_whole_pages(site)


@pytest.mark.packaging
def test_the_images_own_commands_install_start_and_check_the_site(tmp_path, fresh, monkeypatch):
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    steps = [line.split(maxsplit=1) for line in text.splitlines() if line.strip()]
    source = tmp_path / "src"
    source.mkdir()
    for instruction, rest in steps:
        if instruction == "COPY":
            *names, target = rest.split()
            for name in names:
                (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / target)
        elif instruction == "RUN" and rest.startswith("pip "):
            fresh(*shlex.split(rest), cwd=source)
    shutil.rmtree(source)

    last = dict(steps)
    assert last["USER"] not in {"0", "root"}
    site = installed_site(tmp_path, monkeypatch)
    site.env["MIB_URL"] = "https://mib.example.org"
    name, *site.serve = json.loads(last["CMD"])
    site.program = [tmp_path / "venv/bin" / name]
    health_check = json.loads(last["HEALTHCHECK"].partition("CMD")[2].replace("8000", str(site.port)))
    with site:
        assert_serves_whole_pages(site)
        fresh(*health_check)
    with pytest.raises(subprocess.CalledProcessError):
        fresh(*health_check)


@pytest.mark.packaging
def test_the_compose_file_is_valid_and_has_no_default_secret(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    example = (ROOT / ".env.example").read_text()

    def config(dotenv):
        (tmp_path / ".env").write_text(dotenv)
        command = [program("docker-compose"), "--profile", "https", "config"]
        return subprocess.run(command, cwd=tmp_path, env=clean_environment(), capture_output=True, text=True)

    untouched = config(example)
    assert untouched.returncode != 0
    assert "set POSTGRES_PASSWORD" in untouched.stderr

    filled = config(example.replace("PASSWORD=", "PASSWORD=a/b@c").replace("#MIB", "MIB"))
    assert filled.returncode == 0, filled.stderr
    compose = yaml.safe_load(filled.stdout)
    assert set(compose["services"]) == {"app", "db", "caddy"}
    assert set(compose["volumes"]) == {"app-data", "db-data", "caddy-data"}
    assert compose["services"]["app"]["environment"]["PGPASSWORD"] == "a/b@c"
    assert "ports" not in compose["services"]["db"]
