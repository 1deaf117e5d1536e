"""Bayesian linear regression, for ratings that each measure a sum of some of the effects."""

import math

import numpy as np
from scipy.linalg.blas import sger
from scipy.special import log_ndtr

_LOG_SCALE_SD = 1.0
"""This is the prior standard deviation of the log of a group's variance scale."""
_FIRST_REFIT, _LAST_REFIT, _REFIT_GROWTH, _REFIT_STEPS = 12, 400, 1.15, 4


class Belief:
    """A Gaussian posterior over effects, stored as `mean + root @ z` with `z` standard normal.

    At growing intervals, each group's prior is rescaled to best explain the observations so far
    (empirical Bayes).

    Args:
        prior_sds: The prior standard deviation [effects] of each effect. The prior mean is 0.
        groups: The group [effects] of each effect.
        noise: The standard deviation of an observation.
    """

    def __init__(self, prior_sds: np.ndarray, groups: np.ndarray, noise: float) -> None:
        self.mean = np.zeros(len(prior_sds))
        self.root = np.asfortranarray(np.diag(prior_sds), np.float32)
        self._prior_sds, self._groups, self._noise = prior_sds, groups, noise
        self._log_scales = np.zeros(groups.max() + 1)
        self._observations: list[tuple[np.ndarray, float, float]] = []
        self._refit_at = _FIRST_REFIT

    def observe(self, active: np.ndarray, scale: float, value: float, censored: int) -> None:
        """Update the posterior with one observation, by Potter's square-root update.

        Args:
            active: The indices of the effects whose sum is observed.
            scale: The factor by which that sum is multiplied.
            value: The observed value.
            censored: 1 if the true value may be higher, -1 if it may be lower, and otherwise 0.
        """
        loading = scale * self.root[active].sum(axis=0)
        prior_var, expected = float(loading @ loading), scale * self.mean[active].sum()
        if prior_var < 1e-12:
            return
        variance, residual = prior_var + self._noise**2, value - expected
        mean_step, precision = residual / variance, 1 / variance
        if censored:
            z = (0.5 - censored * residual) / math.sqrt(variance)
            hazard = math.exp(-z * z / 2 - log_ndtr(z)) / math.sqrt(math.tau)
            mean_step = censored * hazard / math.sqrt(variance)
            precision = max(hazard * (hazard + z), 1e-9) / variance
        covariance = self.root @ loading
        self.mean += mean_step * covariance
        step = (1 - math.sqrt(max(1 - precision * prior_var, 0))) / prior_var
        # joblib hands its workers read-only arrays, and BLAS would crash on writing to one.
        writeable = self.root.flags.writeable
        self.root = sger(-step, covariance, loading, a=self.root, overwrite_a=writeable)
        if self._refit_at <= _LAST_REFIT:
            # Store the uncensored observation that would have the same effect, over its error.
            error = math.sqrt(max(1 / precision - prior_var, self._noise**2))
            target = (expected + mean_step / precision) / error
            self._observations.append((active, scale / error, target))
            if len(self._observations) == self._refit_at:
                self._refit_at = math.ceil(_REFIT_GROWTH * self._refit_at) + 1
                self._refit_prior()

    def _refit_prior(self) -> None:
        """Fit the groups' scales by marginal likelihood, and recompute the posterior from them."""
        design = np.zeros((len(self._observations), len(self.mean)), np.float32)
        for row, (active, weight, _) in zip(design, self._observations, strict=True):
            row[active] = weight
        values = np.array([value for *_, value in self._observations])
        identity = np.eye(len(design))
        for _ in range(_REFIT_STEPS):
            scaled = design * self._scaled_prior_sds()
            solved = np.linalg.inv(scaled @ scaled.T + identity).astype(np.float32) @ scaled
            observed = np.bincount(self._groups, (values @ solved) ** 2)
            expected = np.bincount(self._groups, (scaled * solved).sum(axis=0))
            gradient = (observed - expected) / 2 - self._log_scales / _LOG_SCALE_SD**2
            curvature = np.maximum(observed, expected) / 2 + _LOG_SCALE_SD**-2
            self._log_scales += gradient / curvature
        prior_sds = self._scaled_prior_sds()
        scaled = design * prior_sds
        eigenvalues, eigenvectors = np.linalg.eigh(scaled @ scaled.T + identity)
        projected = eigenvectors.T.astype(np.float32) @ scaled
        self.mean = prior_sds * ((values @ eigenvectors / eigenvalues) @ projected)
        shrunk = (projected.T / (eigenvalues + np.sqrt(eigenvalues))).astype(np.float32)
        self.root = (shrunk @ (projected * -prior_sds)).T
        self.root[np.diag_indices(len(prior_sds))] += prior_sds

    def _scaled_prior_sds(self) -> np.ndarray:
        """Return each effect's prior standard deviation, with its group's fitted scale applied."""
        scales = np.exp(self._log_scales / 2)[self._groups]
        return np.asarray(self._prior_sds * scales, np.float32)
