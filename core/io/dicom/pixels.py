"""The stored numbers of a file's frames."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from pydicom import uid
from pydicom.dataset import Dataset
from pydicom.pixels import apply_color_lut, apply_modality_lut, get_decoder

from core.base.errors import UserError
from core.io.dicom.fields import UNDEFINED_LENGTH, Parsed, PixelElement, inflated
from core.io.limits import check_size
from core.io.locations import Location
from core.io.values import grey_of


@dataclass(frozen=True, eq=False)
class PixelFile:
    """All that decoding needs, so that no header is parsed twice."""

    location: Location
    syntax: uid.UID
    element: PixelElement
    body_offset: int
    layout: dict[str, Any]
    """The Image Pixel module, as pydicom's decoders name it."""
    tables: Dataset | None
    """The whole header, where it has a palette or a modality look-up table."""

    @classmethod
    def described_by(cls, parsed: Parsed, location: Location) -> "PixelFile":
        fields, element = parsed.fields, parsed.pixels
        assert element is not None
        bits = int(fields.hint("BitsAllocated"))
        layout: dict[str, Any] = {
            "rows": int(fields.hint("Rows")),
            "columns": int(fields.hint("Columns")),
            "number_of_frames": int(fields.hint("NumberOfFrames")) or 1,
            "samples_per_pixel": int(fields.hint("SamplesPerPixel", 1)),
            "planar_configuration": int(fields.hint("PlanarConfiguration")),
            "bits_allocated": bits,
            "bits_stored": int(fields.hint("BitsStored", bits)),
            "pixel_representation": int(fields.hint("PixelRepresentation")),
            "photometric_interpretation": fields.text("PhotometricInterpretation") or "MONOCHROME2",
            "pixel_keyword": element.keyword,
            "pixel_vr": element.vr,
        }
        tables = None
        if layout["photometric_interpretation"] == "PALETTE COLOR" or fields.values("ModalityLUTSequence"):
            tables = fields.as_dataset()
            tables.file_meta.TransferSyntaxUID = parsed.syntax
        file = cls(location, parsed.syntax, element, parsed.body_offset, layout, tables)
        file._check()
        return file

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.layout["number_of_frames"], self.layout["rows"], self.layout["columns"]

    @property
    def is_compressed(self) -> bool:
        return self.syntax not in uid.UncompressedTransferSyntaxes

    @property
    def claimed_bytes(self) -> int:
        frames, rows, columns = self.shape
        halved_colour = self.layout["photometric_interpretation"] == "YBR_FULL_422"
        samples = 2 if halved_colour else self.layout["samples_per_pixel"]
        return frames * rows * columns * samples * self.layout["bits_allocated"] // 8

    def _check(self) -> None:
        if not self.layout["bits_allocated"]:
            raise UserError("does not say how its pixels are stored")
        check_size(self.shape, max(1, self.layout["bits_allocated"] // 8))
        if self.is_compressed:
            from core.io.dicom.codecs import SYNTAXES

            if self.syntax not in SYNTAXES:
                raise UserError(f"is compressed in a way that cannot be read: {self.syntax.name}")
        elif self.element.length == UNDEFINED_LENGTH:
            raise UserError("holds compressed pixels, but does not say how they were compressed")
        elif self.element.length < self.claimed_bytes:
            size = " × ".join(map(str, self.shape[::-1])).removesuffix(" × 1")
            raise UserError(
                f"claims a size of {size}, but holds only {self.element.length:,} bytes of pixels"
            )

    def frames(self, indices: Sequence[int]) -> Iterator[np.ndarray]:
        """Grey, after any look-up table and before any rescaling. The indices rise."""
        with self.location.open() as stream:
            if self.syntax == uid.DeflatedExplicitVRLittleEndian:
                stream = io.BytesIO(inflated(stream.read(), self.body_offset))
            is_plain = not self.is_compressed and self.syntax.is_little_endian
            decoded: Iterator[np.ndarray]
            if is_plain and self.layout["samples_per_pixel"] == 1:
                decoded = (self._plain_frame(stream, index) for index in indices)
            else:
                decoded = self._decoded_frames(stream, indices)
            for pixels in decoded:
                if self.tables is not None:
                    is_palette = self.layout["photometric_interpretation"] == "PALETTE COLOR"
                    pixels = (apply_color_lut if is_palette else apply_modality_lut)(pixels, self.tables)
                yield grey_of(pixels) if pixels.ndim == 3 else pixels

    def _plain_frame(self, stream: BinaryIO, index: int) -> np.ndarray:
        """pydicom misplaces one-bit frames that start inside a byte, and copies the others three times."""
        _, rows, columns = self.shape
        bits, signed = self.layout["bits_allocated"], self.layout["pixel_representation"] == 1
        start, skipped = divmod(index * rows * columns * bits, 8)
        block = np.empty((skipped + rows * columns * bits + 7) // 8, np.uint8)
        stream.seek(self.element.offset + start)
        if stream.readinto(block) < block.size:  # type: ignore[attr-defined]
            raise EOFError
        if bits == 1:
            return np.unpackbits(block, bitorder="little")[skipped:][: rows * columns].reshape(rows, columns)
        kind = "f" if self.element.keyword != "PixelData" else "i" if signed else "u"
        pixels = block.view(f"<{kind}{bits // 8}").reshape(rows, columns)
        # The bits above the stored ones may hold anything.
        unused = bits - self.layout["bits_stored"]
        if kind == "u" and 0 < unused < bits:
            pixels &= 2 ** (bits - unused) - 1
        elif kind == "i" and 0 < unused < bits:
            pixels <<= unused
            pixels >>= unused
        return pixels

    def _decoded_frames(self, stream: BinaryIO, indices: Sequence[int]) -> Iterator[np.ndarray]:
        from core.io.dicom.codecs import PLUGIN

        decoder = get_decoder(self.syntax)
        options: dict[str, Any] = self.layout | {
            "decoding_plugin": PLUGIN if self.is_compressed else "",
            "correct_unused_bits": True,
            # It would take the sign from the stream's top bit, where Bits Stored says which it is.
            "apply_jls_sign_correction": False,
        }
        stream.seek(self.element.offset)
        # Asking for all of them spares a search for each.
        wanted = None if len(indices) == self.shape[0] else indices
        decoded = decoder.iter_array(stream, indices=wanted, **options)
        for _ in indices:
            try:
                yield next(decoded)[0]
            except StopIteration:
                raise EOFError from None
            except RuntimeError as error:
                raise UserError(
                    f"its compressed pixels are damaged ({str(error).splitlines()[-1].strip()})"
                ) from error
