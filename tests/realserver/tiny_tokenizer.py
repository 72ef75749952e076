import string

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers
from transformers import PreTrainedTokenizerFast

VOCABULARY_SIZE = 1030
TEMPLATE = "{% for m in messages %}[USER] {{ m.content }}{% endfor %}{% if add_generation_prompt %} [BOT]{% endif %}"


def save_tiny_tokenizer(folder, template=TEMPLATE):
    """The vocabulary of make-tiny-model, split as llama.cpp splits it: pairs of letters, from the left."""
    pairs = [(a, b) for a in string.ascii_lowercase for b in string.ascii_lowercase]
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁", *map(chr, range(33, 127))]
    vocabulary = {token: number for number, token in enumerate(tokens + ["".join(pair) for pair in pairs])}
    tokenizer = Tokenizer(models.BPE(vocabulary, pairs, byte_fallback=True))
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"[a-z]{2}|[\s\S]"), "isolated")
    # Byte tokens decode to their names. As bytes, this quarter of the vocabulary would make most prompts invalid UTF-8.
    tokenizer.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.Fuse(), decoders.Strip(" ", 1, 0)])
    saved = PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, unk_token="<unk>", bos_token="<s>", eos_token="</s>", chat_template=template
    )
    saved.save_pretrained(folder)
    return saved
