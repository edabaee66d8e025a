"""Sentence embeddings, from models in local folders."""

from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from clustering.arrays import unit_rows
from clustering.datafiles import DATA_FILES
from clustering.errors import MissingResourceError
from clustering.resources import Resources

ENGLISH = "english-model"
MULTILINGUAL = "multilingual-model"
INSTALL_EXTRA = "pip install 'searchclust[multilingual]'"

MAX_TOKENS = 64
# Far more than MAX_TOKENS can hold; it spares the tokenizer the rest of a long text.
_MAX_CHARACTERS = 1000
_BATCH_TOKENS = 256
_MULTILINGUAL_BATCH = 16


class EnglishEncoder:
    """all-MiniLM-L6-v2 on onnxruntime."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        # Spinning threads and a growing arena cost an idle worker its CPU and its memory.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        model = folder / "onnx" / "model_quantized.onnx"
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)

    def __call__(self, texts: list[str]) -> Iterator[tuple[list[int], np.ndarray]]:
        return self.encode_tokens([row.ids for row in self.tokenizer.encode_batch_fast(texts)])

    def encode_tokens(self, rows: list[list[int]]) -> Iterator[tuple[list[int], np.ndarray]]:
        """Batch by batch, longest first: positions in `rows`, and their mean token vectors."""
        order = sorted(range(len(rows)), key=lambda row: -len(rows[row]))
        start = 0
        while start < len(order):
            batch = order[start : start + _BATCH_TOKENS // len(rows[order[start]])]
            start += len(batch)
            lengths = np.array([[len(rows[row])] for row in batch])
            mask = np.arange(lengths.max()) < lengths
            ids = np.zeros(mask.shape, np.int64)
            ids[mask] = [token for row in batch for token in rows[row]]
            inputs = {
                "input_ids": ids,
                "attention_mask": mask.astype(np.int64),
                "token_type_ids": np.zeros_like(ids),
            }
            states = self._session.run(None, inputs)[0]
            yield batch, (states * mask[:, :, None]).sum(axis=1) / lengths.astype(np.float32)


class MultilingualEncoder:
    """paraphrase-multilingual-MiniLM-L12-v2 on PyTorch."""

    def __init__(self, folder: Path) -> None:
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.disable_progress_bar()
        self._model: Any = SentenceTransformer(str(folder), device="cpu", local_files_only=True)
        self._model.max_seq_length = MAX_TOKENS

    def __call__(self, texts: list[str]) -> Iterator[tuple[list[int], np.ndarray]]:
        order = sorted(range(len(texts)), key=lambda row: -len(texts[row]))
        for start in range(0, len(order), _MULTILINGUAL_BATCH):
            batch = order[start : start + _MULTILINGUAL_BATCH]
            yield batch, self._model.encode([texts[row] for row in batch], show_progress_bar=False)


def embed(
    texts: Sequence[str],
    language: str,
    resources: Resources,
    progress: Callable[[str, int, int], None] | None = None,
) -> np.ndarray:
    """(texts, 384) unit vectors. Raises MissingResourceError without the language's model."""
    encoder = load_encoder(language, resources)
    # The quantised model scales each batch as a whole, so the batches must not follow input order.
    openings = [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
    distinct = {text: row for row, text in enumerate(sorted(set(openings)))}
    vectors = np.zeros((len(distinct), 384), np.float32)
    done = 0
    for rows, batch in encoder(list(distinct)):
        vectors[rows] = batch
        done += len(rows)
        if progress:
            progress("embedding", done, len(distinct))
    return unit_rows(vectors)[[distinct[text] for text in openings]]


def load_encoder(language: str, resources: Resources) -> EnglishEncoder | MultilingualEncoder:
    if language == "en":
        folder = resources.require(ENGLISH)
        return resources.once(ENGLISH, [ENGLISH], lambda: EnglishEncoder(folder))
    if not has_multilingual_extra():
        raise MissingResourceError(
            f"languages other than English need the multilingual extra and its model: "
            f"run `{INSTALL_EXTRA}`, then `{DATA_FILES[MULTILINGUAL].remedy}`"
        )
    folder = resources.require(MULTILINGUAL)
    return resources.once(MULTILINGUAL, [MULTILINGUAL], lambda: MultilingualEncoder(folder))


def has_multilingual_extra() -> bool:
    return find_spec("sentence_transformers") is not None
