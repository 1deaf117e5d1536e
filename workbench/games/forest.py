"""Decision trees in the form that a runtime walks, converted from ONNX's."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.errors import listing
from workbench.features.tracing import Traced, UnsupportedLearner

MOST_BRANCHES = 300_000


@dataclass(frozen=True, eq=False)
class Forest:
    """Decision trees whose leaves are added up. A node is a branch's index, or -1 - a leaf's.

    Attributes:
        roots: The first node of each tree.
        columns: The input that each branch reads.
        thresholds: What each branch compares it with.
        below: Each branch's next node if the input is at most the threshold.
        above: Its next node otherwise.
        leaves: What each leaf adds, [leaves, outputs].
    """

    roots: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray
    below: np.ndarray
    above: np.ndarray
    leaves: np.ndarray


def leaf_sums(x: Traced, forest: Forest) -> Any:
    """Return the sum of the leaves [1, outputs] that a forest reaches for `x`."""
    circuit = x.circuit
    whole = circuit.cell("Trees", tuple(map(circuit.number, x.cells.ravel().tolist())), forest)
    return Traced(circuit, [circuit.columns(whole, forest.leaves.shape[1])])


def forest_of(given: dict[str, Any], outputs: int) -> Forest:
    """Convert the attributes of a TreeEnsembleClassifier."""
    modes = np.array(given["nodes_modes"])
    if others := set(modes.astype(str).tolist()) - {"LEAF", "BRANCH_LEQ"}:
        raise UnsupportedLearner(f"its trees have branches of the kind {listing(sorted(others))}")
    is_branch = modes != b"LEAF"
    if (branches := int(is_branch.sum())) > MOST_BRANCHES:
        raise UnsupportedLearner(
            f"its trees have {branches:,} branches, and the limit is {MOST_BRANCHES:,}"
        )
    nodes = np.where(is_branch, is_branch.cumsum() - 1, -(~is_branch).cumsum())
    trees = np.array(given["nodes_treeids"])
    keys = trees * len(trees) + given["nodes_nodeids"]
    order = keys.argsort()

    def node_of(tree: Any, number: Any) -> np.ndarray:
        return nodes[order[keys.searchsorted(np.multiply(tree, len(trees)) + number, sorter=order)]]

    leaves = np.zeros((len(nodes) - branches, outputs))
    rows = -1 - node_of(given["class_treeids"], given["class_nodeids"])
    np.add.at(leaves, (rows, np.array(given["class_ids"]) % outputs), given["class_weights"])
    below, above = (
        node_of(trees[is_branch], np.array(given[f"nodes_{side}nodeids"])[is_branch])
        for side in ("true", "false")
    )
    # The project rounds features to 32 bits first, so all that rounds to a threshold is below it.
    thresholds = np.array(given["nodes_values"], np.float32)[is_branch]
    halfway = (thresholds.astype(float) + np.nextafter(thresholds, np.float32(np.inf))) / 2
    roots = nodes[np.unique(trees, return_index=True)[1]]
    columns = np.array(given["nodes_featureids"])[is_branch]
    return Forest(roots, columns, np.nan_to_num(halfway), below, above, leaves)
