"""Copy a folder's PDFs as scans: one picture a page, and no text.

    python benchmarks/scans.py bulletins scans --dpi 200
    kgx extract scans --format jsonl -o scans.jsonl

The copies keep their names, so the labels of the originals score them too. They are cleaner than
paper: `--skew` tilts each page, as a sheet feeder does. Needs Pillow.
"""

import argparse
from pathlib import Path

import pypdfium2
from PIL import Image

from kgx.read import find


def scan(source: Path, target: Path, dpi: int, skew: float) -> int:
    """Write the pages as grey JPEG pictures, and return their number."""
    with pypdfium2.PdfDocument(source) as pdf:
        pages = [
            page.render(scale=dpi / 72, grayscale=True)
            .to_pil()
            .rotate(skew, Image.Resampling.BICUBIC, fillcolor="white")
            for page in pdf
        ]
    target.parent.mkdir(parents=True, exist_ok=True)
    pages[0].save(target, "PDF", save_all=True, append_images=pages[1:], resolution=dpi)
    return len(pages)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path, help="a folder of PDFs")
    parser.add_argument("target", type=Path, help="a new folder for the copies")
    parser.add_argument("--dpi", type=int, default=300, help="resolution (default: 300)")
    parser.add_argument("--skew", type=float, default=0, help="tilt in degrees (default: 0)")
    options = parser.parse_args()
    if not options.source.is_dir():
        parser.error(f"{options.source} is not a folder")
    if options.target.exists():
        parser.error(f"{options.target} exists; name a new folder")
    paths = [path for path in find([options.source]) if path.suffix.lower() == ".pdf"]
    pages = sum(
        scan(path, options.target / path.relative_to(options.source), options.dpi, options.skew)
        for path in paths
    )
    print(f"{len(paths)} PDFs, {pages} pages")


if __name__ == "__main__":
    main()
