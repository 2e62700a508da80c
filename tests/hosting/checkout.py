"""The project as a host gets it."""

import io
import subprocess
import zipfile

from tests.support.needs import program
from tests.support.site import ROOT

AWKWARD_NAME = "Club Łódź & co (1)"


def zip_download():
    """As Git for Windows would write it, were it allowed to change line endings."""
    command = [program("git"), "-c", "core.autocrlf=true", "archive", "--format=zip", "HEAD"]
    return zipfile.ZipFile(io.BytesIO(subprocess.check_output(command, cwd=ROOT)))


def unpacked(parent):
    folder = parent / AWKWARD_NAME
    with zip_download() as download:
        download.extractall(folder)
        for entry in download.infolist():
            if mode := entry.external_attr >> 16:
                (folder / entry.filename).chmod(mode)
    return folder
