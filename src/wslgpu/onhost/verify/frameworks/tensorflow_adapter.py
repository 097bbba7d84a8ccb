from __future__ import annotations

import math
from typing import Any, Callable

import tensorflow as tf

from wslgpu.onhost.verify import libraries
from wslgpu.onhost.verify.frameworks import Array, require_gpus
from wslgpu.onhost.verify.results import CheckFailed


class Adapter:
    compiler = "xla"
    parallel_step = "mirrored-step"

    def __init__(self, gpus: int) -> None:
        self.title = f"TensorFlow {tf.__version__}"
        if gpus:
            require_gpus(self.title, len(tf.config.list_physical_devices("GPU")), gpus)
        else:
            cpu = tf.config.list_physical_devices("CPU")[0]
            halves = [tf.config.LogicalDeviceConfiguration()] * 2
            tf.config.set_logical_device_configuration(cpu, halves)
        self.devices = [f"/device:GPU:{n}" for n in range(gpus)] or [
            "/device:CPU:0",
            "/device:CPU:1",
        ]
        tf.config.experimental.enable_tensor_float_32_execution(False)
        tf.config.set_soft_device_placement(False)

    def cuda_libraries(self) -> list[str]:
        if not tf.test.is_built_with_cuda():
            return libraries.sonames("", "")
        built = tf.sysconfig.get_build_info()  # has no versions from 2.22 on
        cuda = built.get("cuda_version") or libraries.installed_version("cudart")
        cudnn = built.get("cudnn_version") or libraries.installed_version("cudnn")
        return libraries.sonames(cuda.split(".")[0], cudnn.split(".")[0])

    def matmul(self, device: int, a: Array, b: Array) -> Array:
        with tf.device(self.devices[device]):
            return fetch(tf.matmul(a, b), self.devices[device])

    def repeated_matmul(self, device: int, matrix: Array) -> Callable[[int], object]:
        with tf.device(self.devices[device]):
            tensor = tf.identity(matrix)

        def multiply(times: int) -> object:
            with tf.device(self.devices[device]):
                for _ in range(times):
                    product = tf.matmul(tensor, tensor)
                return product[0, 0].numpy()

        return multiply

    def conv(self, device: int, images: Array, kernel: Array) -> Array:
        with tf.device(self.devices[device]):
            return fetch(tf.nn.conv2d(images, kernel, 1, "VALID"), self.devices[device])

    def conv_gradients(
        self, device: int, images: Array, kernel: Array, upstream: Array
    ) -> list[Array]:
        with tf.device(self.devices[device]):
            sources = [tf.identity(images), tf.identity(kernel)]
            with tf.GradientTape() as tape:
                tape.watch(sources)
                output = tf.nn.conv2d(*sources, 1, "VALID")
            gradients = tape.gradient(output, sources, tf.identity(upstream))
        return [fetch(gradient, self.devices[device]) for gradient in gradients]

    def compiled(self, device: int, x: Array) -> Array:
        def formula(x: Any) -> Any:
            return tf.sin(math.pi * x) / (math.pi * x) + tf.tanh(x) * tf.exp(-x) + x**1.7

        with tf.device(self.devices[device]):
            function = tf.function(formula, jit_compile=True, autograph=False)
            return fetch(function(tf.identity(x)), self.devices[device])

    def all_reduce(self, shares: list[Array]) -> list[Array]:
        return mirrored_sum(tf.distribute.MirroredStrategy(self.devices), shares)

    def train_step(self, weights: Array, inputs: list[Array], targets: list[Array]) -> list[Array]:
        strategy = tf.distribute.MirroredStrategy(self.devices)
        with strategy.scope():
            variable = tf.Variable(weights, aggregation=tf.VariableAggregation.MEAN)

        def step(x: Any, y: Any) -> None:
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(tf.matmul(x, variable) - y))
            variable.assign_sub(tape.gradient(loss, variable))

        strategy.run(step, args=(_spread(strategy, inputs), _spread(strategy, targets)))
        return _gather(strategy, variable)


def fetch(tensor: Any, device: str) -> Array:
    if not tensor.device.endswith(device):
        raise CheckFailed(f"computed on {tensor.device} instead of {device}")
    return tensor.numpy()


def mirrored_sum(strategy: Any, shares: list[Array]) -> list[Array]:
    def reduce(share: Any) -> Any:
        return tf.distribute.get_replica_context().all_reduce("SUM", share)

    return _gather(strategy, strategy.run(reduce, args=(_spread(strategy, shares),)))


def _spread(strategy: Any, shares: list[Array]) -> Any:
    def place(context: Any) -> Any:
        replica = context.replica_id_in_sync_group
        with tf.device(strategy.extended.worker_devices[replica]):
            return tf.identity(shares[replica])

    return strategy.experimental_distribute_values_from_function(place)


def _gather(strategy: Any, value: Any) -> list[Array]:
    parts = strategy.experimental_local_results(value)
    return [fetch(part, device) for part, device in zip(parts, strategy.extended.worker_devices)]
