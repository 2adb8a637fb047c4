"""The layers of Chami et al. (2019) and Chen et al. (2022), and their flat twins, for torch_gcn.py.

They pass messages along a list of edges, as PyTorch Geometric does. The authors' own code attends
over a dense matrix of all pairs, which is far slower.
"""

import math
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from torch_hyp import Scalar, drop, lift, norm, translate


def glorot(n: int, m: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(n, m)))


class AttentionConv(nn.Module):
    """A linear layer, and a mean weighted by attention: in each node's tangent space, unless flat."""

    def __init__(self, n: int, m: int, flat: bool) -> None:
        super().__init__()
        self.flat = flat
        self.weight = glorot(n, m)
        self.bias = nn.Parameter(torch.zeros(m))
        self.attention = nn.Parameter(torch.empty(m, 2).uniform_(-(m**-0.5), m**-0.5))
        self.log_c = nn.Parameter(torch.tensor(0.1).log(), requires_grad=not flat)

    def forward(self, x: Any, g: Any, _: Scalar) -> Tensor:
        members, centres = g.edges[0]
        c = self.log_c.exp()
        u = x @ self.weight
        u = u + self.bias if self.flat else drop(translate(*lift(u, c), *lift(self.bias, c)), c)

        def total(of_edges: Tensor) -> Tensor:
            return of_edges.new_zeros(len(u), of_edges.shape[1]).index_add_(0, centres, of_edges)

        of_centre, of_member = (u @ self.attention).split(1, dim=1)
        weights = F.leaky_relu(of_centre.index_select(0, centres) + of_member.index_select(0, members), 0.2).exp()
        if self.flat:
            return total(weights * u.index_select(0, members)) / total(weights)

        # On the hyperboloid, log_x(y) = d / sinh d * (y - cosh d * x).
        t, s = lift(u, c)
        t_member, s_member = t.index_select(0, members), s.index_select(0, members)
        cosh = t.index_select(0, centres) * t_member - (s.index_select(0, centres) * s_member).sum(1, keepdim=True)
        cosh = cosh.clamp_min(1 + 1e-6)
        factors = weights * cosh.acosh() * (cosh * cosh - 1).rsqrt()
        step = (total(factors * s_member) - total(factors * cosh) * s) / total(weights)
        step_t = (step * s).sum(1, keepdim=True) / t
        length = ((step * step).sum(1, keepdim=True) - step_t * step_t).clamp_min(1e-12).sqrt()
        return drop(length.cosh() * s + length.sinh() / length * step, c)


class LorentzConv(nn.Module):
    """A direction and a time from one linear map of all coordinates, and then the centroid or the mean."""

    def __init__(self, n: int, m: int, flat: bool, of_features: bool) -> None:
        super().__init__()
        self.flat, self.of_features = flat, of_features
        self.weight = glorot(n, m + 1)
        self.time_weight = nn.Parameter(torch.zeros(m + 1))
        self.bias = nn.Parameter(torch.zeros(m + 1))
        self.log_scale = nn.Parameter(torch.tensor(math.log(10)))

    def forward(self, x: Any, g: Any, _: Scalar) -> Tensor:
        mapped = x @ self.weight + self.bias
        if not self.of_features:
            mapped = mapped + self.time_weight * (1 if self.flat else (1 + 4 * norm(x) ** 2).sqrt())
        time = mapped[:, :1].sigmoid() * self.log_scale.exp() + 1.1
        space = mapped[:, 1:] * ((time * time - 1).sqrt() / norm(mapped[:, 1:]))
        if self.flat:
            return (g.adj @ space) / (2 * g.total)
        sums = g.adj @ torch.cat([time, space], 1)
        mass = (sums[:, :1] ** 2 - norm(sums[:, 1:]) ** 2).clamp_min(g.total**2).sqrt()
        return sums[:, 1:] / (2 * mass)
