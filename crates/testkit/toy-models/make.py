"""Makes the toy models beside this file with Hugging Face transformers, the reference for their architectures.

Each learns a few answers by heart, so that tests can run a whole model in milliseconds. reference.json holds what
transformers makes of one conversation: its tokens, by the chat template, and the logits that follow them.

usage: python make.py [NAME...]      (needs torch and transformers)
"""

import json
import sys
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

ANSWERS = {
    "hello": "Hello there.",
    "greet": "Grüße, 世界 🙂",
    "count": "one two three four five",
    "sing": "la " * 50,
}
CONVERSATION = [
    {"role": "system", "content": "Be brief. " * 60},
    {"role": "user", "content": "greet"},
    {"role": "assistant", "content": ANSWERS["greet"]},
    {"role": "user", "content": "hello"},
]
TEMPLATE = (
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\\n' + m.content + '<|im_end|>\\n' }}{% endfor %}"
    "{{ '<|im_start|>assistant\\n' }}"
)
SMOLLM3_TEMPLATE = (
    "<|im_start|>system\n## Metadata\n\nKnowledge Cutoff Date: June 2025\nReasoning Mode: /no_think\n\n"
    "## Custom Instructions\n\n{{ messages[0].content if messages[0].role == 'system' }}\n\n<|im_end|>\n"
    "{% set thought = '<think>\n\n</think>\n' %}{% for m in messages if m.role != 'system' %}"
    "{{ '<|im_start|>' + m.role + '\n' + (thought if m.role == 'assistant' else '') + m.content + '<|im_end|>\n' }}"
    "{% endfor %}{{ '<|im_start|>assistant\n' + thought }}"
)
SHAPE = dict(hidden_size=64, intermediate_size=64, num_hidden_layers=2, max_position_embeddings=1024)


def make_tokenizer(thinks):
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({byte: i for i, byte in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<|endoftext|>", "<|im_start|>", "<|im_end|>"])
    if thinks:
        # As in Qwen3, these are added but not special.
        tokenizer.add_tokens(["<think>", "</think>", "<tool_call>"])
    return tokenizer


def prompt(model, tokenizer, messages):
    thought = "{{ '<think>\\n\\n</think>\\n\\n' }}" if tokenizer.token_to_id("<think>") else ""
    template = SMOLLM3_TEMPLATE if model.config.model_type == "smollm3" else TEMPLATE + thought
    fast = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, chat_template=template)
    return tokenizer.encode(fast.apply_chat_template(messages, tokenize=False)).ids


def train(model, tokenizer):
    with torch.no_grad():
        # Norms start as ones, which would hide a norm's weights being skipped or swapped.
        for name, weight in model.named_parameters():
            if "norm" in name:
                weight.uniform_(0.5, 1.5)
            # Attention starts out even, which would hide positions in a layer that should have none.
            if name.startswith(("model.layers.3.self_attn.q", "model.layers.3.self_attn.k", "model.layers.3.self_attn.v")):
                weight.mul_(8)
    examples = []
    for question, answer in ANSWERS.items():
        asked = prompt(model, tokenizer, [{"role": "user", "content": question}])
        answered = tokenizer.encode(answer + "<|im_end|>").ids
        examples.append((torch.tensor([asked + answered]), torch.tensor([[-100] * len(asked) + answered])))
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
    for _ in range(200):
        sum(model(tokens, labels=labels).loss for tokens, labels in examples).backward()
        optimizer.step()
        optimizer.zero_grad()


def make(name, config, max_shard_size):
    if sys.argv[1:] and name not in sys.argv:
        return
    torch.manual_seed(0)
    folder = Path(__file__).parent / name
    tokenizer = make_tokenizer(thinks=name != "llama")
    model = transformers.AutoModelForCausalLM.from_config(config)
    train(model, tokenizer)
    model.to(torch.bfloat16).save_pretrained(folder, max_shard_size=max_shard_size)
    (folder / "generation_config.json").unlink()
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    saved = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    tokens = prompt(model, tokenizer, CONVERSATION)
    logits = [round(logit, 3) for logit in saved(torch.tensor([tokens])).logits[0, -1].tolist()]
    reference = {"transformers": transformers.__version__, "tokens": tokens, "logits": logits}
    (folder / "reference.json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")


# As in Qwen3-0.6B, the heads together are wider than the hidden state and the vocabulary is padded.
make(
    "qwen3",
    transformers.Qwen3Config(
        **SHAPE, vocab_size=272, num_attention_heads=4, num_key_value_heads=2, head_dim=32, rope_theta=1e6,
        tie_word_embeddings=True,
    ),
    max_shard_size="100KB",
)
make(
    "llama",
    transformers.LlamaConfig(
        **SHAPE, vocab_size=259, num_attention_heads=4, num_key_value_heads=1, rope_theta=1e5,
        tie_word_embeddings=False,
    ),
    max_shard_size="1MB",
)
# The fourth layer has no positions, and the way down is wide enough for blocks of 256.
make(
    "smollm3",
    transformers.SmolLM3Config(
        **SHAPE | dict(num_hidden_layers=4, intermediate_size=256), vocab_size=262, num_attention_heads=4,
        num_key_value_heads=2, rope_theta=5e6, tie_word_embeddings=True, pad_token_id=256, bos_token_id=257, eos_token_id=258,
    ),
    max_shard_size="1MB",
)
