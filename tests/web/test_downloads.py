import pytest

from tracker.web.downloads import download


@pytest.mark.parametrize(
    ("filename", "header"),
    [
        ("Spring League.csv", 'filename="Spring-League.csv"'),
        ('../a"\r\nSet-Cookie: b.csv', 'filename="a-Set-Cookie-b.csv"'),
        ("=<>.png", 'filename="download.png"'),
        ("Zoë.csv", "filename=\"Zoe.csv\"; filename*=utf-8''Zo%C3%AB.csv"),
        ("Ж.csv", "filename=\"download.csv\"; filename*=utf-8''%D0%96.csv"),
    ],
)
def test_any_text_makes_a_safe_file_name(filename, header):
    assert download(b"", filename, "text/csv")["Content-Disposition"] == f"attachment; {header}"
