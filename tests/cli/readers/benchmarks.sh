#!/usr/bin/env bash
# This tokenizer makes a token of every four characters, as the simulated server does.
cat >transformers.py <<'END'
class AutoTokenizer:
    vocab_size = 1000
    from_pretrained = classmethod(lambda cls, *_, **__: cls())
    encode = staticmethod(lambda text, **_: [len(word) for word in text.split()])
    decode = staticmethod(lambda ids: " ".join("www" for _ in ids))
    apply_chat_template = staticmethod(lambda messages, **_: messages[0]["content"])
END
export PYTHONPATH=$PWD PATH=${PATH%%:*}:/usr/bin:$PATH # The Python that has numpy, after this srtctl.
srtctl apply -f recipe.yaml --simulate --serve-only --set=roles.{prefill,decode}.args.served-model-name=qwen
until grep -qs serving outputs/1234/events.jsonl; do sleep 0.05; done
