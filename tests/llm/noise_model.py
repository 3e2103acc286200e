"""Writes a tiny GGUF file of random weights, which a real llama-server loads in a moment.

It is no language model: its replies are random letters. Usage: noise_model.py FILE
"""

import random
import string
import struct
import sys
from pathlib import Path

WIDTH = 32
ALIGNMENT = 32
UINT32, INT32, FLOAT32, STRING, ARRAY = 4, 5, 6, 8, 9
NORMAL, UNKNOWN, CONTROL, BYTE = 1, 2, 3, 6

TOKENS = {"<unk>": UNKNOWN, "<s>": CONTROL, "</s>": CONTROL,
          **{f"<0x{byte:02X}>": BYTE for byte in range(256)},
          **{letter: NORMAL for letter in string.ascii_lowercase + "▁"}}
TEMPLATE = "{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}assistant:"


def pack(kind: int, value: object) -> bytes:
    if isinstance(value, str):
        return struct.pack("<Q", len(value.encode())) + value.encode()
    return struct.pack({UINT32: "<I", INT32: "<i", FLOAT32: "<f"}[kind], value)


def field(name: str, kind: int, value: object) -> bytes:
    if not isinstance(value, list):
        return pack(STRING, name) + pack(UINT32, kind) + pack(kind, value)
    items = b"".join(pack(kind, item) for item in value)
    return pack(STRING, name) + struct.pack("<IIQ", ARRAY, kind, len(value)) + items


def list_fields() -> list[bytes]:
    sizes = {"context_length": 16384, "embedding_length": WIDTH, "feed_forward_length": WIDTH,
             "block_count": 1, "attention.head_count": 1, "pooling_type": 1}
    return [field("general.architecture", STRING, "llama"),
            *(field("llama." + name, UINT32, size) for name, size in sizes.items()),
            field("llama.attention.layer_norm_rms_epsilon", FLOAT32, 1e-5),
            field("tokenizer.ggml.model", STRING, "llama"),
            field("tokenizer.ggml.tokens", STRING, list(TOKENS)),
            field("tokenizer.ggml.token_type", INT32, list(TOKENS.values())),
            field("tokenizer.chat_template", STRING, TEMPLATE)]


def make_rows(count: int) -> list[list[float]]:
    return [[random.gauss(0, 1) for _ in range(WIDTH)] for _ in range(count)]


def make_tensors() -> dict[str, list[list[float]]]:
    matrices = "attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down".split()
    norms = "output_norm blk.0.attn_norm blk.0.ffn_norm".split()
    # Only letters can win, so a reply is valid text and runs until it is stopped.
    output = [row if kind == NORMAL else [0.0] * WIDTH
              for row, kind in zip(make_rows(len(TOKENS)), TOKENS.values())]
    return {"token_embd": make_rows(len(TOKENS)), "output": output,
            **{name: [[5.0] * WIDTH] for name in norms},
            **{"blk.0." + name: make_rows(WIDTH) for name in matrices}}


def main() -> None:
    random.seed(0)
    fields, tensors = list_fields(), make_tensors()
    head = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(fields)) + b"".join(fields)
    data = b""
    for name, rows in tensors.items():
        shape = [WIDTH, len(rows)] if len(rows) > 1 else [WIDTH]
        head += pack(STRING, name + ".weight")
        head += struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, 0, len(data))
        data += b"".join(struct.pack(f"<{WIDTH}f", *row) for row in rows)
    Path(sys.argv[1]).write_bytes(head + bytes(-len(head) % ALIGNMENT) + data)


if __name__ == "__main__":
    main()
