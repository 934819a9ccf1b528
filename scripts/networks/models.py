"""The two networks, in torch. Each takes [row, piece, (id, tag, mention)] and gives [row, piece, output]."""

import torch
from torch import Tensor, nn
from transformers import AutoModel

from networks.vocabulary import PRETRAINED
from teikei.networks.outputs import VIEW, Output
from teikei.networks.pieces import MENTIONS, TAGS

_LAYERS = 9  # of 12: no more fit in the package
_FROZEN_LAYERS = 3
_VIEWED_LAYER = 6  # later ones keep little but what the outputs need
_WIDTH = 48
_DILATIONS = (1, 2, 4, 8)
_HIDDEN_WORDS = 0.15  # in training, or the small network learns the names by heart


class Hints(nn.Module):
    """What the dictionary, the captions' marks and the programme so far say of each piece."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.tags, self.mentions = nn.Embedding(TAGS, width), nn.Embedding(MENTIONS, width)
        for table in (self.tags, self.mentions):
            nn.init.zeros_(table.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.tags(inputs[..., 1]) + self.mentions(inputs[..., 2])


class Encoder(nn.Module):
    def __init__(self, rows: list[int]) -> None:
        super().__init__()
        # Dropout would be a fifth of the training's time.
        settings = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "attn_implementation": "eager"}
        pretrained = AutoModel.from_pretrained(PRETRAINED, num_hidden_layers=_LAYERS, **settings)
        embeddings, width = pretrained.embeddings, pretrained.config.hidden_size
        self.words = nn.Embedding.from_pretrained(embeddings.word_embeddings.weight[rows])
        positions = embeddings.position_embeddings.weight[2:130] + embeddings.token_type_embeddings.weight[0]
        self.positions = nn.Parameter(positions.detach(), requires_grad=False)
        self.norm = embeddings.LayerNorm.requires_grad_(False)
        self.layers = pretrained.encoder.layer
        self.layers[:_FROZEN_LAYERS].requires_grad_(False)
        self.hints, self.head = Hints(width), nn.Linear(width, len(Output))
        nn.init.zeros_(self.head.weight)
        self.view = nn.Linear(width, VIEW).requires_grad_(False)

    def states(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Of the viewed layer, and of the last."""
        state = viewed = self.norm(self.words(inputs[..., 0]) + self.positions[: inputs.shape[1]])
        for number, layer in enumerate(self.layers):
            state = layer(state + self.hints(inputs) if number == _FROZEN_LAYERS else state)
            if number + 1 == _VIEWED_LAYER:
                viewed = state
        return viewed, state

    def forward(self, inputs: Tensor) -> Tensor:
        viewed, state = self.states(inputs)
        return torch.cat([self.head(state), self.view(viewed)], dim=-1)


class Small(nn.Module):
    """Dilated convolutions, which see 15 pieces each way."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors)
        self.projection: nn.Module = nn.Sequential(nn.Dropout(0.15), nn.Linear(vectors.shape[1], 128), nn.ReLU())
        self.projection.append(nn.Linear(128, _WIDTH))
        self.hints, self.dropout = Hints(_WIDTH), nn.Dropout(0.1)
        self.layers = nn.ModuleList(nn.Conv1d(_WIDTH, _WIDTH, 3, padding=step, dilation=step) for step in _DILATIONS)
        self.head = nn.Linear(_WIDTH, len(Output))
        nn.init.constant_(self.head.bias, -2)

    def fold_projection(self) -> None:
        """Once it is trained, only the projected vectors are needed."""
        self.vectors, self.projection = self.eval().projection(self.vectors).detach(), nn.Identity()

    def forward(self, inputs: Tensor) -> Tensor:
        if self.training:
            ids, places = inputs[..., 0].unique(return_inverse=True)
            words = self.projection(self.vectors[ids])[places]
            words = words * (torch.rand(places.shape) > _HIDDEN_WORDS)[..., None]
        else:
            words = self.projection(self.vectors)[inputs[..., 0]]
        state = self.dropout(words + self.hints(inputs)).transpose(1, 2)
        for layer in self.layers:
            state = state + layer(state).relu()
        return self.head(self.dropout(state.transpose(1, 2)))


def principal_directions(points: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The weight and bias that give each point's main coordinates, each with a variance of one."""
    mean, spread = points.mean(0), points.std(0)  # a few of XLM-R's dimensions are far larger than the rest
    variances, directions = torch.linalg.eigh(torch.cov(((points - mean) / spread).T))
    weight = (directions[:, -count:] / variances[-count:].sqrt()).flip(1).T / spread
    return weight, -weight @ mean
