"""Trains a user's torch module by cross-entropy, and converts it to ONNX."""

import copy
import io
import threading

import numpy as np
import onnx
import torch
from torch import nn

from workbench.detectors.external.refusals import failing_as, storing
from workbench.detectors.external.stored_graph import checked_graph, with_history
from workbench.detectors.network import schedule
from workbench.detectors.recipe import Fitted, Run
from workbench.detectors.scaling import fit_scaling, scaled
from workbench.detectors.torch_globals import one_thread, torch_seeded
from workbench.errors import InputError, TrainingError
from workbench.features.onnx_graph import OPSET
from workbench.progress import Update

_SEQUENCE_LAYERS = (nn.RNNBase, nn.Conv1d, nn.MultiheadAttention)
_CHECKED_FRAMES = 32
_REPORT_STEPS = 10
_RESHAPING = ("Squeeze", "Unsqueeze", "View", "Reshape", "Select", "Slice")
# torch's exporter keeps its progress in global variables.
_EXPORT_LOCK = threading.Lock()


def checked_copy(module: nn.Module) -> nn.Module:
    """Return a copy of a module for the CPU, so that training never changes the user's own."""
    name = type(module).__name__
    if not any(parameter.requires_grad for parameter in module.parameters()):
        raise InputError(f"{name} has no parameters to train.")
    with failing_as(InputError, f"{name} cannot be copied, as each fold needs"):
        return copy.deepcopy(module).to("cpu", torch.float32)


def takes_sequences(module: nn.Module) -> bool:
    """Return whether a module has a layer that works along time."""
    return any(isinstance(layer, _SEQUENCE_LAYERS) for layer in module.modules())


class _Classifier(nn.Module):
    """A user's module, adapted to take flat rows and to give logits [batch, values]."""

    def __init__(self, module: nn.Module, shape: tuple[int, ...], values: int) -> None:
        super().__init__()
        self.module, self.shape, self.values = module, shape, values
        self.gives_probabilities = False

    def output(self, rows: torch.Tensor) -> torch.Tensor:
        """Return the module's own output [batch, outputs], for the last frame of a window."""
        output = self.module(rows.reshape(-1, *self.shape))
        output = output[0] if isinstance(output, tuple) else output
        if output.dim() == 3 and len(self.shape) == 2 and output.shape[1] == self.shape[0]:
            return output[:, -1]
        return output.unsqueeze(1) if output.dim() == 1 else output

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        output = self.output(rows)
        if output.shape[1] == 1:
            rest = 1 - output if self.gives_probabilities else output * 0
            output = torch.cat([rest, output], 1)
        return torch.log(output + 1e-7) if self.gives_probabilities else output


def fit(module: nn.Module, run: Run) -> Fitted:
    """Train a copy of `module` from new weights, after a trial of storing it."""
    data, window, name = run.data, run.settings["window"], type(module).__name__
    scaling, count = fit_scaling(data), len(data.attitude.values)
    # Windows are gathered for each batch, since all of them together may not fit in memory.
    lead = np.zeros((max(window - 1, 0), len(data.feature_set.names)), np.float32)
    x = np.concatenate([p for e in data.examples for p in (lead, scaled(scaling, e.features))])
    starts = np.cumsum([len(lead), *(len(e.features) + len(lead) for e in data.examples)])
    usable = np.concatenate([e.usable + n for e, n in zip(data.examples, starts, strict=False)])
    windows = with_history(x, max(window, 1))
    sample = _rows(windows[run.random.choice(usable, _CHECKED_FRAMES)])
    shape = (window, x.shape[1]) if window else (x.shape[1],)
    with one_thread(), torch_seeded(int(run.random.integers(2**32))), torch.enable_grad():
        classifier = _Classifier(_with_new_weights(module), shape, count)
        run.progress(Update("Checking that it can be stored", 0))
        _check_output(classifier, name, sample)
        _stored(classifier, name, sample)
        with failing_as(TrainingError, f"{name} could not be trained"):
            _train(classifier, windows, usable, run)
        graph = _stored(classifier, name, sample)
    weights = {"columns": np.eye(count, dtype=np.float32), "window": np.array([max(window, 1)])}
    frozen = "It keeps its frozen weights. If they learned from these people, scores are too high."
    notes = () if all(p.requires_grad for p in module.parameters()) else (frozen,)
    return Fitted({"graph": graph, **weights, **scaling}, notes=notes)


