"""Each route's last formula, typed in again from the mathematics, and its numerical minimum."""

from mpmath import log, mpf, sqrt


def direct(kappa, u, m, delta):
    spread = 1 + u**2 / m
    return (
        kappa / (4 + 2 * kappa * u)
        - u / (4 * m)
        - kappa * spread / (4 * m)
        - kappa**2 / 4 * sqrt(spread)
    )


def sharp(kappa, u, m, delta, a=mpf(1) / 8, b=mpf(7) / 4):  # noqa: B008
    cost = kappa**2 / (8 * (1 - delta)) + kappa**2 * u**2 / (8 * m)
    cost += (mpf(1) / 2 + u**2 / (4 * m)) * (log(b / a) / m + b - 1 - log(b))
    return (
        kappa / (4 + 2 * kappa * u)
        - u / (4 * m)
        - kappa * cost / (2 * (b - a) + kappa * u * (b - 1))
    )


def printed(kappa, u, m, delta):
    lost = kappa / (2 * m) + kappa / (32 * m**2) + kappa**2 / 2 + kappa**2 / (8 * sqrt(m))
    return kappa / (4 + mpf(1) / 8) - lost - 1 / (8 * m)


def last_arm(kappa, u, m, delta, a=mpf(1) / 8, b=mpf(5) / 3):  # noqa: B008
    cost = kappa**2 / (8 * (1 - delta)) + kappa**2 * u**2 / (8 * m)
    cost += log(b / a) / m + b - 1 - log(b)
    return kappa / (4 + 2 * kappa * u) * (1 - u**2 / m - cost / (b - a)) - u / (4 * m)


FORMULAS = {"direct": direct, "sharp": sharp, "printed": printed, "last-arm": last_arm}


def real(value):
    return mpf(value.numerator) / value.denominator


def minimum(route, kappa, min_arms, max_delta, min_ratio):
    """Over a grid of the whole box, with no assumption about which corner is worst."""
    return min(
        FORMULAS[route](
            real(kappa), step / (40 * sqrt(real(min_ratio))), m, real(max_delta) * share
        )
        for step in range(41)
        for m in (mpf(min_arms), mpf(min_arms + 1), mpf(10 * min_arms))
        for share in (1, 0.5, 0.001)
    )
