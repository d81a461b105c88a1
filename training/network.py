"""The reader's network: the lower layers of DeBERTa-v3, and heads for spans, pairs of spans and a fact's details.

DeBERTa's attention is written out here because the library's projects all 512 relative positions in each call, which
costs more than a short window does.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from erstwhile_extractors.model.encoding import MARKS, MOST_TOKENS, POINTERS, PREDICATES, STANCES, WIDEST_SPAN
from erstwhile_extractors.model.weights import HEADS, WIDTH, Base

PAIR = 320
FROZEN, LAYERS = 3, 10  # of the base model's 12
GATES = (3, 5)  # after so many layers, a head guesses whether the window has any fact
BARRED = -1e4
DROPOUT = 0.1


class Layer(nn.Module):
    """One layer of DeBERTa."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = (nn.LayerNorm(WIDTH, eps=1e-7) for _ in range(2))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, tokens: Tensor, padding: Tensor, distances: Tensor) -> Tensor:
        size, length, _ = tokens.shape

        def skewed(scores: Tensor) -> Tensor:  # from [token, distance] to [token, other token]
            return scores.view(HEADS * size, -1)[:, length - 1 : -1].view(HEADS * size, length, -1)[..., :length]

        query, key, value = (_by_head(part(tokens)) for part in (self.query, self.key, self.value))
        position_keys, position_queries = self.positions(
            distances, slice(MOST_TOKENS - length, MOST_TOKENS + length - 1)
        )
        to_position, from_position = skewed(query @ position_keys), skewed(key @ position_queries).transpose(-1, -2)
        query, key, value = (part.view(HEADS * size, length, -1) for part in (query, key, value))
        scores = (to_position + from_position + query @ key.transpose(-1, -2)) / math.sqrt(3 * WIDTH / HEADS)
        weights = (scores.view(HEADS, size, length, length) + padding[:, None]).softmax(-1)
        mixed = (weights.flatten(0, 1) @ value).view(HEADS, size, length, -1).permute(1, 2, 0, 3).flatten(2)
        tokens = self.first_norm(tokens + self.dropout(self.out(mixed)))
        return self.second_norm(tokens + self.dropout(self.down(functional.gelu(self.up(tokens)))))

    def positions(self, distances: Tensor, used: slice) -> tuple[Tensor, Tensor]:
        """The key and the query of each distance between two tokens."""
        return _by_head(self.key(distances[used].flip(0))).transpose(-1, -2), _by_head(
            self.query(distances[used])
        ).transpose(-1, -2)


