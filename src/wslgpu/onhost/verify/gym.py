"""What Segmentation Gym does beyond the basics: its two models, its all-reduce, its weights file.

A model's step in mixed precision on the device is compared with a float32 twin on the CPU.
"""

from __future__ import annotations

from functools import lru_cache, partial
from typing import Any, Callable, Iterator

import numpy as np
import tensorflow as tf

from wslgpu.onhost.verify import checks
from wslgpu.onhost.verify.frameworks import Array
from wslgpu.onhost.verify.frameworks.tensorflow_adapter import fetch, mirrored_sum

SIZE, CLASSES, LOSS_SCALE = 32, 3, 256.0
LIMIT = 0.15  # float16 through a whole network, forward and back
CPU = "/device:CPU:0"


def schedule(
    devices: list[str], on_gpu: bool
) -> Iterator[tuple[str, list[int], Callable[[], dict[str, Any]]]]:
    # Whole models have operations without a GPU kernel. Their results are still checked for place.
    tf.config.set_soft_device_placement(True)
    for index, device in enumerate(devices if on_gpu else devices[:1]):  # both are one processor
        yield "resunet-step", [index], partial(training_step, resunet, device)
        yield "segformer-step", [index], partial(training_step, segformer, device)
    if len(devices) > 1:
        yield "gym-all-reduce", list(range(len(devices))), partial(all_reduce, devices)
    yield "weights-reload", [0], partial(weights_reload, devices[0])
    yield "segformer-load", [0], partial(segformer_load, devices[0])


def resunet() -> tuple[Any, Callable[[Any], Any]]:
    """The model, and the function from NHWC images to its output."""
    from doodleverse_utils.model_imports import custom_resunet

    model = custom_resunet((SIZE, SIZE, 3), 4, nclasses=CLASSES, kernel_size=(3, 3), dropout=0.0)
    return model, partial(model, training=False)


def segformer() -> tuple[Any, Callable[[Any], Any]]:
    """Gym's own function would download weights. This is the same class, smaller."""
    from transformers import SegformerConfig, TFSegformerForSemanticSegmentation

    shape = {"depths": [1] * 4, "hidden_sizes": [8, 16, 40, 64], "decoder_hidden_size": 32}
    config = SegformerConfig(num_labels=CLASSES, initializer_range=0.2, **shape)
    model = TFSegformerForSemanticSegmentation(config)
    _logits(model, _images())
    return model, partial(_logits, model)


def _logits(model: Any, images: Any) -> Any:
    return model(tf.transpose(images, (0, 3, 1, 2)), training=False).logits


def training_step(build: Callable[[], Any], device: str) -> dict[str, Any]:
    _, weights, reference = _twin(build)
    with tf.device(device):
        model, forward = _built(build, "mixed_float16")
        model.set_weights(weights)
        output, gradients = backpropagate(model, forward)
        optimizer = tf.keras.optimizers.Adam(1e-3)
        before = _flat(model.trainable_variables)
        optimizer.apply_gradients(zip(gradients, model.trainable_variables))
    fields = checks.compare([fetch(output, device), _flat(gradients)], reference, LIMIT)
    # Adam's first step has the size of the learning rate, wherever the gradient is not tiny.
    gradient = _flat(gradients)
    expected = 1e-3 * gradient / (np.abs(gradient) + 1e-7 / np.sqrt(1 - 0.999))
    checks.compare([before - _flat(model.trainable_variables)], [expected], 1e-2)
    return fields


def backpropagate(model: Any, forward: Callable[[Any], Any]) -> tuple[Any, list[Any]]:
    with tf.GradientTape() as tape:
        output = tf.cast(forward(_images()), "float32")
        loss = LOSS_SCALE * tf.reduce_mean(tf.square(output - 0.5))
    gradients = tape.gradient(loss, model.trainable_variables, unconnected_gradients="zero")
    return output, [gradient / LOSS_SCALE for gradient in gradients]


def all_reduce(devices: list[str]) -> dict[str, Any]:
    # It halves the devices into two groups, and with an odd number leaves one out of the sum.
    even = devices[: len(devices) // 2 * 2]
    method = tf.distribute.HierarchicalCopyAllReduce()
    strategy = tf.distribute.MirroredStrategy(even, cross_device_ops=method)
    return checks.all_reduce(partial(mirrored_sum, strategy), len(even))


def weights_reload(device: str) -> dict[str, Any]:
    _, weights, (reference, _) = _twin(resunet)
    with tf.device(device):
        model, forward = _built(resunet, "float32")
        model.set_weights(weights)
        model.save_weights("model_fullmodel.h5")  # Gym's name for it, which Keras 3 refuses
        model.set_weights([np.ones_like(weight) for weight in weights])
        model.load_weights("model_fullmodel.h5")
        return checks.compare([fetch(forward(_images()), device)], [reference], 1e-3)


def segformer_load(device: str) -> dict[str, Any]:
    """Gym starts from weights in PyTorch's layout, which not every transformers can read."""
    from safetensors.numpy import save_file
    from transformers import modeling_tf_pytorch_utils as layouts

    model, _, (reference, _) = _twin(segformer)
    tensors = {}
    for weight in model.weights:
        name, turn = layouts.convert_tf_weight_name_to_pt_weight_name(
            weight.name, tf_weight_shape=weight.shape
        )
        name = name.replace("moving_mean", "running_mean").replace("moving_variance", "running_var")
        tensors[name] = layouts.apply_transpose(turn, weight.numpy(), pt_to_tf=False).copy(
            order="C"
        )
    model.config.save_pretrained("pretrained")
    save_file(tensors, "pretrained/model.safetensors", metadata={"format": "pt"})
    with tf.device(device):
        loaded = _built(partial(type(model).from_pretrained, "pretrained"), "float32")
        return checks.compare([fetch(_logits(loaded, _images()), device)], [reference], 1e-3)


@lru_cache(maxsize=None)
def _twin(build: Callable[[], Any]) -> tuple[Any, list[Array], list[Array]]:
    """The model, its weights, and its output and gradient."""
    with tf.device(CPU):
        model, forward = _built(build, "float32")
        output, gradients = backpropagate(model, forward)
    return model, model.get_weights(), [output.numpy(), _flat(gradients)]


def _built(build: Callable[[], Any], policy: str) -> Any:
    tf.keras.utils.set_random_seed(1)
    tf.keras.mixed_precision.set_global_policy(policy)
    return build()


def _images() -> Any:
    return tf.identity(checks.normal(30, 2, SIZE, SIZE, 3))


def _flat(tensors: list[Any]) -> Array:
    return np.concatenate([np.asarray(tensor.numpy(), "float64").ravel() for tensor in tensors])
