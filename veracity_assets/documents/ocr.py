"""Reading the words in a picture with RapidOCR, which the `ocr` extra installs."""

from importlib.util import find_spec

NEEDS_OCR = "it is a picture; install veracity-assets[ocr] to read it"
IN_A_PICTURE = "words in a picture are not read"


def has_ocr() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))
