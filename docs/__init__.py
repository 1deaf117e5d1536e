"""The manual. This file lets Python and mypy find `docs.scripts` under that name."""