class Heads(nn.Module):
    """All that is trained from nothing. Each tensor's first axis is the window."""

    def __init__(self) -> None:
        super().__init__()
        self.gates = nn.ModuleList(_mlp(128, 1) for _ in GATES)
        self.edges = _mlp(256, 3 + 2 * 32)
        self.width = nn.Parameter(torch.linspace(-3, -7, WIDEST_SPAN))
        self.span = nn.Linear(3 * WIDTH, WIDTH)
        self.sides = nn.Linear(WIDTH, 2 * (PAIR + 128 + 64))
        self.token = nn.Linear(WIDTH, 64 + 2 * 96)
        self.distance = nn.Embedding(33, PAIR)
        self.joint = nn.Linear(128 + 2 * 96, PAIR)
        self.pair = nn.Linear(PAIR, PAIR)
        self.predicates = nn.Linear(PAIR, len(PREDICATES))
        self.predicate = nn.Embedding(len(PREDICATES), PAIR)
        self.detail = nn.Sequential(
            nn.Linear(PAIR, PAIR), nn.GELU(), nn.Linear(PAIR, len(STANCES) + len(MARKS) + len(POINTERS) * (1 + 48))
        )
        self.target = nn.Linear(WIDTH, 48)
        self.nearness = nn.Embedding(2 * 33, len(POINTERS))
        for table in (self.distance, self.predicate, self.nearness):
            nn.init.normal_(table.weight, std=0.1)
        nn.init.constant_(self.predicates.bias, -6)

    def gate(self, number: int, tokens: Tensor, padding: Tensor) -> Tensor:
        return (self.gates[number](tokens)[..., 0] + padding).logsumexp(-1) - 4

    def spans(self, tokens: Tensor) -> Tensor:
        """A logit for each [first token, width - 1]: that this span is part of a fact."""
        starts, ends, inside, opens, closes = self.edges(tokens).split([1, 1, 1, 32, 32], -1)
        inside = (inside + 3).sigmoid().clamp(min=1e-4).log().cumsum(1)
        table = (starts - inside) + (ends + inside).transpose(-1, -2) + opens @ closes.transpose(-1, -2) / 6
        last = torch.arange(tokens.shape[1])[:, None] + torch.arange(WIDEST_SPAN)
        return table.gather(2, last.clamp(max=tokens.shape[1] - 1).expand(tokens.shape[0], -1, -1)) + self.width

    def mentions(self, tokens: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """A vector for each candidate span."""
        at, first, last = torch.arange(tokens.shape[1]), first[..., None], last[..., None]
        weights = ((at == first).float(), (at == last).float(), ((at >= first) & (at <= last)) / (last - first + 1.0))
        return functional.gelu(self.span(torch.cat([weight @ tokens for weight in weights], -1)))

    def pairs(self, tokens: Tensor, padding: Tensor, mentions: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """A vector for each [subject, object]: from both, the tokens between them, and those that they attend to."""
        subject, value = self.sides(mentions).chunk(2, -1)
        subject, value = subject[:, :, None].split([PAIR, 128, 64], -1), value[:, None].split([PAIR, 128, 64], -1)
        keys, attended, between = self.token(tokens)[:, None].split([64, 96, 96], -1)
        attention = (subject[2] @ keys.transpose(-1, -2) + (value[2] @ keys.transpose(-1, -2))) / 6 + padding[
            :, None, None
        ]
        at = torch.arange(tokens.shape[1])
        left, right = torch.minimum(last[:, :, None], last[:, None]), torch.maximum(first[:, :, None], first[:, None])
        inside = ((at > left[..., None]) & (at < right[..., None])).float()
        inside = inside / inside.sum(-1, keepdim=True).clamp(min=1)
        joint = self.joint(torch.cat([subject[1] * value[1], attention.softmax(-1) @ attended, inside @ between], -1))
        hidden = subject[0] + value[0] + joint + self.distance(_apart(first, last))
        return hidden + self.pair(functional.gelu(hidden))

    def relations(self, pairs: Tensor) -> Tensor:
        """A logit for each [subject, object, predicate]."""
        return self.predicates(functional.gelu(pairs))

    def details(
        self, pairs: Tensor, mentions: Tensor, first: Tensor, last: Tensor, facts: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits of each fact's stance, marks and pointers. A pointer's last choice is that there is none."""
        window, subject, value, predicate = facts.unbind(-1)
        found = self.detail(pairs[window, subject, value] + self.predicate(predicate))
        stances, marks, none, asks = found.split([len(STANCES), len(MARKS), len(POINTERS), len(POINTERS) * 48], -1)
        apart = _apart(first, last)
        nearness = self.nearness(apart[window, subject]) + self.nearness(apart[window, value] + 33)
        pointers = asks.view(-1, len(POINTERS), 48) @ self.target(mentions)[window].transpose(
            -1, -2
        ) / 4 + 4 * nearness.transpose(-1, -2)
        return stances, marks - 3, torch.cat([pointers, none[..., None] + 4], -1)


class Network(nn.Module):
    """The base model's layers, ready to train, and new heads."""

    def __init__(self, base: Base) -> None:
        super().__init__()
        self.base, self.distances = base, torch.from_numpy(base.distances())
        self.layers, self.heads = nn.ModuleList(Layer() for _ in range(LAYERS)), Heads()
        names = self.layers.state_dict()
        self.layers.load_state_dict({name: torch.from_numpy(base.of_layer(f"layers.{name}")) for name in names})
        self.layers[:FROZEN].requires_grad_(False).eval()

    def through(self, start: int, stop: int, tokens: Tensor, padding: Tensor) -> Tensor:
        """Runs some of the layers."""
        with in_16_bits():
            for layer in self.layers[start:stop]:
                tokens = layer(tokens, padding, self.distances)
        return tokens


def in_16_bits() -> torch.autocast:
    """Multiplies in bfloat16 if the processor can, which makes training over twice as fast."""
    can = torch.cpu.get_capabilities()
    return torch.autocast("cpu", enabled=bool(can.get("avx512_bf16") or can.get("bf16")))


def _mlp(hidden: int, out: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(WIDTH, hidden), nn.GELU(), nn.Linear(hidden, out))


def _by_head(rows: Tensor) -> Tensor:
    return rows.view(-1, HEADS, WIDTH // HEADS).transpose(0, 1).contiguous()


def _apart(first: Tensor, last: Tensor) -> Tensor:
    """How far each span is from each other, and on which side, in 33 steps. Overlapping spans get 16."""
    gap = (first[:, None] - last[:, :, None]).clamp(min=0) - (first[:, :, None] - last[:, None]).clamp(min=0)
    return 16 + gap.sign() * (3.4 * (gap.abs() + 0.5).log()).round().clamp(max=16).long()
