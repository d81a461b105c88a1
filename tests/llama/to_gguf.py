"""Writes a Llama-shaped model from the Hugging Face hub in llama.cpp's format, without PyTorch."""

import json

import gguf
import numpy
from safetensors import deserialize


def convert(folder, target):
    config = _read(folder / "config.json")
    layers, heads, key_heads = (config[f"num_{key}"] for key in ("hidden_layers", "attention_heads", "key_value_heads"))
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(key_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for name, tensor in sorted(deserialize((folder / "model.safetensors").read_bytes())):
        weights = _widened(tensor)
        if rotary_heads := {"q_proj": heads, "k_proj": key_heads}.get(name.split(".")[-2]):
            weights = _interleaved(weights, rotary_heads)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, (".weight",)), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _read(file):
    return json.loads(file.read_text("utf-8"))


def _add_tokenizer(writer, folder):
    tokenizer = _read(folder / "tokenizer.json")
    numbers, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(numbers, key=numbers.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def _widened(tensor):
    """NumPy has no bfloat16, which is the upper half of a float32."""
    assert tensor["dtype"] == "BF16"
    halves = numpy.frombuffer(tensor["data"], "<u2").astype(numpy.uint32)
    return (halves << 16).view(numpy.float32).reshape(tensor["shape"])


def _interleaved(weights, heads):
    """The hub's models rotate a head's two halves against each other, and llama.cpp rotates neighbours."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
