"""A vLLM plugin: vLLM's own CPU platform, with the three compiled kernels that it needs written in PyTorch.

The argument parser, API server, scheduler, streams, logs and shutdown stay vLLM's. Only a worker of one process runs.
"""

import sys
import types

BLOCK_SIZE = 16


def platform():
    return "vllm.platforms.cpu.CpuPlatform"


def store(key, value, keys, values, slots, *_):
    keys.view(-1, *key.shape[1:])[slots] = key
    values.view(-1, *value.shape[1:])[slots] = value


def attend(query, keys, values, table, length, scale):
    import torch

    places = torch.arange(length)
    slots = table[places // BLOCK_SIZE].long() * BLOCK_SIZE + places % BLOCK_SIZE
    key, value = (cache.view(-1, keys.shape[1], query.shape[2])[slots].transpose(0, 1) for cache in (keys, values))
    mask = places[None] <= places[length - len(query) :, None]
    attention = torch.nn.functional.scaled_dot_product_attention
    return attention(query.transpose(0, 1), key, value, mask, scale=scale, enable_gqa=True).transpose(0, 1)


def decode(out, query, keys, values, _heads, scale, tables, lengths, *_):
    for i, length in enumerate(lengths.tolist()):
        out[i : i + 1] = attend(query[i : i + 1], keys, values, tables[i], length, scale)


def prefill(out, query, keys, values, starts, key_starts, _longest, _longest_key, scale, _causal, tables, *_):
    for i in range(len(starts) - 1):
        rows = slice(starts[i], starts[i + 1])
        out[rows] = attend(query[rows], keys, values, tables[i], int(key_starts[i + 1] - key_starts[i]), scale)


def kernels():
    from vllm import _custom_ops as ops
    from vllm.model_executor.custom_op import CustomOp

    CustomOp.dispatch_forward = lambda self: self.forward_native
    ops.reshape_and_cache, ops.paged_attention_v1 = store, decode

    from vllm.v1.attention.backends.cpu_attn import TorchSDPABackendImpl

    forward = TorchSDPABackendImpl.forward
    if hasattr(forward, "is_shim"):
        return
    # Prefill imports Intel's extension. The stand-in exists only during that call, so no other code finds it.
    extension = types.ModuleType("intel_extension_for_pytorch")
    extension.llm = extension.modules = extension.PagedAttention = extension
    extension.flash_attn_varlen_func = prefill
    names = [extension.__name__ + tail for tail in ("", ".llm", ".llm.modules")]

    def forward_with_extension(*arguments, **named):
        sys.modules.update(dict.fromkeys(names, extension))
        try:
            return forward(*arguments, **named)
        finally:
            for name in names:
                del sys.modules[name]

    forward_with_extension.is_shim = True
    TorchSDPABackendImpl.forward = forward_with_extension
