from importlib import metadata


def release() -> str:
    try:
        return metadata.version("mib-tracker")
    except metadata.PackageNotFoundError:
        return "unknown (not installed)"
