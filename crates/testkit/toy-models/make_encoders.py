"""Makes the toy embedding model beside this file, and records what transformers makes of some texts.

The toy is a real BERT with random layers. Its words are set by hand, so that those of one topic mean the same and
every other word means next to nothing. encoders.json holds reference vectors for it and for the two real models.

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
REAL = ["sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]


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


def vectors(model, tokenizer):
    for text in TEXTS:
        tokens = tokenizer(text, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")["input_ids"]
        with torch.no_grad():
            mean = model.eval()(tokens).last_hidden_state[0].mean(0)
        yield [round(value, 5) for value in (mean / mean.norm()).tolist()]


make_toy(HERE / "bert")
found = {}
for name in ["bert", *REAL]:
    source = name if "/" in name else HERE / name
    file = transformers.utils.cached_file(source, "tokenizer.json")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=file)
    found[name] = list(vectors(transformers.BertModel.from_pretrained(source, add_pooling_layer=False), tokenizer))
reference = {"texts": TEXTS, "most_tokens": MOST_TOKENS, "vectors": found}
(HERE / "encoders.json").write_text(json.dumps(reference, ensure_ascii=False, separators=(",", ":")) + "\n")
