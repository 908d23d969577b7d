"""Measure what vignette("language") holds its components against, for each of its sentences.

    python data-raw/language_sentence_facts.py > inst/extdata/language/sentence-facts.csv

The columns are GPT-2's number of tokens, how many times longer the first token's pattern is than
the mean of the others' after its block 6, and the SST-2 classifier's log odds of a negative review.
"""

from pathlib import Path

import torch

from repcompare.export import load_pretrained

SENTENCES = Path("inst/extdata/language/sentences.txt")


def main() -> None:
    torch.set_grad_enabled(False)
    gpt2, gpt2_tokens = load_pretrained("openai-community/gpt2")
    sst2, sst2_tokens = load_pretrained(
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    )
    print("tokens,first_token,negative")
    for sentence in SENTENCES.read_text(encoding="utf-8").splitlines():
        tokens = torch.tensor([gpt2_tokens(sentence).input_ids])
        # The first hidden state is the embedding.
        lengths = gpt2(tokens, output_hidden_states=True).hidden_states[7][0].norm(dim=1)
        negative, positive = sst2(torch.tensor([sst2_tokens(sentence).input_ids])).logits[0]
        print(f"{len(lengths)},{lengths[0] / lengths[1:].mean():.1f},{negative - positive:.2f}")


if __name__ == "__main__":
    main()
