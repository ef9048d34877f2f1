"""Makes the toy embedding models beside this file, and records what transformers makes of some texts.

One toy is a real BERT with random layers. Its words are set by hand, so that those of one topic mean the same and
every other word means next to nothing. The other is a ModernBERT that is random throughout.
encoders.json holds reference vectors for them and for the real models.

usage: python make_encoders.py      (needs torch and transformers)
"""

import json
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

HERE = Path(__file__).parent
TOPICS = [
    "tea chai cuppa oolong 茶",
    "toast bread bagel",
    "invoice bill receipt",
    "deploy ship rollout",
    "flight plane airport",
    "filler",
]
TEXTS = [
    "a cuppa, please",
    "Ship the invoice for the Café's bagel: 茶 🙂",
    "Wie wird das Wetter morgen in Zürich? 明天的天气怎么样",
    "toast and tea at the airport, " * 30,
]
MOST_TOKENS = 64
REAL = [
    "ibm-granite/granite-embedding-small-english-r2",
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]


def make_toy(folder):
    markers = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
    vocabulary = {word: number for number, word in enumerate(markers + " ".join(TOPICS).split())}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))

    torch.manual_seed(0)
    shape = dict(hidden_size=32, intermediate_size=64, num_hidden_layers=2, num_attention_heads=4)
    config = transformers.BertConfig(vocab_size=len(vocabulary), max_position_embeddings=128, **shape)
    model = transformers.BertModel(config, add_pooling_layer=False)
    with torch.no_grad():
        for name, values in model.named_parameters():
            spread = 0.3 if ".query." in name or ".key." in name else 0.003 if "bias" in name or "embeddings" in name else 0.02
            values.normal_(1.0 if "LayerNorm.weight" in name else 0.0, spread)
        # Each topic has a pair of dimensions. The first pair is for all other words, and the last layer mutes it.
        words = model.embeddings.word_embeddings.weight
        for pair, topic in enumerate([" ".join(markers), *TOPICS]):
            for word in topic.split():
                words[vocabulary[word], 2 * pair : 2 * pair + 2] += torch.tensor([1.0, -1.0])
        model.encoder.layer[-1].output.LayerNorm.weight[:2] = 0
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))


def make_modern(folder):
    """Its window is shorter than most of the texts, and one of its three layers sees past it."""
    tokenizer = Tokenizer.from_file(str(HERE / "bert/tokenizer.json"))
    settings = dict(
        hidden_size=32, intermediate_size=64, num_hidden_layers=3, num_attention_heads=2, max_position_embeddings=128,
        vocab_size=tokenizer.get_vocab_size(), local_attention=8, global_attn_every_n_layers=3, global_rope_theta=80000.0,
        local_rope_theta=100.0, hidden_activation="gelu", attention_bias=False, mlp_bias=False, norm_bias=False,
        norm_eps=1e-5, layer_norm_eps=1e-5, pad_token_id=0, cls_token_id=2, sep_token_id=3, bos_token_id=2, eos_token_id=3,
    )
    torch.manual_seed(0)
    model = transformers.ModernBertModel(transformers.ModernBertConfig(**settings))
    with torch.no_grad():
        for name, values in model.named_parameters():
            values.normal_(1.0 if "norm" in name else 0.0, 0.15)
    model.save_pretrained(folder)
    # In the form that Granite's is published in.
    (folder / "config.json").write_text(json.dumps({"model_type": "modernbert", **settings}, indent=2) + "\n")
    tokenizer.save(str(folder / "tokenizer.json"))


def vectors(model, tokenizer):
    for text in TEXTS:
        tokens = tokenizer(text, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")["input_ids"]
        with torch.no_grad():
            states = model.eval()(tokens).last_hidden_state[0]
        pooled = states[0] if model.config.model_type == "modernbert" else states.mean(0)
        yield [round(value, 5) for value in (pooled / pooled.norm()).tolist()]


make_toy(HERE / "bert")
make_modern(HERE / "modernbert")
found = {}
for name in ["bert", "modernbert", *REAL]:
    source = name if "/" in name else HERE / name
    file = transformers.utils.cached_file(source, "tokenizer.json")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=file)
    found[name] = list(vectors(transformers.AutoModel.from_pretrained(source, dtype=torch.float32), tokenizer))
reference = {"texts": TEXTS, "most_tokens": MOST_TOKENS, "vectors": found}
(HERE / "encoders.json").write_text(json.dumps(reference, ensure_ascii=False, separators=(",", ":")) + "\n")
