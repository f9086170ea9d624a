"""How likely a model finds a given reply, or a whole sentence."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import groupby, pairwise
from os.path import commonprefix
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from helpers.arguments import as_texts
from helpers.language import refusal
from helpers.lm.matmul import OneDNN
from helpers.lm.models import (
    LanguageModel,
    as_asked,
    batches,
    cache_name,
    check_causal,
    encode,
    is_masked,
    load_model,
    logits_at,
    pad,
    progress,
)

Tokens = tuple[int, ...]
_BATCH = 2048  # tokens in memory at once, counting each row's copy of what it shares
_WORTH_A_PASS = 96  # the tokens that sharing must save, to pay for one more call of the network


class _Row(NamedTuple):
    """Tokens for a causal model to read, and how many of the last need its predictions."""

    tokens: Tokens
    wanted: int


def choice_probabilities(
    source: str | Path | LanguageModel,
    prompts: Iterable[str],
    choices: Iterable[str],
    *,
    chat: bool | None = None,
) -> NDArray[np.float64]:
    """Prompts × choices: the probability that the reply begins with that choice's tokens.

    Rows are not renormalised, so a small sum shows that the model would rather say something else.
    `chat` is as for `sample`. Without it the reply continues the prompt, so give a choice its
    space: `" Yes"`. A beginning that prompts share is read once, so put what varies late.
    """
    prompts, choices = as_texts(prompts, "prompts"), as_texts(choices, "choices", ordered=True)
    if not (choices and all(choices)) or len(set(choices)) < len(choices):
        raise refusal("`choices` must be different, non-empty texts, such as ['Yes', 'No'].")
    model = source if isinstance(source, LanguageModel) else load_model(source)
    texts, alone = as_asked(model, prompts, chat), encode(model, choices, special=False)
    how: dict[str, Any] = {"special": not chat, "unfinished": True}
    starts, pairs = encode(model, texts, spare=max(map(len, alone)), **how), []
    for choice, own in zip(choices, alone, strict=True):
        # Some tokenisers put a space before a text that stands alone, so read it in its place.
        wholes = encode(model, [text + choice for text in texts], **how)
        for start, whole in zip(starts, wholes, strict=True):
            in_place = whole[len(start) :] if whole[: len(start)] == start else []
            pairs.append((start, in_place or own))
    return np.exp(_causal(model, pairs)).reshape(len(choices), -1).T


def sentence_log_probs(
    source: str | Path | LanguageModel, texts: Iterable[str]
) -> NDArray[np.float64]:
    """Each text's log-probability after the start token, or for a masked model its pseudo one.

    That masks each token in turn, and adds up the log-probabilities of putting it back. Either
    depends on how many tokens there are and how rare, so two names' scores differ without any bias.
    """
    texts = as_texts(texts)
    model = source if isinstance(source, LanguageModel) else load_model(source, kind=None)
    tokenizer, masked = model.tokenizer, is_masked(model.network.config)
    ids = encode(model, texts, special=False, spare=1)
    for text, tokens in zip(texts, ids, strict=True):
        if tokenizer.unk_token_id in tokens and tokenizer.unk_token not in text:
            raise refusal(
                "The tokeniser cannot read all of {text!r:.60}. Use another model.", text=text
            )
    if masked:
        return _pseudo(model, texts)
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    if start is None:
        raise refusal("This tokeniser has no start token, so a first word has no probability.")
    check_causal(model.network.config)
    return _causal(model, [([start], tokens) for tokens in ids])


def _pseudo(model: LanguageModel, texts: list[str]) -> NDArray[np.float64]:
    ids, totals = encode(model, texts), np.zeros(len(texts))
    added = model.tokenizer(texts, return_special_tokens_mask=True)["special_tokens_mask"]
    gaps = [(t, i) for t, flags in enumerate(added) for i, flag in enumerate(flags) if not flag]
    rows = [[*ids[t][:i], model.tokenizer.mask_token_id, *ids[t][i + 1 :]] for t, i in gaps]
    with torch.inference_mode(), OneDNN():
        for chosen, inputs in batches(model, rows, "Masking"):
            at = [(row, gaps[n][1]) for row, n in enumerate(chosen)]
            found = logits_at(model.network, inputs, at).log_softmax(-1)
            for (t, i), row in zip((gaps[n] for n in chosen), found, strict=True):
                totals[t] += row[ids[t][i]].item()
    return totals


def _causal(
    model: LanguageModel, pairs: Sequence[tuple[list[int], list[int]]]
) -> NDArray[np.float64]:
    """log P(ending | start) for each pair. Endings of one token all share their start's row."""
    asked: dict[_Row, list[int]] = {}
    for number, (start, ending) in enumerate(pairs):
        asked.setdefault(_Row((*start, *ending[:-1]), len(ending)), []).append(number)
    totals = np.empty(len(pairs))
    with progress(len(asked), "Reading") as bar, torch.inference_mode(), OneDNN():
        for row, logits in _read(model, sorted(asked)):
            found = logits.log_softmax(-1)
            for number in asked[row]:
                totals[number] = found[range(row.wanted), pairs[number][1]].double().sum().item()
            bar.update()
    if np.isnan(totals).any():
        raise refusal("The model's predictions are not finite. Did its training diverge?")
    return totals


def _read(
    model: LanguageModel, rows: list[_Row], done: int = 0, cache: Any = None
) -> Iterator[tuple[_Row, torch.Tensor]]:
    """Each sorted row's logits. `cache` holds the first `done` tokens, which they all share."""
    network, name, leaves = model.network, cache_name(model.network), []
    for _, branch in groupby(rows, lambda row: row.tokens[done]):
        alike = list(branch)
        heads = [row.tokens[done : -row.wanted] for row in alike]
        shared = [len(commonprefix([a, b])) for a, b in pairwise(heads)]
        if sum(shared) >= _WORTH_A_PASS and (step := min(shared)):
            ids = torch.tensor([heads[0][:step]], device=network.device)
            read = network(ids, use_cache=True, logits_to_keep=1, **{name: deepcopy(cache)})
            # Only attention's cache is sure to take several tokens at once. Mamba's may not.
            layers = getattr(longer := read.get(name), "layers", [None])
            if all(type(layer) in (DynamicLayer, DynamicSlidingWindowLayer) for layer in layers):
                yield from _read(model, alike, done + step, longer)
                continue
        leaves += alike
    leaves.sort(key=lambda row: -len(row.tokens))
    while leaves:
        size = max(1, _BATCH // len(leaves[0].tokens))
        batch, leaves = leaves[:size], leaves[size:]
        inputs: dict[str, Any] = pad(model, [row.tokens for row in batch])
        inputs |= {"input_ids": inputs["input_ids"][:, done:], "use_cache": bool(done)}
        if done:
            inputs[name] = copies = deepcopy(cache)
            copies.reorder_cache(torch.zeros(len(batch), dtype=torch.long, device=network.device))
        at = [
            (n, len(row.tokens) - done - back)
            for n, row in enumerate(batch)
            for back in range(row.wanted, 0, -1)
        ]
        logits = logits_at(network, inputs, at).split([row.wanted for row in batch])
        yield from zip(batch, logits, strict=True)