def _rows(windows: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(windows.reshape(len(windows), -1))


@torch.no_grad()
def _with_new_weights(module: nn.Module) -> nn.Module:
    """Return a copy whose weights are new, unless they are frozen.

    They may have learned from the people whom a fold is to be scored on. A parameter that no layer
    initialises is shuffled, which keeps the spread that its author gave it.
    """
    fresh = copy.deepcopy(module)
    for layer in fresh.modules():
        reset = getattr(layer, "reset_parameters", None) or getattr(
            layer, "_reset_parameters", None
        )
        if reset and all(parameter.requires_grad for parameter in layer.parameters()):
            reset()
    for new, old in zip(fresh.parameters(), module.parameters(), strict=True):
        if new.requires_grad and not nn.parameter.is_lazy(new) and torch.equal(new, old):
            new.copy_(old.flatten()[torch.randperm(old.numel())].view_as(old))
    return fresh


def _check_output(classifier: _Classifier, name: str, sample: torch.Tensor) -> None:
    """Refuse a module whose shapes do not fit, and note whether it ends in a softmax or sigmoid."""
    given = ", ".join(map(str, classifier.shape))
    meaning = "[batch, frames, features]" if len(classifier.shape) == 2 else "[batch, features]"
    classifier.eval()
    with failing_as(InputError, f"{name} must take {meaning}, which is [batch, {given}] here"):
        output, reordered = classifier.output(sample), classifier.output(sample.flip(0)).flip(0)
    widths = (1, 2) if classifier.values == 2 else (classifier.values,)
    if list(output.shape) not in [[len(sample), width] for width in widths]:
        raise InputError(
            f"{name} must give a logit for each value, [batch, {classifier.values}], "
            f"but for a batch of {len(sample)} it gives {list(output.shape)}."
        )
    if not torch.allclose(output, reordered, atol=1e-4):
        raise InputError(
            f"{name} mixes the rows of a batch, or is random even in eval mode. "
            f"It is given {meaning}, so a recurrent or attention layer needs batch_first=True."
        )
    last = output.grad_fn
    while last and last.name().startswith(_RESHAPING):
        last = last.next_functions[0][0]
    classifier.gives_probabilities = bool(last and last.name().startswith(("Softmax", "Sigmoid")))


def _train(classifier: _Classifier, windows: np.ndarray, usable: np.ndarray, run: Run) -> None:
    """Train with Adam on random batches of the `usable` frames, which index `windows`."""
    settings, labels, total = run.settings, torch.from_numpy(run.data.values), 0.0
    trainable = [parameter for parameter in classifier.parameters() if parameter.requires_grad]
    optimiser = torch.optim.Adam(trainable, weight_decay=settings["weight_decay"])
    classifier.train()
    for step in range(steps := settings["steps"]):
        optimiser.param_groups[0]["lr"] = settings["learning_rate"] * schedule(step, steps)
        batch = run.random.integers(len(usable), size=settings["batch_size"])
        loss = nn.functional.cross_entropy(classifier(_rows(windows[usable[batch]])), labels[batch])
        if not loss.isfinite():
            raise TrainingError("its loss is not a number. Try a lower learning_rate")
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        total += loss.item()
        if (step + 1) % _REPORT_STEPS == 0:
            run.progress(
                Update("Training", 0.9 * (step + 1) / steps, {"loss": total / _REPORT_STEPS})
            )
            total = 0.0


def _stored(classifier: _Classifier, name: str, sample: torch.Tensor) -> np.ndarray:
    """Return the bytes of a classifier's graph, checked on `sample`."""
    whole, file = nn.Sequential(classifier, nn.Softmax(1)).eval(), io.BytesIO()
    with storing(name), _EXPORT_LOCK:
        # The newer exporter takes seconds for each module.
        torch.onnx.export(
            whole,
            (sample[:2],),
            file,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=OPSET,
            input_names=["features"],
            output_names=["probabilities"],
            dynamic_axes={"features": {0: "frames"}, "probabilities": {0: "frames"}},
        )
        model = onnx.load_model_from_string(file.getvalue())
        if not model.graph.input:
            raise ValueError("it passes its input through something other than torch")
        return checked_graph(model, sample.numpy(), whole(sample).detach().numpy())
