"""Pictures of an evaluation. Importing this module imports matplotlib."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from searchclust.evaluation.scoring import Evaluation
from searchclust.evaluation.variants import Variant

_CHINESE_FONTS = ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "WenQuanYi Micro Hei")
_PANELS_A_ROW = 3
_CAPTION_LETTERS_AN_INCH = 20


def style() -> AbstractContextManager[None]:
    installed = font_manager.get_font_names()
    return rc_context(
        {
            "font.family": ["DejaVu Sans", *(font for font in _CHINESE_FONTS if font in installed)],
            "font.size": 9,
            "text.parse_math": False,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 10,
            "legend.frameon": False,
            "savefig.dpi": 130,
        }
    )


def draw_scores(evaluation: Evaluation, figure: str, path: Path, stamp: Sequence[str]) -> None:
    """A panel for each set, with a bar for each entry."""
    entries = evaluation.entries
    with style():
        picture, panels = _panels(evaluation, height=1 + 0.24 * len(entries), sharey=True)
        for gold, axes in panels.items():
            values = [_value(evaluation, gold, entry, figure) for entry in entries]
            colours = [f"C{number}" for number in range(len(entries))]
            bars = axes.barh(entries, values, color=colours)
            axes.bar_label(bars, fmt="{:.3g}", padding=2, fontsize=8)
            axes.set(xlabel=figure, xmargin=0.2, ylim=(len(entries) - 0.4, -0.6))
        save(picture, path, stamp)


def draw_sweep(evaluation: Evaluation, figure: str, path: Path, stamp: Sequence[str]) -> None:
    """A panel for each set, with a line for each swept method and a level for each other entry."""
    series = defaultdict[str, list[Variant]](list)
    for variant in evaluation.variants:
        if variant.swept:
            series[variant.series].append(variant)
    swept = [variant for variants in series.values() for variant in variants]
    levels = [entry for entry in evaluation.entries if entry not in {v.name for v in swept}]
    parameter = swept[0].swept
    with style():
        picture, panels = _panels(evaluation, height=2.4, sharey=False)
        for gold, axes in panels.items():
            for name, variants in series.items():
                points = [
                    (variant.parameters[parameter], _value(evaluation, gold, variant.name, figure))
                    for variant in variants
                ]
                axes.plot(*zip(*sorted(points), strict=True), marker="o", markersize=3, label=name)
            for number, entry in enumerate(levels, len(series)):
                level = _value(evaluation, gold, entry, figure)
                axes.axhline(level, color=f"C{number}", linestyle="--", linewidth=1, label=entry)
            # From zero, or noise would fill the panel.
            axes.set(xlabel=parameter, ylabel=figure, ylim=(0, 1.15 * axes.get_ylim()[1]))
        picture.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)
        save(picture, path, stamp)


def save(picture: Figure, path: Path, stamp: Sequence[str]) -> None:
    """With the stamp in small print below, and in the file's own description."""
    width = int(_CAPTION_LETTERS_AN_INCH * picture.get_figwidth())
    caption = "\n".join(textwrap.fill(line, width) for line in stamp)
    picture.text(0.01, -0.02, caption, fontsize=6, color="0.4", va="top")
    picture.savefig(path, bbox_inches="tight", metadata={"Description": "\n".join(stamp)})


def _panels(evaluation: Evaluation, height: float, sharey: bool) -> tuple[Figure, dict[str, Axes]]:
    names = list(evaluation.scores)
    columns, rows = min(len(names), _PANELS_A_ROW), -(-len(names) // _PANELS_A_ROW)
    picture = Figure(figsize=(max(2.8 * columns, 6), height * rows + 0.4), layout="constrained")
    grid = picture.subplots(rows, columns, sharey=sharey, squeeze=False).ravel()
    for spare in grid[len(names) :]:
        spare.remove()
    panels = dict(zip(names, grid, strict=False))
    for name, axes in panels.items():
        axes.set_title(name)
    return picture, panels


def _value(evaluation: Evaluation, gold: str, entry: str, figure: str) -> float:
    value = evaluation.summary([gold], entry, figure) if entry in evaluation.scores[gold] else None
    return np.nan if value is None else value
