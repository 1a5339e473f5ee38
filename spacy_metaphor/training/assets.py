"""Fetches and checks a project's assets. `spacy project assets` exits 0 on a bad or missing one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from weasel.util import download_file, get_checksum, load_project_config

from ..errors import InputError, MetaphorError
from ..tables import replacing


def _fault(path: Path, checksum: str | None) -> str | None:
    if not path.exists():
        return "it is missing"
    if not (any(path.iterdir()) if path.is_dir() else path.stat().st_size):
        return "it is empty"
    if checksum and (found := get_checksum(path)) != checksum.lower():
        return f"its MD5 is {found}, not {checksum}"
    return None


def _provide(path: Path, url: str | None, checksum: str | None) -> str | None:
    """Download a missing asset, and say what is wrong. A file that is there is never replaced."""
    if path.exists() or not url:
        return _fault(path, checksum)
    try:
        with replacing(path) as draft:
            download_file(url, draft)
            if fault := _fault(draft, checksum):
                raise MetaphorError(fault)
    except Exception as error:  # Each kind of URL has its own library, with its own errors.
        reason = str(error).partition("\n")[0] or type(error).__name__
        return f"it is missing, and the download failed: {reason}"
    return None


def _select(project: Path, wanted: Sequence[Path]) -> list[dict[str, Any]]:
    if not (project / "project.yml").is_file():
        raise InputError(project.resolve(), None, "this folder has no project.yml")
    assets = load_project_config(project).get("assets", [])
    chosen: dict[str, Any] = {}
    for path in wanted or [Path()]:
        found = {
            asset["dest"]: asset
            for asset in assets
            if Path(asset["dest"]) == path
            or (path in Path(asset["dest"]).parents and not asset.get("extra"))
        }
        if not found:
            raise InputError(project / "project.yml", None, f"it lists no asset at {path}")
        chosen |= found
    return list(chosen.values())


def check_assets(project: Path, wanted: Sequence[Path] = ()) -> int:
    """Make sure of the assets at or under the `wanted` paths, or of all, and count them.

    An asset marked `extra` counts only when it is named itself.
    """
    assets, problems = _select(project, wanted), []
    for asset in assets:
        path, url = project / asset["dest"], asset.get("url")
        if fault := _provide(path, url, asset.get("checksum")):
            lines = [f"{asset['dest']}: {fault}.", asset.get("description")]
            lines += [url and f"Get it from {url}", f"Put it at {path.resolve()}"]
            problems.append("\n  ".join(filter(None, lines)))
    if problems:
        raise MetaphorError("Some assets are not ready.\n" + "\n".join(problems))
    return len(assets)
