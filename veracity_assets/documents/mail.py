"""One document from an email: its inline parts in order, then each attachment under its name."""

import email
import email.policy
import mimetypes
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from veracity_assets.documents.decoding import Unreadable, decoded, read_bytes
from veracity_assets.documents.document import Document, Unread
from veracity_assets.documents.headings import BOLD, headings
from veracity_assets.documents.html_files import from_html
from veracity_assets.documents.layouts import marks
from veracity_assets.documents.never_send import blanked, withheld
from veracity_assets.documents.ocr import IN_A_PICTURE

DEEPEST_MESSAGE = 5
MOST_ATTACHMENTS = 100
SMALLEST_PICTURE_BYTES = 5000
SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")
LOST_IN_PLAIN_TEXT = re.compile(rb"<(?:table|del|s|strike|sup)\b|line-through", re.I)
NEVER_SENT = "it is on the never-send list"

ReadAttachment = Callable[[Path, str | None], Document]
"""Takes a file, and the charset that the email declares for it."""


def mail(path: Path, never_send: Sequence[str], whole: bool, read: ReadAttachment) -> Document:
    message = email.message_from_bytes(read_bytes(path), policy=email.policy.default)
    return Mail(path, never_send, whole, read).document(message, 0)


class Mail:
    def __init__(
        self, path: Path, never_send: Sequence[str], whole: bool, read: ReadAttachment
    ) -> None:
        self._path, self._never_send, self._whole, self._read = path, never_send, whole, read
        self._attachments = 0

    def document(self, message: Any, depth: int) -> Document:
        sent = message["date"].datetime if message["date"] else None
        document = Document(
            "",
            title=str(message["subject"] or "") or None,
            author=str(message["from"] or "") or None,
            published=sent.date() if sent else None,
        )
        parts = list(self._parts(message))
        bodies = [self._body(part) for part in parts if _is_body(part)]
        document.text = marks.joined(body.text for body in bodies)
        pictures = sum(len(body.unread) for body in bodies)
        document.unread = [Unread(f"picture {at + 1}", IN_A_PICTURE) for at in range(pictures)]
        shown = b"".join(
            _content(x) for x in parts if _is_body(x) and x.get_content_subtype() == "html"
        )
        for number, part in enumerate((x for x in parts if not _is_body(x)), 1):
            is_shown = f"cid:{str(part['content-id'] or '?').strip('<>')}".encode() in shown
            if not is_shown and not _is_decoration(part):
                self._attach(document, part, number, depth)
        return document

    def _parts(self, part: Any) -> Iterator[Any]:
        """Of alternatives, plain text has less boilerplate, but cannot show a table or a strike."""
        if part.get_content_maintype() != "multipart" or not part.is_multipart():
            yield part
            return
        inner = [list(self._parts(child)) for child in part.iter_parts()]
        if part.get_content_subtype() == "alternative":
            plain, html = (
                [x for x in inner if any(_is_text(leaf, kind) for leaf in x)][-1:]
                for kind in ("plain", "html")
            )
            is_rich = any(
                not _is_body(x) or LOST_IN_PLAIN_TEXT.search(_content(x)) for y in html for x in y
            )
            inner = ((html or plain) if self._whole or is_rich else (plain or html)) or inner[-1:]
        yield from (leaf for leaves in inner for leaf in leaves)

    def _body(self, part: Any) -> Document:
        text = decoded(_content(part), self._path, _charset(part))
        if part.get_content_subtype() == "html":
            return from_html(text, self._never_send, whole=True)
        if str(part.get_param("format", "")).lower() == "flowed":
            gap = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
            text = re.sub(r"(?<!^--) \n(?=[^\n>])", gap, text, flags=re.M)
        return Document(text)

    def _attach(self, document: Document, part: Any, number: int, depth: int) -> None:
        """Its sections are blanked here, where no heading of another part can end one."""
        name = " ".join((part.get_filename() or "").split())[:150]
        heading = marks.heading(name or f"Attachment {number}", 1)
        ends = [span.end for _, span in withheld(document.text, self._never_send)]
        if len(document.text) in ends or any(withheld(heading, self._never_send)):
            document.unread.append(Unread(f"attachment {number}", NEVER_SENT))
            return
        place = f"attachment {name or number}"
        try:
            attached = self._attachment(part, name, depth)
        except Unreadable as error:
            is_picture = part.get_content_maintype() == "image" and "no reader" in error.cause
            document.unread.append(Unread(place, IN_A_PICTURE if is_picture else error.cause))
            return
        if (text := blanked(attached.text, self._never_send)) != attached.text:
            document.unread.append(Unread(f"{place}, a section", NEVER_SENT))
        document.unread += [Unread(f"{place}, {x.part}", x.cause) for x in attached.unread]
        if text.strip():
            document.text = marks.joined([document.text, heading, _demoted(text)])

    def _attachment(self, part: Any, name: str, depth: int) -> Document:
        self._attachments += 1
        if self._attachments > MOST_ATTACHMENTS:
            raise Unreadable(self._path, f"at most {MOST_ATTACHMENTS} attachments are read")
        if part.is_multipart() or name.lower().endswith(".eml"):
            if depth >= DEEPEST_MESSAGE:
                raise Unreadable(self._path, f"messages are read {DEEPEST_MESSAGE} deep at most")
            inner = self.document(_message_in(part), depth + 1)
            inner.text = marks.joined(
                [marks.heading(inner.title, 1) if inner.title else "", inner.text]
            )
            return inner
        ending = re.search(r"\.\w{1,9}$", name)
        guessed = mimetypes.guess_extension(part.get_content_type()) or ""
        with TemporaryDirectory() as folder:
            path = Path(folder) / f"attachment{ending[0] if ending else guessed}"
            path.write_bytes(_content(part))
            return self._read(path, _charset(part))


def _message_in(part: Any) -> Any:
    if part.is_multipart():
        return part.get_payload(0)
    return email.message_from_bytes(_content(part), policy=email.policy.default)


def _content(part: Any) -> bytes:
    return part.get_payload(decode=True) or b""


def _charset(part: Any) -> str | None:
    """ASCII is the default of many mailers, whatever they send."""
    return None if (charset := part.get_content_charset()) == "us-ascii" else charset


def _is_body(part: Any) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not part.is_attachment() and not part.get_filename()


def _is_text(part: Any, kind: str) -> bool:
    return _is_body(part) and part.get_content_subtype() == kind and bool(_content(part).strip())


def _is_decoration(part: Any) -> bool:
    is_inline_picture = part.get_content_maintype() == "image" and not part.is_attachment()
    is_icon = is_inline_picture and len(_content(part)) < SMALLEST_PICTURE_BYTES
    return is_icon or part.get_content_subtype() in SIGNATURES


def _demoted(text: str) -> str:
    """Put its headings one level down, under the attachment's name."""
    kept, end = [], 0
    for found in headings(text):
        level = found.level if found.level >= BOLD - 1 else found.level + 1
        kept += [text[end : found.start], marks.heading(found.words or "", level)]
        end = found.end
    return "".join([*kept, text[end:]])
