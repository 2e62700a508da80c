"""Fills a site with sample data, and downloads all that it exports."""

import io
import json
import subprocess
import sys
import zipfile

from tests.support.site import ROOT

OWNER = {"username": "Sample owner", "password": "only for sample data"}


def fill(site):
    site.python(f"from tests.hosting.sample_data import add; add(*{list(OWNER.values())})")


def sign_in(client):
    client.get("/sign-in/")
    reply = client.post("/sign-in/", data=OWNER | {"csrfmiddlewaretoken": client.cookies["csrftoken"]})
    assert reply.status_code == 302


def paths(site, kind):
    return site.python(f"from tests.hosting.sample_data import {kind}; print(*{kind}())").split()


def download(site, wanted):
    with site.client(follow_redirects=True) as client:
        return {path: client.get(path).raise_for_status().content for path in wanted}


def exports(site):
    """By path. A workbook is given as its parts, less the one that says when it was written."""
    download(site, paths(site, "links"))
    files = download(site, paths(site, "export_paths"))
    for path in [path for path in files if path.endswith(".xlsx")]:
        with zipfile.ZipFile(io.BytesIO(files[path])) as book:
            files[path] = {name: book.read(name) for name in book.namelist() if name != "docProps/core.xml"}
    return files


def score(record):
    return json.loads(
        subprocess.check_output([sys.executable, "-m", "mib", "score", record, "--json"], cwd=ROOT)
    )
