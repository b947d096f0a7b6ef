"""Trains the shipped tag ranker on JSON Lines files, each one library or one community."""

from pathlib import Path

import click
from tqdm import tqdm

from folkmark.learning.evaluation.datasets import load_dataset
from folkmark.learning.tags.blend import RANKER_FILE
from folkmark.learning.tags.training import teaching_examples, train

SHIPPED = Path(__file__).parents[1] / "server" / "folkmark" / "learning" / "data" / RANKER_FILE


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--output", type=click.Path(path_type=Path), default=SHIPPED)
def main(files: tuple[Path, ...], output: Path) -> None:
    examples = [
        example
        for path in tqdm(sorted(files), desc="Replaying saves")
        for example in teaching_examples(load_dataset(path).saves)
    ]
    output.write_bytes(train(examples).to_bytes())
    click.echo(f"Trained on {len(examples):,} requests; wrote {output}")


if __name__ == "__main__":
    main()
