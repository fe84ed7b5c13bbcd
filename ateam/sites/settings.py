"""The settings of `ateam sites`. Imports nothing heavy."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, model_validator

from ateam.settings import Limit, Settings, Spec, listed

OURS, ALL_DATA, META_LEARNING = "ateam", "all-data", "meta-learning"
Combination = Literal["pool", "vote", "weighted-vote", "stacking"]
Names = Annotated[tuple[str, ...], BeforeValidator(listed)]


class SiteSettings(Settings):
    """How several sites' tables are reduced and combined."""

    sites: Names = ()
    """The sites' files. In a YAML file they are relative to it."""
    resources: Names = ()
    """For each site in turn, the custom resource of the Ray node where its file lies."""
    columns: Literal["vote", "exchange", "own"] = "vote"
    """Agree on columns by a vote at the end or by exchange during the search, or keep one's own."""
    combine: Combination | None = None
    """Pool the kept rows, or combine a classifier for each site. Default: pool, if possible."""
    sift: bool = True
    """With 1nn, show the sites the pooled rows, and drop those that do harm by their scores."""
    method: Spec = OURS
    """What a site sends: ateam, the rows of a rival such as cnn, all-data, or meta-learning."""
    compare: bool = False
    """Also score moving all the data, and meta-learning. This moves every training row."""

    max_rows: Limit | None = None
    """The most rows that travel in all (or a share, up to 1.0). Default: each site chooses."""
    search: Literal["both", "rows"] = "both"
    """What to reduce."""
    estimate: bool = True
    """Hold a fifth of each site's rows out of everything, and score the result on them."""

    @property
    def combination(self) -> Combination:
        apart = self.columns == "own" or self.method == META_LEARNING
        return self.combine or ("stacking" if apart else "pool")

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.combine == "pool" and (self.columns == "own" or self.method == META_LEARNING):
            raise ValueError(
                "only rows with the same columns can be pooled: choose another combine"
            )
        if self.method != OURS and (self.max_rows or self.max_columns):
            raise ValueError(f"only the method {OURS} can keep to max_rows and max_columns")
        if self.resources and not self.ray:
            raise ValueError("resources name the nodes of a Ray cluster, so they need ray")
        if self.compare and not self.estimate:
            raise ValueError("compare needs the rows that the estimate holds out")
        return self
