"""Finds the operators in an exported file that a game engine cannot run."""

import onnx

from workbench.features.onnx_graph import ML_DOMAIN

# These are the standard operators, up to opset 15, that the manual of Unity's inference engine
# lists as unsupported. It has none of the operators for classical machine learning either.
_UNITY_LACKS = {
    "BitShift", "ConcatFromSequence", "ConvInteger", "DequantizeLinear", "Det",
    "DynamicQuantizeLinear", "EyeLike", "GlobalLpPool", "GRU", "If", "Loop", "LpNormalization",
    "LpPool", "MatMulInteger", "MaxRoiPool", "MaxUnpool", "MeanVarianceNormalization",
    "NegativeLogLikelihoodLoss", "Optional", "OptionalGetElement", "OptionalHasElement",
    "QLinearConv", "QLinearMatMul", "QuantizeLinear", "ReverseSequence", "RNN", "Scan",
    "SequenceAt", "SequenceConstruct", "SequenceEmpty", "SequenceErase", "SequenceInsert",
    "SequenceLength", "SoftmaxCrossEntropyLoss", "SplitToSequence", "StringNormalizer",
    "TfIdfVectorizer", "Unique",
}  # fmt: skip


def operators_unity_lacks(graph: bytes) -> list[str]:
    """Return the names of an ONNX file's operators that Unity's inference engine does not have."""
    nodes = onnx.load_model_from_string(graph).graph.node
    return sorted({n.op_type for n in nodes if n.domain == ML_DOMAIN or n.op_type in _UNITY_LACKS})
