"""What the worker does for the explorer, because it already has HowNet and the model loaded."""

from typing import Any

from clustering import Resources
from clustering.semantics.explore import explore
from searchclust.searches.calls import worker_job


@worker_job
def explore_texts(one: str, other: str) -> dict[str, Any]:
    return explore(one, other, Resources.default())
