"""The model file: a zip of ``manifest.json`` and ``.npy`` arrays. Loading it runs no code."""

import hashlib
import io
import math
import zipfile
import zlib
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tumortype.errors import InputError
from tumortype.io.output import replacing
from tumortype.model.model import Model
from tumortype.model.passes import PASSES
from tumortype.model.passes.base import ForwardPass, takes_missing_genes
from tumortype.model.transforms import TRANSFORMS, Transform

FORMAT_VERSION = 1
LARGEST_UNPACKED_BYTES = 2 * 2**30
BUILT_IN = Path(str(files("tumortype") / "data" / "models"))

KINDS: dict[type, dict[Any, Any]] = {
    family: {kind.__struct_config__.tag: kind for kind in kinds}  # type: ignore[union-attr]
    for family, kinds in ((ForwardPass, PASSES), (Transform, TRANSFORMS))
}
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    msgspec.MsgspecError,
    ValueError,
    LookupError,
    TypeError,
    EOFError,
    RuntimeError,
    OSError,
)


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Write a model; the same model always gives the same bytes."""
    members: dict[str, bytes] = {}

    def store(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        buffer = io.BytesIO()
        np.save(buffer, value, allow_pickle=False)
        # Named by content, so that an array used twice is stored once.
        name = f"arrays/{hashlib.sha256(buffer.getbuffer()).hexdigest()[:16]}.npy"
        members[name] = buffer.getvalue()
        return name

    manifest = {"format_version": FORMAT_VERSION} | msgspec.to_builtins(model, enc_hook=store)
    with replacing(Path(path)) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        text = msgspec.json.format(msgspec.json.encode(manifest), indent=1)
        archive.writestr(zipfile.ZipInfo("manifest.json"), text, zipfile.ZIP_DEFLATED)
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)


def _read_array(content: bytes) -> Any:
    """An array that is a view of its bytes, so that a false header cannot claim more memory."""
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, fortran, kind = np.lib.format.read_array_header_1_0(stream)
    if kind.kind not in "fiub":
        raise ValueError("an array holds something other than numbers")
    flat = np.frombuffer(content, kind, math.prod(shape), stream.tell())
    return flat.reshape(shape, order="F" if fortran else "C")


def _check_parts_agree(model: Model) -> None:
    reference, genes = model.reference, len(model.reference.genes)
    covariance = reference.covariance
    per_gene = [covariance.noise, covariance.signal, covariance.loadings, covariance.means.T]
    for platform in reference.platforms:
        per_gene += [platform.level, platform.scatter, platform.mean, platform.spread]
    if not reference.platforms or any(len(array) != genes for array in per_gene):
        raise ValueError("its arrays do not match its genes")
    if (model.columns < 0).any():
        raise ValueError("its classifier reads genes that its reference lacks")
    probe = np.zeros((1, len(model.columns)))
    if takes_missing_genes(model.forward):
        probe[:, 1:] = np.nan  # one gene is enough, and quick to solve
    ones = np.ones(1)
    probabilities = model.calibration.probabilities(model.forward.logits(probe), ones, ones)
    if probabilities.shape != (1, len(model.classes)) or not np.isfinite(probabilities).all():
        raise ValueError("its weights do not match its classes")


def _read(archive: zipfile.ZipFile, path: Path) -> Model:
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > LARGEST_UNPACKED_BYTES:
        raise InputError(f"{path}: it unpacks to {unpacked / 2**30:.1f} GiB; the limit is 2 GiB.")
    manifest = msgspec.json.decode(archive.read("manifest.json"), type=dict)
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path}: a newer tumortype wrote this model (format {manifest['format_version']}; "
            f"this one reads up to {FORMAT_VERSION}). Upgrade tumortype."
        )

    @cache
    def array(name: str) -> Any:
        return _read_array(archive.read(name))

    def restore(family: Any, value: Any) -> Any:
        if family not in KINDS:
            return array(value)
        if value["type"] not in KINDS[family]:
            raise InputError(
                f"{path}: the model uses '{value['type']}', which this version does not know. "
                "Upgrade tumortype."
            )
        return msgspec.convert(value, KINDS[family][value["type"]], dec_hook=restore)

    model = msgspec.convert(manifest, Model, dec_hook=restore)
    _check_parts_agree(model)
    return model


def model_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.zip"))


def _load(path: Path) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path)
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(
            f"{path}: damaged, or not a tumortype model ({error}). "
            "Copy it again, or make it anew with `tumortype train`."
        ) from None


@cache
def _load_built_in(name: str) -> Model:
    return _load(BUILT_IN / f"{name}.zip")


def load_model(model: str | PathLike[str] | Model) -> Model:
    """A built-in model by name, a model file, or the model in a results folder."""
    if isinstance(model, Model):
        return model
    if not isinstance(model, str | PathLike):
        raise InputError(
            f"A model is a name, a path or a Model, not a {type(model).__name__}. "
            "Of the results of `train`, give `results.model`."
        )
    if model in model_names():
        return _load_built_in(model)
    path = Path(model) / "model.zip" if Path(model).is_dir() else Path(model)
    if not path.exists():
        raise InputError(
            f"'{path}' is neither a model file nor a built-in model ({', '.join(model_names())})."
        )
    return _load(path)
