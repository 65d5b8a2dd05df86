"""Packs an unpacked release as a wheel.

The arguments are the release's folder, which holds its own Java, and the folder for the wheel.
"""

import base64
import hashlib
import platform
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# PyPI's usual limit on a file.
MAX_BYTES = 100_000_000

LAUNCHER = '''"""Starts the Grainline that this package holds."""

import os
import sys
from pathlib import Path


def main() -> None:
    launcher = Path(__file__).parent / "release" / "grainline"
    os.execvp("bash", ["bash", str(launcher), *sys.argv[1:]])
'''


def tag() -> str:
    """The oldest system that the Java and DuckDB in it run on."""
    if sys.platform == "darwin":
        return f"py3-none-macosx_11_0_{platform.machine()}"
    return f"py3-none-manylinux_2_28_{platform.machine()}"


def contents(release: Path, version: str) -> Iterator[tuple[str, bytes, int]]:
    for file in sorted(path for path in release.rglob("*") if path.is_file()):
        name = f"grainline/release/{file.relative_to(release).as_posix()}"
        yield name, file.read_bytes(), file.stat().st_mode
    info = f"grainline-{version}.dist-info"
    texts = {
        "grainline/__init__.py": LAUNCHER,
        f"{info}/entry_points.txt": "[console_scripts]\ngrainline = grainline:main\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nGenerator: grainline\n"
        f"Root-Is-Purelib: false\nTag: {tag()}\n",
        f"{info}/METADATA": f"Metadata-Version: 2.4\nName: grainline\nVersion: {version}\n"
        "Summary: A context layer for data agents\nRequires-Python: >=3.9\n"
        "Description-Content-Type: text/markdown\n\n"
        + (release / "README.md").read_text(encoding="utf-8"),
    }
    for name, text in texts.items():
        yield name, text.encode(), stat.S_IFREG | 0o644


def main() -> None:
    release, out = map(Path, sys.argv[1:])
    version = release.name.removeprefix("grainline-")
    path = out / f"grainline-{version}-{tag()}.whl"
    listing = f"grainline-{version}.dist-info/RECORD"
    record = [f"{listing},,"]
    with ZipFile(path, "w", ZIP_DEFLATED) as wheel:
        for name, data, mode in contents(release, version):
            entry = ZipInfo(name)
            entry.external_attr = (mode | stat.S_IWUSR) << 16
            wheel.writestr(entry, data, ZIP_DEFLATED, 9)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
            record.append(f'"{name}",sha256={digest.decode()},{len(data)}')
        wheel.writestr(listing, "\n".join(record) + "\n")
    if path.stat().st_size > MAX_BYTES:
        sys.exit(f"{path} has {path.stat().st_size:,} bytes, and may have {MAX_BYTES:,}")
    print(path)


if __name__ == "__main__":
    main()
