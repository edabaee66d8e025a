"""`searchclust evaluate`"""

from pathlib import Path

import click
from tqdm import tqdm

from clustering import DEFAULT_METHOD, InputError
from searchclust import evaluation
from searchclust.cli.output import check_target, writing
from searchclust.evaluation.rendering import RENDERERS, stamp_lines
from searchclust.evaluation.report import FIGURES, Report, build_report, choose_baseline
from searchclust.formats.export import CONTROLS

USUAL_METHODS = ("lingo", "cosine", "semantic", "weighted", DEFAULT_METHOD)


@click.command()
@click.argument("gold", nargs=-1, required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--method",
    "-m",
    "methods",
    metavar="NAME[:P=V,...]",
    multiple=True,
    help=f"Such as weighted:alpha=0.5.  [repeatable; default: {', '.join(USUAL_METHODS)}]",
)
@click.option(
    "--against",
    metavar="[NAME=]PATH",
    multiple=True,
    help="Also score another program's output: a file, or a folder of them.  [repeatable]",
)
@click.option("--sweep", metavar="P=VALUES", help="Such as alpha=0,0.3,1 or alpha=0:1:0.1.")
@click.option("--baseline", metavar="ENTRY", help="What differences are from.  [default: first]")
@click.option(
    "--figure",
    type=click.Choice(FIGURES),
    default="ari",
    show_default=True,
    help="The figure of the table's differences and of the plots.",
)
@click.option(
    "--format",
    "-f",
    "format_name",
    type=click.Choice(list(RENDERERS)),
    help="What to write.  [default: table, or by the name of --output]",
)
@click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="File to write."
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the scores, or the sweep, in this .png or .svg file.",
)
def command(
    gold: tuple[Path, ...],
    methods: tuple[str, ...],
    against: tuple[str, ...],
    sweep: str | None,
    baseline: str | None,
    figure: str,
    format_name: str | None,
    output: Path | None,
    plot: Path | None,
) -> None:
    """Score methods on lists whose subtopics are known."""
    variants = [evaluation.parse_variant(text) for text in methods or USUAL_METHODS]
    if sweep:
        variants = evaluation.sweep(variants, sweep)
    names = [variant.name for variant in variants]
    sets = [evaluation.read_gold(path) for path in gold]
    outputs = [found for text in against for found in evaluation.find_outputs(text, sets)]
    baseline = choose_baseline(names + [found.name for found in outputs], baseline)
    if plot and plot.suffix.lower() not in (".png", ".svg"):
        raise InputError("--plot must end in .png or .svg")
    for target in (output, plot):
        check_target(target, *gold, *(found.path for found in outputs))

    total = sum(len(gold_set.lists) for gold_set in sets)
    with tqdm(total=total, unit="list", leave=False, disable=None) as bar:
        scored = evaluation.evaluate(sets, variants, outputs, on_list=bar.update)
    report = build_report(scored, baseline, figure)

    suffix = output.suffix.lower().removeprefix(".") if output else ""
    data = RENDERERS[format_name or (suffix if suffix in RENDERERS else "table")](report)
    if output:
        with writing(output):
            output.write_bytes(data)
    else:
        click.echo(CONTROLS.sub("", data.decode()).encode(), nl=False)
    if plot:
        with writing(plot):
            _draw(scored, report, plot)


def _draw(scored: evaluation.Evaluation, report: Report, path: Path) -> None:
    from searchclust.evaluation import plots

    is_sweep = any(variant.swept for variant in scored.variants)
    draw = plots.draw_sweep if is_sweep else plots.draw_scores
    draw(scored, report["figure"], path, list(stamp_lines(report["stamp"])))
