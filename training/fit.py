"""Fits the network to examples. It keeps a checkpoint, and goes on from it."""

import os
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad
from torch.nn.utils.rnn import pad_sequence

from erstwhile_extractors.model.encoding import WIDEST_SPAN
from examples import Example
from network import BARRED, FROZEN, GATES, LAYERS, Network, in_16_bits

BATCH_TOKENS = 800  # for each of two threads
RATES = (1.7e-4, 1e-3)  # of the layers and of the heads
WRONG_SPANS = 5  # that each window's pairs are trained on


def fit(network: Network, examples_of: Callable[[int], list[Example]], epochs: int, checkpoint: Path) -> None:
    """Trains with a short warm-up, then a level rate, and from halfway a falling one."""
    torch.set_num_threads(1)  # two batches side by side are faster than two threads on one
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):  # a kernel is compiled for each shape
        os.environ.setdefault(cache, "30000")
    groups = [[p for p in part.parameters() if p.requires_grad] for part in (network.layers, network.heads)]
    parameters = [parameter for group in groups for parameter in group]
    optimizer = torch.optim.AdamW([{"params": group} for group in groups], betas=(0.9, 0.98), fused=True)
    done = 0.0  # epochs
    if checkpoint.exists():
        weights, moments, done = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    slopes_of, saved, losses = partial(_slopes, network, parameters, {}), time.monotonic(), []
    with ThreadPoolExecutor(2) as threads:
        for epoch in range(int(done), epochs):
            batches = _batches(examples_of(epoch), random.Random(epoch))
            steps = len(batches) // 2
            for step in range(round((done - epoch) * steps), steps):
                done = epoch + (step + 1) / steps
                for group, rate in zip(optimizer.param_groups, RATES, strict=True):
                    group["lr"] = rate * min(done / 0.12, 1, 2 * (1 - done / epochs))
                (one, loss), (other, _) = threads.map(slopes_of, batches[2 * step : 2 * step + 2])
                for parameter, a, b in zip(parameters, one, other, strict=True):
                    parameter.grad = a.contiguous() + b
                torch.nn.utils.clip_grad_norm_(parameters, 5, foreach=True)
                optimizer.step()
                losses.append(loss)
                if time.monotonic() - saved > 60 or step == steps - 1:
                    torch.save((network.state_dict(), optimizer.state_dict(), done), checkpoint.with_suffix(".new"))
                    checkpoint.with_suffix(".new").replace(checkpoint)
                    mean = " ".join(f"{part:.2f}" for part in torch.stack(losses).mean(0))
                    print(f"epoch {done:.2f}: gates, spans, pairs, stances, marks, pointers {mean}", flush=True)
                    saved, losses = time.monotonic(), []


def _batches(examples: list[Example], chance: random.Random) -> list[list[Example]]:
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.encoded.ids) + 2 * chance.random()):
        if (len(batches[-1]) + 0.5) * len(example.encoded.ids) > BATCH_TOKENS:
            batches.append([])
        batches[-1].append(example)
    chance.shuffle(batches)
    return batches


def _slopes(
    network: Network, parameters: list[Tensor], frozen: dict[Example, Tensor], batch: list[Example]
) -> tuple[tuple[Tensor, ...], Tensor]:
    ids = _padded([example.encoded.ids for example in batch])
    padding = (ids == 0) * BARRED
    if any(example not in frozen for example in batch):  # the frozen layers run once for each window
        embedded = torch.from_numpy(network.base.embedded(ids.flatten().tolist())).view(*ids.shape, -1)
        for example, rows in zip(batch, network.through(0, FROZEN, embedded, padding), strict=True):
            frozen[example] = rows[: len(example.encoded.ids)].half()
    tokens, gates = pad_sequence([frozen[example] for example in batch], batch_first=True).float(), []
    for number, (start, stop) in enumerate(zip(GATES, (*GATES[1:], LAYERS), strict=True)):
        gates.append(network.heads.gate(number, tokens, padding))
        tokens = network.through(start, stop, tokens, padding)
    has_facts = torch.tensor([bool(example.facts) for example in batch]).expand(len(GATES), -1)
    losses = torch.stack([0.3 * _binary(torch.stack(gates), has_facts), *_losses(network, batch, tokens, padding)]) / 32
    return torch.autograd.grad(losses.sum(), parameters, materialize_grads=True), losses.detach()


def _losses(network: Network, batch: list[Example], tokens: Tensor, padding: Tensor) -> list[Tensor]:
    heads, spans = network.heads, network.heads.spans(tokens)
    may_end = pad(_padded([example.encoded.may_end for example in batch]), (0, WIDEST_SPAN - 1))
    counts = _padded([example.encoded.may_start for example in batch])[..., None] & may_end.unfold(1, WIDEST_SPAN, 1)
    is_named, chosen = torch.zeros_like(counts), []
    for number, example in enumerate(batch):
        for start, end in {span for *pair, _ in example.also_right for span in pair}:
            counts[number, start, end - start] = False
        for start, end in example.spans[3:]:
            is_named[number, start, end - start] = True
        wrong = (
            spans[number].detach().masked_fill(~counts[number] | is_named[number], BARRED).flatten().topk(WRONG_SPANS)
        )
        places = (divmod(at, WIDEST_SPAN) for at in wrong.indices[wrong.values > BARRED].tolist())
        chosen.append([*example.spans, *((start, start + width) for start, width in places)])
    first, last = _padded(chosen).unbind(-1)
    mentions = heads.mentions(tokens, first, last)
    with in_16_bits():
        pairs = heads.pairs(tokens, padding, mentions, first, last).float()
    relations = heads.relations(pairs)
    is_judged = ((first > 0)[:, :, None] & (first > 0)[:, None])[..., None].repeat(1, 1, 1, relations.shape[-1])
    holds, places, facts = torch.zeros_like(is_judged), [], [fact for example in batch for fact in example.facts]
    pointed = []
    for number, example in enumerate(batch):
        index = {span: at for at, span in enumerate(chosen[number])}
        for subject, value, predicate in example.also_right:
            if subject in index and value in index:
                is_judged[number, index[subject], index[value], predicate] = False
        for fact in example.facts:
            places.append((number, index[fact.subject], index[fact.object], fact.predicate))
            holds[places[-1]] = True
            pointed.append([index[span] if span else first.shape[1] for span in fact.pointers])
    counts, is_judged = counts | is_named, is_judged | holds
    found = [0.6 * _binary(spans[counts], is_named[counts]), _binary(relations[is_judged], holds[is_judged])]
    if not facts:
        return found + [torch.tensor(0.0)] * 3
    at = torch.tensor(places)
    stances, marks, pointers = heads.details(pairs, mentions, first, last, at)
    pointers = pointers + pad((first[at[:, 0]] == 0) * BARRED, (0, 1))[:, None]
    return [
        *found,
        cross_entropy(stances, torch.tensor([fact.stance for fact in facts]), reduction="sum"),
        _binary(marks, torch.tensor([fact.marks for fact in facts])) / 2,
        0.7 * cross_entropy(pointers.mT, torch.tensor(pointed), reduction="sum"),
    ]


def _binary(logits: Tensor, truth: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, truth.float(), pos_weight=torch.tensor(2.0), reduction="sum")


def _padded(rows: list) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
