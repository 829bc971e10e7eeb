"""Run Tesseract, where it is installed."""

import os
import re
import shutil
import subprocess

from kgx.errors import KgxError
from kgx.read import limits
from kgx.read.pdf.picture import Picture
from kgx.read.pulse import beat

# Tesseract names its models by their ISO 639-3 codes, but for these.
_MODELS = {"zho": "chi_sim", "nob": "nor", "nno": "nor", "kur": "kmr", "tgl": "fil"}
_ROTATION = re.compile(rb"^Rotate: (90|180|270)\b", re.M)
_ORIENTATION = "osd"
# Thresholds set locally (Sauvola) keep the text of coloured boxes, such as a masthead's date.
_OPTIONS = ("-c", "tessedit_create_hocr=1", "-c", "thresholding_method=2")


class OcrError(KgxError):
    """Why a scanned page cannot be read, and the remedy."""


class Tesseract:
    """The program, ready for a language given by its ISO 639-1 code."""

    def __init__(self, language: str) -> None:
        self._model = model_name(language)
        if not (program := shutil.which("tesseract")):
            raise OcrError(
                "Tesseract is needed to read it; install it (Debian, Ubuntu: apt install "
                f"tesseract-ocr {_package(self._model)}; macOS: brew install tesseract-lang)"
            )
        self._program = program
        self._models = self._run("--list-langs").stdout.decode(errors="replace").splitlines()
        self._require(self._model)

    def recognise(self, picture: Picture) -> bytes:
        """The words of an upright page with their places, as hOCR."""
        done = self._look(picture, "-l", self._model, *_OPTIONS)
        # It exits with 0 after some failures, and then writes no page.
        if done.returncode or b"ocr_page" not in done.stdout:
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            said = said or f"exit status {done.returncode}"
            raise OcrError(f"Tesseract failed on it ({said}); check its installation")
        return done.stdout

    def rotation(self, picture: Picture) -> int:
        """The clockwise turn, in degrees, that seems to put the page upright."""
        self._require(_ORIENTATION)
        options = ("--psm", "0", "-l", _ORIENTATION, "-c", "min_characters_to_try=10")
        found = _ROTATION.search(self._look(picture, *options).stdout)
        return int(found[1]) if found else 0

    def _require(self, model: str) -> None:
        if model not in self._models:
            raise OcrError(
                f'Tesseract lacks its "{model}" data; install it (Debian, Ubuntu: apt install '
                f"{_package(model)}; macOS: brew install tesseract-lang)"
            )

    def _look(self, picture: Picture, *options: str) -> subprocess.CompletedProcess[bytes]:
        image = b"P5 %d %d 255\n" % (picture.width, picture.height) + picture.pixels
        dpi = str(round(72 * picture.scale))
        return self._run("stdin", "stdout", "--dpi", dpi, *options, image=image)

    def _run(self, *arguments: str, image: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        beat()
        try:
            return subprocess.run(
                [self._program, *arguments],
                input=image,
                capture_output=True,
                timeout=limits.OCR_SECONDS,
                # Its threads gain little, and spin when several processes share the cores.
                env={"OMP_THREAD_LIMIT": "1", **os.environ},
            )
        except subprocess.TimeoutExpired as error:
            raise OcrError(
                f"Tesseract took over {limits.OCR_SECONDS} s on it; try again with fewer jobs, "
                "or add its text first, with ocrmypdf for example"
            ) from error
        except OSError as error:
            raise OcrError(
                f"Tesseract cannot be run ({error.strerror}); check its installation"
            ) from error
        finally:
            beat()


def model_name(language: str) -> str:
    """Tesseract's name for a language tag such as `de` or `pt-BR`."""
    from langcodes import Language

    code = language.partition("-")[0]
    try:
        code = Language.get(code, normalize=False).to_alpha3()
    except (LookupError, ValueError) as error:
        raise OcrError(
            f'"{language}" is no known language; correct `code` under [language] in the profile'
        ) from error
    return _MODELS.get(code, code)


def _package(model: str) -> str:
    return f"tesseract-ocr-{model.replace('_', '-')}"
